import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP, visit } from "./support.js";

test("the page follows the system's dark mode", async (t) => {
  for (const colorScheme of ["light", "dark"]) {
    const page = await visit(t, {}, { ...DESKTOP, colorScheme });
    const color = await page.evaluate(
      () => getComputedStyle(document.documentElement).backgroundColor,
    );
    assert.equal(color.match(/\d+/)[0] < 128, colorScheme === "dark");
  }
});

test("Tab reaches every control", async (t) => {
  const page = await visit(t, { game: "tetris" });
  for (const scope of ["body > :not(dialog)", "#menu"]) {
    const controls = page.locator(
      `${scope} :is(button, select, input, textarea, #board):visible:not(:disabled)`,
    );
    for (let presses = 0; presses < 30; presses++) {
      await page.keyboard.press("Tab");
      await page.evaluate(() => (document.activeElement.dataset.reached = true));
    }
    assert((await controls.count()) > 5);
    assert.deepEqual(
      await controls.and(page.locator(":not([data-reached])")).allTextContents(),
      [],
    );
    if (scope !== "#menu") await page.locator("#more").press("Enter");
  }
});
