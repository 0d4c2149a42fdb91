// The build that the worker times, which is in the folder that its command names.

import { pathToFileURL } from "node:url";

async function load(name) {
  const module = await import(pathToFileURL(`${process.argv[2]}/dist/${name}.js`));
  await module.default();
  return module;
}

export const [rules, batches, bots, notation] = await Promise.all(
  ["index", "batch", "bots", "notation"].map(load),
);
await bots.loadNetwork();
