import assert from "node:assert/strict";
import { test } from "node:test";
import { click, DESKTOP, PHONE, visit } from "./support.js";

for (const [size, device] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
  test(`every variant fits a ${size}`, async (t) => {
    const page = await visit(t, {}, device);
    const { width, height } = device.viewport;
    for (const title of ["2048", "SameGame", "Tetris", "Cross Clear"]) {
      await click(page, title);
      for (const label of (await page.locator("#variant option").allTextContents()).reverse()) {
        await page.locator("#variant").selectOption({ label });
        for (const part of await page.locator("#board, main button:visible").all()) {
          const box = await part.boundingBox();
          assert(box.x >= 0 && box.x + box.width <= width && box.y + box.height <= height, label);
        }
        assert((await page.locator("#cells .cell").first().boundingBox()).width >= 13, label);
      }
    }
  });
}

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
