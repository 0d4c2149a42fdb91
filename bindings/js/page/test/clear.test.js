// Perfect clears, as a hint to follow.

import assert from "node:assert/strict";
import { test } from "node:test";
import { click, keptReplay, KEYS, message, PHONE, visit } from "./support.js";

// Only the two Os fill the gap, so the S must go into hold.
const TWO_ROWS = "XXXXXX....\nXXXXXX....\nNext: O, S, O";

async function pasteForClear(page, text) {
  await click(page, "More");
  await page.getByLabel("Paste a board").fill(text);
  await click(page, "Find a perfect clear");
}

async function followWords(page, piece, pieces) {
  await message(page, `Perfect clear, piece ${piece} of ${pieces}: `);
  assert.equal(await page.locator("#cells .hinted").count(), 4);
  const [, words] = /: (.*)\./.exec(await page.locator("#message").textContent());
  for (const [name, count = 1] of words.split(", ").map((word) => word.split(" x")))
    for (let press = 0; press < count; press++) await page.keyboard.press(KEYS[name]);
}

async function assertCleared(page) {
  await message(page, "Perfect clear!");
  assert((await keptReplay(page, "tetris")).game().cells.every((cell) => cell === 0));
}

test("a pasted board is cleared by following the words, even after a slip", async (t) => {
  const page = await visit(t, { game: "tetris" });
  await pasteForClear(page, TWO_ROWS);
  await followWords(page, 1, 2);
  await message(page, "piece 2 of 2: hold");
  await page.keyboard.press("Space");
  await message(page, "That leaves the perfect clear");
  await click(page, "Undo");
  await followWords(page, 2, 2);
  await assertCleared(page);
});

test("a phone finds the lowest clear of the game in play", async (t) => {
  const page = await visit(t, { game: "tetris(preset=placements,queue=iiooiioojj)" }, PHONE);
  await click(page, "More");
  await click(page, "Find a perfect clear in this game");
  await message(page, "Perfect clear, piece 1 of 5");
  for (let piece = 1; piece <= 5; piece++) {
    await message(page, new RegExp(`piece ${piece} of 5: .* just drop`));
    await page.keyboard.press("Space");
  }
  await assertCleared(page);
});

test("it says why there is none, and uses no piece that was not given", async (t) => {
  const page = await visit(t, { game: "tetris(preset=guideline)" });
  for (const [text, why] of [
    ["XXXXXX....\nXXXXXX....\nNext: O", /at least 2 pieces/],
    ["XXXXXXX...\nNext: O, I", /odd number/],
    ["XXXXXX....\nNext: S, Z", /No way of placing the pieces that were given/],
  ]) {
    await pasteForClear(page, text);
    await message(page, why);
    await message(page, "There is no perfect clear.");
    assert.equal(await page.locator("#cells .hinted").count(), 0);
  }
});

test("only modern Tetris, played alone, offers one", async (t) => {
  for (const [fields, isOffered] of [
    [{ game: "tetris(preset=guideline,queue=sssssszz)" }, true],
    [{ game: "tetris(preset=guideline)", bot: "easy" }, false],
    [{ game: "tetris" }, false],
    [{ game: "2048" }, false],
  ]) {
    const page = await visit(t, fields);
    assert.equal((await page.locator("#keys").textContent()).includes("perfect"), isOffered);
    await page.keyboard.press("f");
    if (isOffered) await message(page, "There is no perfect clear.");
    await click(page, "More");
    assert.equal(await page.locator("#perfect").isVisible(), isOffered);
  }
});

test("a search can be cancelled, which ends its worker", async (t) => {
  const page = await visit(t, { game: "tetris(preset=guideline)" });
  // A worker that never answers stands for a long search.
  await page
    .context()
    .route(/worker/, (route) => route.fulfill({ contentType: "text/javascript" }));
  for (const cancel of [() => click(page, "Cancel"), () => page.keyboard.press("Space")]) {
    const [worker] = await Promise.all([page.waitForEvent("worker"), page.keyboard.press("f")]);
    await page.locator("#banner", { hasText: "Searching" }).waitFor();
    await Promise.all([worker.waitForEvent("close"), cancel()]);
    await page.locator("#banner", { hasText: "Ready?" }).waitFor();
    assert.equal((await keptReplay(page, "tetris")).game().moves, 0);
  }
  await page.context().unroute(/worker/);
  await pasteForClear(page, TWO_ROWS);
  await message(page, "piece 1 of 2");
});
