// Playing against the bot.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { loadReplay } from "gridrules";
import initBots, { loadVersus, makeVersus } from "gridrules/bots";
import {
  ADDRESS,
  browser,
  click,
  drop,
  figure,
  labels,
  message,
  paste,
  reload,
  visit,
} from "./support.js";

await initBots();

const NINE = Array(9).fill(9);
/** An I down the right side clears four rows, and not the board. */
const BOARD = JSON.stringify([...Array(4).fill([...NINE, 0]), [0, ...NINE]]);
const QUAD = ["ArrowUp", ...Array(5).fill("ArrowRight"), "Space"];
const spec = (more = "") => `tetris(preset=guideline,seed=7,queue=IOOO${more})`;

const banner = (page, pattern) => page.locator("#banner", { hasText: pattern });
const rivalTiles = (page) => page.locator("#rival-cells .tile:not(:empty)").count();
const meter = (page, id, rows) => page.locator(`#${id}[aria-valuenow="${rows}"]`).waitFor();

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** Waits until the bot's board has so many tiles. */
const rivalHas = (page, count) =>
  page.waitForFunction(
    (count) => document.querySelectorAll("#rival-cells .tile:not(:empty)").length === count,
    count,
  );

async function downloaded(page, name) {
  await click(page, "More");
  const [file] = await Promise.all([page.waitForEvent("download"), click(page, name)]);
  await page.keyboard.press("Escape");
  return readFileSync(await file.path(), "utf8");
}

// The league adds a row for clearing garbage.
for (const [rules, more, attack] of [
  ["guideline", "", 4],
  ["league", ",rules=league", 5],
]) {
  test(`under ${rules}, garbage waits, rises and wins, and there is a rematch`, async (t) => {
    const page = await visit(t, { game: spec(more), board: BOARD, bot: "easy" });
    await press(page, "ArrowDown", "Space");
    await meter(page, "meter", attack);
    assert.equal(await figure(page, "Waiting"), attack);
    assert.equal(await page.locator("#rival .name").innerText(), `Easy Bot\nAttack ${attack}`);

    await reload(page);
    await meter(page, "meter", attack);
    await press(page, "ArrowDown", "Space");
    await meter(page, "meter", 0);
    while (await banner(page, "The bot wins").isHidden()) await press(page, "Space");
    assert.match(await page.locator("#announcer").textContent(), /You topped out. Attack 0 to/);

    const versus = loadVersus(await downloaded(page, "Download the match"));
    const replay = loadReplay(await downloaded(page, "Download the replay"));
    const [own, theirs] = versus.games();
    assert.deepEqual([versus.winner, replay.game().board], [1, own.board]);
    assert.deepEqual(
      [...replay].flatMap(({ type, rows }) => (type === "rise" ? rows : [])),
      [attack],
    );
    assert.equal(await rivalTiles(page), theirs.cells.filter(Boolean).length);

    await reload(page);
    await banner(page, "The bot wins").waitFor();
    await click(page, "Rematch");
    await banner(page, "Ready?").waitFor();
    assert.equal(await rivalTiles(page), 0);
    assert.match(await page.locator("#variant :checked").textContent(), /v easy bot/);
  });
}

test("the player's attack is sent, and a match has no undo", async (t) => {
  const page = await visit(t, { game: spec(), board: BOARD, bot: "easy" });
  await press(page, ...QUAD);
  await meter(page, "rival-meter", 4);
  await press(page, "u", "Control+z", "b");
  assert.deepEqual([await figure(page, "Attack"), await figure(page, "Waiting")], [4, 4]);
  assert.equal(await page.locator("#bot").getAttribute("aria-pressed"), "false");
});

test("the list has each strength under both rule sets, and a replaced match is kept", async (t) => {
  const page = await visit(t, { game: "tetris(preset=guideline,rules=league,chain=5)" });
  assert.equal(await figure(page, "Chain"), 5);
  const options = await page.locator("#variant optgroup option").allTextContents();
  assert.equal(options.length, 6);
  for (const label of options) {
    await page.locator("#variant").selectOption({ label });
    await rivalHas(page, 0);
    await press(page, "ArrowDown", "Space");
    await rivalHas(page, 4);
  }
  await page.locator("#variant").selectOption({ label: "League" });
  assert(await page.locator("#rival").isHidden());
  await click(page, "Earlier games");
  await click(page, "Open");
  await rivalHas(page, 4);
  assert.equal(await page.locator("#variant :checked").textContent(), "League v hard bot");
  await click(page, "More");
  assert.match(await page.locator("#link").inputValue(), /league.*&bot=hard$/);
});

test("a match from a file shows how it ended, and takes no more keys or time", async (t) => {
  const [page, versus] = [await visit(t), makeVersus()];
  await page.clock.install();
  await reload(page);
  versus.playOrLose([versus.games()[0].placements()[0], undefined]);
  await drop(page, "match.json", versus.save());
  await banner(page, "You win!").waitFor();
  const before = await labels(page);
  await press(page, "ArrowLeft", "Space");
  await page.clock.runFor(3000);
  assert.deepEqual(await labels(page), before);

  await drop(page, "cut.json", versus.save().slice(0, -9));
  await message(page, "Get a whole copy");
});

test("a move waits for a bot that is late, even over a failure and a reload", async (t) => {
  const page = await browser.newPage();
  t.after(() => page.close());
  const files = "**/bots_bg*.wasm";
  await page.route(files, (route) => route.abort());
  await page.goto(`${ADDRESS}#game=${spec()}&bot=easy`);
  await message(page, "The bot cannot play: A download failed");
  await press(page, "ArrowDown", "Space", "Space");
  await reload(page);
  await message(page, "The bot cannot play");

  // The clock stands, so that the key is still fresh when the bot comes.
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await page.unroute(files);
  await press(page, "ArrowDown", "Space");
  await page.locator("#rival-cells .tile:not(:empty)").nth(7).waitFor();
  assert.equal(loadVersus(await downloaded(page, "Download the match")).turns, 2);
});

test("a pasted board keeps the league's rules", async (t) => {
  const page = await visit(t, { game: spec(",rules=league") });
  await click(page, "More");
  await paste(page, "XXXXXXXXX.\nNext: T, I");
  await message(page, "Best move");
  assert.equal(await page.locator("#variant :checked").textContent(), "League");
});

test("a link to a match that cannot be played says why", async (t) => {
  await message(await visit(t, { game: "2048", bot: "easy" }), "only of tetris");
  await message(await visit(t, { game: spec(), bot: "god" }), "one of easy, medium, hard");
});
