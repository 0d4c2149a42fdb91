// The worst moves of a replay.

import assert from "node:assert/strict";
import { test } from "node:test";
import { makeReplay } from "gridrules";
import initBots, { makeBot } from "gridrules/bots";
import { assertShows, click, drop, message, PHONE, visit } from "./support.js";

await initBots();

const hinted = (page) =>
  page
    .locator("#cells .cell")
    .evaluateAll((all) => all.flatMap((one, at) => (one.matches(".hinted") ? [at] : [])));

function firstLegal(spec, moves, options) {
  const replay = makeReplay(spec, options);
  for (let move = 0; move < moves && !replay.game().isOver; move++)
    replay.play({ type: "step", action: replay.game().legalActions()[0] });
  return replay;
}

test("keys alone find the worst move, and the board shows the better one", async (t) => {
  // The pair of 2s should go before either pair of 1s.
  const replay = firstLegal("samegame", 9, { board: [[1, 1, 2, 2, 1, 1]] });
  const page = await visit(t);
  await drop(page, "replay.json", replay.save());
  await page.locator("#scrub:focus").waitFor();
  for (const key of ["End", "Tab", "Enter"]) await page.keyboard.press(key);
  await message(page, "66% best moves");
  assert.equal(await page.locator("#scrub-marks i").count(), 1);

  await page.keyboard.press("ArrowDown");
  await message(
    page,
    "At move 1 the regret is 4 points. Better: row 1, column 3. Played: row 1, column 1.",
  );
  await assertShows(page, replay.upTo(0).game());
  assert.deepEqual(await hinted(page), [2, 3]);
  await page.locator("#scrub").fill("1");
  assert.deepEqual(
    [await hinted(page), await page.locator("#worst").inputValue()],
    [[], "Worst moves"],
  );
  await page.locator("#scrub").fill("0");
  assert.deepEqual(await hinted(page), [2, 3]);

  await drop(page, "other.json", makeReplay("samegame").save());
  await click(page, "Review");
  await message(page, "no move to grade");
  assert.equal(await page.locator("#scrub-marks i").count(), 0);
});

test("a phone shows each piece that gravity locked, where it appeared", async (t) => {
  const replay = makeReplay("tetris");
  replay.play({ type: "advance", ms: 50_000 });
  const [{ worst }] = makeBot("hint").review(replay).players;
  assert(worst.some(({ waitMs }) => waitMs > 0));
  const page = await visit(t, {}, PHONE);
  await drop(page, "replay.json", replay.save());
  await page.locator("#review").tap();
  for (const [index, { label, best, waitMs }] of worst.entries()) {
    await page.locator("#worst").selectOption({ index: index + 1 });
    await message(page, `At ${label} `);
    await message(page, `Better: ${best.words}`);
    assert.deepEqual(await hinted(page), best.cells);
    const game = replay.upTo(0).game();
    game.advance(waitMs);
    const locked = await page.locator("#cells .tile:not(.ghost):not(:empty)").count();
    assert.equal(locked, game.tiles().filter(({ label }) => label && label !== ":").length);
  }
});

test("a long review leaves the viewer free, and can be cancelled", async (t) => {
  const [page, replay] = [await visit(t), firstLegal("samegame(rows=16,cols=16)", 99)];
  await drop(page, "replay.json", replay.save());
  for (const leave of ["#review", "#scrub-close"]) {
    const started = page.waitForEvent("worker");
    await click(page, "Review");
    const worker = await started;
    await page.locator("#review", { hasText: /Cancel [1-9]/ }).waitFor();
    await page.locator("#scrub").fill("5");
    await assertShows(page, replay.upTo(5).game());
    await Promise.all([worker.waitForEvent("close"), page.locator(leave).click()]);
    assert.equal(await page.locator("#scrub-marks i").count(), 0);
  }
});
