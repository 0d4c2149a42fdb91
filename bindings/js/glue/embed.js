// Writes a script for each file in `wasm/` that finds it under any bundler.
//
// A script is the one thing that they all carry along: esbuild, webpack on a server and the dev
// server of Vite 6 and 7 leave `new URL(file, import.meta.url)` pointing at nothing. So each file
// also comes inside a script, with gzip, to make up for what base64 adds to the download.
// Vite's build takes the file itself, since before version 8 it refuses `import()` in a worker.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

const WASM = new URL("../wasm/", import.meta.url);
const FILES = {
  rules: "rules_bg.wasm",
  notation: "notation_bg.wasm",
  batch: "batch_bg.wasm",
  bots: "bots_bg.wasm",
  network: "network.weights",
};

const finder = (name, file) => `export default () =>
  import.meta.env?.PROD && !import.meta.env.SSR
    ? new URL("../${file}", import.meta.url)
    : import("./${name}.gzip.js");
`;
const TYPES = "export default function (): URL | Promise<{ default: string }>;\n";

mkdirSync(new URL("own", WASM), { recursive: true });
for (const [name, file] of Object.entries(FILES)) {
  const write = (ending, text) => writeFileSync(new URL(`own/${name}.${ending}`, WASM), text);
  const gzip = gzipSync(readFileSync(new URL(file, WASM)));
  write("gzip.js", `export default "${gzip.toString("base64")}";\n`);
  write("js", finder(name, file));
  write("d.ts", TYPES);
}
