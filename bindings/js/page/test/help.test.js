// The clock waits for a player who is being helped, and a hint stays until it has been followed.

import assert from "node:assert/strict";
import { test } from "node:test";
import { make } from "gridrules";
import {
  ARROWS,
  assertShows,
  boardWith,
  cell,
  click,
  figure,
  keptReplay,
  KEYS,
  labels,
  message,
  PHONE,
  reload,
  visit,
} from "./support.js";

const FAST = "tetris(preset=guideline,level=18,seed=1)";

const banner = (page, text) => page.locator("#banner-text").getByText(text).waitFor();
const said = (page) => page.locator("#message").textContent();

async function visitWithClock(t, fields, device) {
  const page = await visit(t, fields, device);
  await page.clock.install();
  await reload(page);
  return page;
}

/** Whether two seconds leave the game as it was. */
async function stands(page, name = "tetris") {
  const before = (await keptReplay(page, name)).save();
  await page.clock.runFor(2000);
  return (await keptReplay(page, name)).save() === before;
}

async function askForHint(page) {
  await page.keyboard.press("h");
  await message(page, "Best move");
}

test("the clock waits after Undo and Redo, even from a game that is over", async (t) => {
  const page = await visitWithClock(t, { game: FAST });
  for (let key = 0; key < 30; key++) await page.keyboard.press("Space");
  await banner(page, "Game over");
  for (const names of [["Undo"], ["Undo", "Redo"]]) {
    for (const name of names) await click(page, name);
    await banner(page, "Paused");
    assert(await stands(page));
  }
  await click(page, "Play");
  assert(!(await stands(page)));
});

test("the clock waits after the bot, however that is stopped", async (t) => {
  const page = await visitWithClock(t, { game: FAST });
  for (const key of ["b", "Space", "ArrowLeft"]) {
    const score = String(await figure(page, "Score"));
    await page.keyboard.press("b");
    await page.waitForFunction((old) => document.querySelector("dd").textContent !== old, score);
    await page.keyboard.press(key);
    await banner(page, "Paused");
    assert(await stands(page), key);
  }
});

for (const spec of ["tetris(preset=guideline,seed=1)", "tetris(seed=1)"]) {
  test(`a hint in ${spec} waits, and its keys put the piece on its outline`, async (t) => {
    const page = await visitWithClock(t, { game: spec });
    for (let key = 0; key < 6; key++) await page.keyboard.press("Space");
    await askForHint(page);
    const outline = () =>
      page
        .locator("#cells .cell")
        .evaluateAll((all) => all.flatMap((one, index) => (one.matches(".hinted") ? index : [])));
    const hinted = await outline();
    assert(await stands(page));
    for (let next; next !== "drop";) {
      assert.deepEqual(await outline(), hinted);
      [, next] = /^Best move: (.+?)(?:,| x|\.)/.exec(await said(page));
      await page.keyboard.press(KEYS[next]);
      if (next !== "drop") await page.clock.runFor(1100);
    }
    const game = (await keptReplay(page, "tetris")).game();
    const shown = game.lastStep.locked.map((index) => index - game.hiddenRows * game.cols);
    assert.deepEqual(new Set(shown), new Set(hinted));
  });
}

test("a hint that starts with hold outlasts that key, and one out of reach is renewed", async (t) => {
  const board = JSON.stringify(Array(4).fill([...Array(9).fill(9), 0]));
  const page = await visitWithClock(t, { game: "tetris(preset=guideline,queue=SI)", board });
  await askForHint(page);
  assert.match(await said(page), /^Best move: hold, /);
  await page.keyboard.press("c");
  assert.match(await said(page), /^Best move: (?!hold)/);

  const other = await visitWithClock(t, { game: "tetris(preset=guideline,queue=IS)", board });
  await askForHint(other);
  assert.doesNotMatch(await said(other), /hold/);
  await other.keyboard.press("c");
  await message(other, "Best move");
  assert(await stands(other));
});

test("a hint in Cross Clear outlasts a dialog, and the first tap or Space plays it", async (t) => {
  const page = await visitWithClock(t, { game: "crossclear(rows=6,cols=6,seed=7)" }, PHONE);
  for (const follow of [() => page.locator(".target").tap(), () => page.keyboard.press("Space")]) {
    const score = await figure(page, "Score");
    await askForHint(page);
    const count = await page.locator(".hinted").count();
    await click(page, "Earlier games");
    await click(page, "Close");
    await page.evaluate(() => dispatchEvent(new Event("blur")));
    assert(await stands(page, "crossclear"));
    await page.locator("#board").focus();
    await follow();
    assert.equal(await figure(page, "Score"), score + count);
  }
});

test("a held key neither cancels Pause nor plays behind a dialog", async (t) => {
  const page = await visitWithClock(t, { game: "tetris(preset=guideline,seed=1)" });
  for (const name of ["Pause", "More", "Earlier games"]) {
    await page.keyboard.down("ArrowDown");
    await click(page, name);
    const before = await labels(page);
    await page.keyboard.down("ArrowDown");
    assert(await stands(page), name);
    await page.keyboard.up("ArrowDown");
    if (name !== "Pause") {
      // As when the button that had the focus is removed.
      await page.evaluate(() => document.activeElement.blur());
      for (const key of ["ArrowLeft", "n"]) await page.keyboard.press(key);
      await page.keyboard.press("Escape");
    }
    await banner(page, "Paused");
    assert.deepEqual(await labels(page), before, name);
  }
});

test("every level of Cross Clear waits under Ready?, even after a double click", async (t) => {
  const page = await visitWithClock(t, { game: "crossclear", board: boardWith([1, 0, 1]) });
  await click(page, "Play");
  await cell(page, 1).click();
  await page.getByRole("button", { name: "Next level" }).dblclick();
  await banner(page, "Ready?");
  assert(await stands(page, "crossclear"));
  assert.equal(await page.locator("#announcer").textContent(), "Ready? Level 2");
});

test("Undo stops at the start, Redo comes back, and the game before is untouched", async (t) => {
  const page = await visit(t, { game: "2048(seed=7)" });
  const play = async (game, moves) => {
    for (let move = 0; move < moves; move++) {
      const [action] = game.legalActions();
      game.step(action);
      await page.keyboard.press(ARROWS[action]);
    }
    return game;
  };
  const earlier = await play(make("2048(seed=7)"), 5);
  await click(page, "New game");
  const { spec } = await keptReplay(page, "2048");
  const game = await play(make(spec), 3);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };

  await press("u", "Control+z", "Backspace", "u", "u");
  await assertShows(page, make(spec));
  assert(await page.locator("#undo").isDisabled());
  for (const tab of ["Tetris", "2048"]) await click(page, tab);
  await press("r", "Control+Shift+z", "Control+y");
  await assertShows(page, game);
  assert(await page.locator("#redo").isDisabled());

  await click(page, "Earlier games");
  await click(page, "Open");
  await assertShows(page, earlier);
  await click(page, "Earlier games");
  await click(page, "Open");
  await assertShows(page, game);
});
