import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { textOf } from "./support.js";

const MANUAL = ["README.md", "docs/javascript.md"];
const RELEASED = MANUAL.map((page) => `fixtures/manual/${page}`);

for (const page of [...MANUAL, ...RELEASED, "bindings/js/README.md"]) {
  test(`the examples of ${page} run`, () => {
    const blocks = [...textOf(page).matchAll(/^```js\n(.*?)^```/gms)].map(([, code]) => code);
    assert(blocks.length > 0);
    const cwd = new URL("..", import.meta.url);
    for (const input of blocks)
      execFileSync(process.execPath, ["--input-type=module"], { input, cwd });
  });
}

test("the types compile for a project with plain settings", () => {
  const compiler = fileURLToPath(import.meta.resolve("typescript/bin/tsc"));
  const entries = ["index", "batch", "bots", "notation"].map((name) => `dist/${name}.d.ts`);
  const settings = "--ignoreConfig --noEmit --strict --target es2022 --module nodenext".split(" ");
  execFileSync(process.execPath, [compiler, ...settings, ...entries], {
    cwd: new URL("..", import.meta.url),
    stdio: "inherit",
  });
});
