// Serves the built page, and finds the browsers.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { preview } from "vite";

/** A browser that is told to find this name on the loopback sees no secure context there. */
export const PLAIN_HOST = "games.test";

const server = await preview({
  root: fileURLToPath(new URL("..", import.meta.url)),
  preview: { host: "127.0.0.1", port: 0, allowedHosts: [PLAIN_HOST] },
});
after(() => server.close());
export const [ADDRESS] = server.resolvedUrls.local;
export const PLAIN_ADDRESS = ADDRESS.replace("127.0.0.1", PLAIN_HOST);

/** The first of these on the path. */
export function program(names, remedy) {
  const folders = process.env.PATH.split(delimiter);
  const found = folders
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(existsSync);
  assert(found, `${names[0]} is not on the path: install ${remedy}`);
  return found;
}
