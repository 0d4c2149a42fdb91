import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import init, { make } from "gridrules";

const exported = (file) => new URL(import.meta.resolve(`gridrules/wasm/${file}`));

test("the package exports its files, and init takes them", async () => {
  for (const file of ["notation_bg.wasm", "batch_bg.wasm", "bots_bg.wasm", "network.weights"])
    assert(existsSync(exported(file)), file);
  await init(exported("rules_bg.wasm"));
  assert.equal(make("2048").rows, 4);
});
