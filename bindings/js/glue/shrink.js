// Makes the download of the rules smaller, since a page waits for it.
//
// Most of the gain comes from ordering the functions by name, which brings the copies of a generic
// one within gzip's reach of each other. Binaryen's higher levels compress no better.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const path = (url) => fileURLToPath(new URL(url, import.meta.url));
const [module, script] = [path("../wasm/rules_bg.wasm"), path("../wasm/rules.js")];
const optimizer = path("../node_modules/binaryen/bin/wasm-opt");
const passes = ["-O1", "--reorder-functions-by-name", "--strip-debug", "--strip-producers"];

execFileSync(process.execPath, [optimizer, module, ...passes, "--output", module]);
buildSync({
  entryPoints: [script],
  outfile: script,
  allowOverwrite: true,
  minify: true,
  keepNames: true,
});
