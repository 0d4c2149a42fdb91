// A project of its own uses a copy of the package. A linked one would be spared the dev server's
// bundling of dependencies, which moves the scripts away from their files.

import assert from "node:assert/strict";
import { cpSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import * as esbuild from "esbuild";
import { make } from "gridrules";
import * as vite from "vite";
import { browser } from "./support.js";

const PROGRAM = `
import init, { make } from "gridrules";
import initBatch from "gridrules/batch";
import initBots, { loadNetwork } from "gridrules/bots";
import initNotation from "gridrules/notation";

globalThis.dealt = Promise.all([init(), initBatch(), initBots(), initNotation(), loadNetwork()])
  .then(() => make("2048", { seed: 7 }).save());
`;
const DEALT = make("2048", { seed: 7 }).save();
const LOOPBACK = { host: "127.0.0.1", port: 0 };

const root = realpathSync(mkdtempSync(join(tmpdir(), "gridrules-")));
after(() => rmSync(root, { recursive: true }));
for (const part of ["package.json", "dist", "wasm"]) {
  const copy = join(root, "node_modules/gridrules", part);
  cpSync(new URL(`../../${part}`, import.meta.url), copy, { recursive: true });
}
writeFileSync(join(root, "main.js"), PROGRAM);
writeFileSync(join(root, "index.html"), '<script type="module" src="main.js"></script>');
writeFileSync(join(root, "esbuild.html"), '<script src="out/main.js"></script>');
const BUNDLE = { absWorkingDir: root, entryPoints: ["main.js"], bundle: true };

async function assertDeals(t, address) {
  const page = await browser.newPage();
  t.after(() => page.close());
  await page.goto(address);
  assert.equal(await page.evaluate(() => globalThis.dealt), DEALT);
}

test("esbuild's dev server", async (t) => {
  const context = await esbuild.context({ ...BUNDLE, outdir: "out" });
  t.after(() => context.dispose());
  const { port } = await context.serve({ ...LOOPBACK, servedir: root });
  await assertDeals(t, `http://127.0.0.1:${port}/esbuild.html`);
});

test("esbuild's build for a server", async () => {
  const outfile = join(root, "server/main.cjs");
  await esbuild.build({ ...BUNDLE, platform: "node", outfile });
  await import(pathToFileURL(outfile));
  assert.equal(await globalThis.dealt, DEALT);
});

test("Vite's dev server", async (t) => {
  const server = await vite.createServer({ root, logLevel: "error", server: LOOPBACK });
  t.after(() => server.close());
  await server.listen();
  await assertDeals(t, server.resolvedUrls.local[0]);
});

test("Vite's build, which takes the files themselves", async (t) => {
  // The dev server has set this for the whole process.
  process.env.NODE_ENV = "production";
  const { output } = await vite.build({ root, logLevel: "error" });
  assert.equal(output.filter(({ type }) => type === "chunk").length, 1);
  const server = await vite.preview({ root, preview: LOOPBACK });
  t.after(() => server.close());
  await assertDeals(t, server.resolvedUrls.local[0]);
});
