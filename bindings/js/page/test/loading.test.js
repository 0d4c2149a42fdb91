// The package as it is. bundlers.test.js loads it through bundlers.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { make } from "gridrules";
import { ADDRESS, browser } from "./support.js";

test("the package works without a bundler, on a page that defines `process`", async () => {
  const page = await browser.newPage();
  await page.addInitScript(() => (window.process = { env: {} }));
  await page.route(`${ADDRESS}**`, (route) => {
    const file = route.request().url().slice(ADDRESS.length);
    const path = fileURLToPath(new URL(`../../${file}`, import.meta.url));
    return route.fulfill(file ? { path } : { body: "", contentType: "text/html" });
  });
  await page.goto(ADDRESS);
  const { save, actions } = await page.evaluate(async () => {
    const [rules, bots] = [await import("./dist/index.js"), await import("./dist/bots.js")];
    await Promise.all([rules.default("wasm/rules_bg.wasm"), bots.loadNetwork()]);
    const game = rules.make("2048", { seed: 7n });
    return { actions: bots.makeBot("hint").play(game, 20), save: game.save() };
  });
  const game = make("2048", { seed: 7n });
  for (const action of actions) game.step(action);
  assert.deepEqual([save, game.moves], [game.save(), 20]);
});
