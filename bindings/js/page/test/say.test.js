// The page says and shows what happened.

import assert from "node:assert/strict";
import { test } from "node:test";
import { make, makeReplay } from "gridrules";
import {
  ARROWS,
  assertShows,
  boardWith,
  cell,
  click,
  drop,
  figure,
  keptReplay,
  labels,
  message,
  reload,
  visit,
} from "./support.js";

/** Both the eye and a screen reader are told. */
async function assertTold(page, pattern) {
  await page.locator("#banner").filter({ hasText: pattern }).waitFor();
  assert.match(await page.locator("#announcer").textContent(), pattern);
}

const tray = (page, name) =>
  page.locator(`.${name} .shape`).evaluateAll((all) => all.map((one) => one.ariaLabel).join(""));

test("making 2048 is cheered once, and play goes on", async (t) => {
  const page = await visit(t, { game: "2048", board: "[[10,10,0],[0,0,0],[0,0,0]]" });
  await page.keyboard.press("ArrowLeft");
  await assertTold(page, /You made 2048!/);
  await click(page, "Keep going");
  await page.keyboard.press("ArrowDown");
  assert.equal(await figure(page, "Moves"), 2);
  assert(await page.locator("#banner").isHidden());
  await reload(page);
  assert(await page.locator("#banner").isHidden());
});

test("Cross Clear says whether clicks or time ran out, and Enter tries again", async (t) => {
  const page = await visit(t, { game: "crossclear(level=19)", board: boardWith([1, 0, 1, 2, 3]) });
  await click(page, "Play");
  await cell(page, 1).click();
  await assertTold(page, /No click is left that removes a tile, 2 short/);
  await page.keyboard.press("Enter");
  await assertTold(page, /Ready\?/);

  const slow = await visit(t, { game: "crossclear(level=19,seed=7)" });
  await slow.clock.install();
  await reload(slow);
  await click(slow, "Play");
  await slow.clock.runFor(10_500);
  await assertTold(slow, /Time ran out/);
});

// The group of two that is taken scores nothing in `standard`, so the score is the end's alone.
for (const [preset, board, score, words] of [
  ["standard", "[[1,1]]", 1000, /empty\. With the bonus for that, the last move scored 1,000\./],
  [
    "standard",
    "[[1,1,2,3,2,3,2,3,2,4]]",
    -5,
    /penalty for the 8 left over, the last move scored -5\./,
  ],
  ["standard", "[[1,1,2,3,2]]", 0, /the 3 left over, the last move scored 0\./],
  ["basic", "[[1,1,2,3,2,3,2]]", 2, /No group is left\. Score 2/],
  ["basic", "[[1,1]]", 2, /The board is empty\. Score 2/],
]) {
  test(`SameGame ${preset} explains the end of ${board}`, async (t) => {
    const page = await visit(t, { game: `samegame(preset=${preset})`, board });
    await cell(page, 0).click();
    await assertTold(page, words);
    assert.equal(await figure(page, "Score"), score);
  });
}

test("at the end Enter deals anew, but not the drops that run on past it", async (t) => {
  const page = await visit(t, { game: "tetris(preset=research,rows=6,seed=7)" });
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  for (const key of ["Enter", "Space"]) {
    for (let count = 0; count < 12; count++) await page.keyboard.press(key);
    await assertTold(page, /The stack reached the top/);
    await page.clock.runFor(1000);
    await page.keyboard.press("Enter");
    assert(await page.locator("#banner").isHidden());
    assert.equal((await keptReplay(page, "tetris")).length, 0);
  }
});

test("the trays follow an aim that holds", async (t) => {
  const page = await visit(t, { game: "tetris(preset=placements,queue=OTIJLSZO)" });
  for (const [key, held, next] of [
    ["c", "O", "IJLS?"],
    ["c", "", "TIJLS"],
    ["c", "O", "IJLS?"],
    ["Space", "O", "JLSZO"],
    ["c", "I", "JLSZO"],
  ]) {
    await page.keyboard.press(key);
    assert.deepEqual([await tray(page, "hold"), await tray(page, "next")], [held, next]);
  }
});

for (const preset of ["placements", "research"]) {
  test(`a replay of ${preset} draws each piece over its place`, async (t) => {
    const [page, replay] = [await visit(t), makeReplay(`tetris(preset=${preset},seed=7)`)];
    const first = replay.game().placements().at(-1);
    replay.play({ type: "step", action: first.actions[0] });
    const second = replay.game().placements().at(3);
    replay.play({ type: "place", ...second });
    await drop(page, "replay.json", replay.save());
    const { hiddenRows, cols } = replay.game();
    for (const [count, { cells }] of [first, second].entries()) {
      await page.getByRole("slider").fill(String(count));
      for (const [row, col] of cells) {
        const ghost = cell(page, (row - hiddenRows) * cols + col).locator(".ghost");
        assert.equal(await ghost.count(), 1);
      }
      assert.equal((await labels(page)).join("").length, 8 + 4 * count);
    }
  });

  test(`the bot shows its aim in ${preset} before it drops`, async (t) => {
    const page = await visit(t, { game: `tetris(preset=${preset},seed=7)` });
    await page.clock.install();
    await page.clock.pauseAt(Date.now() + 60_000);
    const unaimed = await labels(page);
    await page.keyboard.press("b");
    while (String(await labels(page)) === String(unaimed));
    for (const [ms, moves] of [
      [400, 0],
      [110, 1],
    ]) {
      await page.clock.runFor(ms);
      assert.equal((await keptReplay(page, "tetris")).length, moves);
    }
  });
}

test("closing a replay brings back the game that it covered", async (t) => {
  const [page, game] = [await visit(t, { game: "2048(seed=7)" }), make("2048(seed=7)")];
  const [action] = game.legalActions();
  game.step(action);
  await page.keyboard.press(ARROWS[action]);
  for (const close of [() => click(page, "Close"), () => page.keyboard.press("Escape")]) {
    for (const spec of ["2048(seed=8)", "tetris"]) {
      await drop(page, "replay.json", makeReplay(spec).save());
      await message(page, "Replay");
    }
    await close();
    await assertShows(page, game);
    assert(await page.locator("#scrubber").isHidden());
  }
});
