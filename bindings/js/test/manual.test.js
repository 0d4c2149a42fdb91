import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { textOf } from "./support.js";

for (const page of ["README.md", "docs/javascript.md", "bindings/js/README.md"]) {
  test(`the examples of ${page} run`, () => {
    const blocks = [...textOf(page).matchAll(/^```js\n(.*?)^```/gms)].map(([, code]) => code);
    assert(blocks.length > 0);
    const cwd = new URL("..", import.meta.url);
    for (const input of blocks)
      execFileSync(process.execPath, ["--input-type=module"], { input, cwd });
  });
}
