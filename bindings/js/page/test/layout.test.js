// The geometry of every game on every screen.

import assert from "node:assert/strict";
import { test } from "node:test";
import { makeReplay } from "gridrules";
import { click, DESKTOP, drop, paste, PHONE, visit } from "./support.js";

const phone = (width, height) => ({ ...PHONE, viewport: { width, height } });
const SCREENS = [
  phone(844, 390),
  phone(667, 375),
  phone(375, 553),
  phone(320, 568),
  PHONE,
  phone(1024, 700),
  DESKTOP,
];
const CONTROLS = "body > :not(dialog) :is(button, select, input):not(#banner *)";
const MATCH_PARTS = "#rival-board, #board .name, #rival .name > *, .meter";
const PARTS = `${CONTROLS}, #board, ${MATCH_PARTS}, #figures > *, #pieces > *, #message`;
const LEAST_CONTROL_PIXELS = 32;
const LEAST_CELL_PIXELS = 13;
const LEAST_RIVAL_CELL_PIXELS = 5;
const LEAST_SLIDER_PIXELS = 200;

const boxesOf = (page, selector) =>
  page.locator(selector).evaluateAll((all) =>
    all
      .filter((one) => one.checkVisibility())
      .map((one) => ({
        ...one.getBoundingClientRect().toJSON(),
        name: one.id || one.textContent.trim(),
        isCut: one.matches("button, dd") && one.scrollWidth > one.clientWidth,
      })),
  );

const isWithin = (inner, outer) =>
  inner.left >= outer.left &&
  inner.top >= outer.top &&
  inner.right <= outer.right &&
  inner.bottom <= outer.bottom;
const overlap = (one, other) =>
  Math.min(one.right, other.right) - Math.max(one.left, other.left) > 0.5 &&
  Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top) > 0.5;

function screenOf(page) {
  const { width, height } = page.viewportSize();
  return { left: 0, top: 0, right: width, bottom: height };
}

async function faultsOf(page) {
  const [parts, faults] = [await boxesOf(page, PARTS), []];
  for (const [index, part] of parts.entries()) {
    if (!isWithin(part, screenOf(page))) faults.push(`${part.name} is out of view`);
    for (const other of parts.slice(0, index))
      if (overlap(part, other)) faults.push(`${part.name} covers ${other.name}`);
  }
  for (const { name, width, height } of await boxesOf(page, CONTROLS))
    if (Math.min(width, height) < LEAST_CONTROL_PIXELS) faults.push(`${name} is too small`);
  for (const { name, isCut } of await boxesOf(page, "button, dd, .name"))
    if (isCut) faults.push(`${name} is cut`);
  const [board] = await boxesOf(page, "#board");
  for (const part of await boxesOf(page, "#banner > *"))
    if (!isWithin(part, board)) faults.push(`${part.name} leaves the board`);
  return faults;
}

for (const device of SCREENS) {
  const { width, height } = device.viewport;
  const size = `${width} × ${height}`;

  test(`every variant fits ${size}, and no message moves anything`, async (t) => {
    const page = await visit(t, {}, device);
    const show = (text) =>
      page.locator("#message").evaluate((p, text) => (p.innerText = text), text);
    for (const title of ["2048", "SameGame", "Tetris", "Cross Clear"]) {
      await click(page, title);
      for (const label of await page.locator("#variant option").allTextContents()) {
        await page.locator("#variant").selectOption({ label });
        assert.deepEqual(await faultsOf(page), [], label);
        const [cell] = await boxesOf(page, "#cells .cell:first-child");
        assert(cell.width >= LEAST_CELL_PIXELS, `${label} has cells of ${cell.width}`);
        const [rival] = await boxesOf(page, "#rival-cells .cell:first-child");
        assert.equal(rival?.width >= LEAST_RIVAL_CELL_PIXELS, label.endsWith("bot"), label);
      }
      if (device.hasTouch) {
        const [[tip], [notes]] = [await boxesOf(page, "#gestures"), await boxesOf(page, "#notes")];
        assert(tip.height > 0 && overlap(tip, notes), `${title} tells of its gestures`);
      }
      const before = await boxesOf(page, `${CONTROLS}, #board`);
      for (const text of ["", "A long message. ".repeat(40)]) {
        await show(text);
        assert.deepEqual(await boxesOf(page, `${CONTROLS}, #board`), before, title);
        assert.deepEqual(await faultsOf(page), [], title);
      }
    }
  });

  test(`the end of a match fits ${size}`, async (t) => {
    const page = await visit(
      t,
      { game: "tetris(preset=guideline,rules=league)", bot: "medium" },
      device,
    );
    while (await page.locator("#banner", { hasText: "Rematch" }).isHidden())
      await page.keyboard.press("Space");
    assert.deepEqual(await faultsOf(page), []);
  });

  test(`half turns, a long score, a replay and a paste error fit ${size}`, async (t) => {
    const page = await visit(t, { game: "tetris(preset=guideline,half_turns=true)" }, device);
    assert.deepEqual(await faultsOf(page), []);
    for (const spec of ["tetris(preset=guideline)", "crossclear"]) {
      await drop(page, "replay.json", makeReplay(spec).save());
      await page.locator("#scrub").waitFor();
      assert.deepEqual(await faultsOf(page), [], spec);
      assert((await boxesOf(page, "#scrub"))[0].width >= LEAST_SLIDER_PIXELS, spec);
    }

    await page.evaluate(() => (location.hash = "game=2048&board=[[17,17],[1,2]]"));
    await page.locator("#scrub").waitFor({ state: "hidden" });
    await page.keyboard.press("ArrowLeft");
    await page.locator("dd", { hasText: "262,144" }).waitFor();
    assert.deepEqual(await faultsOf(page), []);

    await click(page, "Tetris");
    await click(page, "More");
    await paste(page, "no board");
    await page.locator("#menu-message:not(:empty)").waitFor();
    const parts = await boxesOf(page, "#menu-message, #read, #menu .heading button");
    for (const part of parts) assert(isWithin(part, screenOf(page)), part.name);
    assert(!overlap(parts[1], parts[2]));
  });
}

test("on its side, Tetris has buttons under both thumbs", async (t) => {
  const page = await visit(t, { game: "tetris(preset=guideline)" }, SCREENS[1]);
  const [[board], pad] = [await boxesOf(page, "#board"), await boxesOf(page, "#pad button")];
  const names = (suits) => pad.filter(suits).map(({ name }) => name);
  assert.deepEqual(
    names(({ right }) => right < board.left),
    ["Hold", "Left", "Down", "Right"],
  );
  assert.deepEqual(
    names(({ left }) => left > board.right),
    ["Turn back", "Turn", "Drop"],
  );
  assert.deepEqual(
    names(({ top, height }) => top < 375 / 2 || height < 44),
    [],
  );
});
