// No game is lost, whatever takes its place and whatever the storage does.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { make, makeReplay } from "gridrules";
import { textOf } from "../../test/support.js";
import {
  ARROWS,
  assertShows,
  click,
  drop,
  figure,
  keptReplay,
  labels,
  message,
  openTab,
  paste,
  reload,
  visit,
} from "./support.js";

const SPEC = "2048(seed=7)";
const KEY = "gridrules.game.2048";

async function play(page, game, moves) {
  for (let move = 0; move < moves; move++) {
    const [action] = game.legalActions();
    game.step(action);
    await page.keyboard.press(ARROWS[action]);
  }
  return game;
}

async function visitAndPlay(t, moves) {
  const page = await visit(t, { game: SPEC });
  return [page, await play(page, make(SPEC), moves)];
}

/** A new visitor whose storage holds these entries and no others. */
async function visitWith(t, entries) {
  const page = await visit(t);
  await page.evaluate((entries) => {
    localStorage.clear();
    Object.assign(localStorage, entries);
  }, entries);
  await reload(page);
  return page;
}

/** Follows a link on the open page, and gives its game. */
async function follow(page, spec) {
  await page.evaluate((spec) => {
    location.hash = `game=${spec}`;
    return new Promise((resolve) => addEventListener("hashchange", () => resolve()));
  }, spec);
  return make(spec);
}

const row = (page, text) => page.getByRole("listitem").filter({ hasText: text });
const rowOf = (page, { score, moves }) => row(page, RegExp(`^${score}.points, ${moves}.move`));
const stored = (page) => page.evaluate((key) => localStorage.getItem(key), KEY);

async function bringBack(page, game) {
  await click(page, "Earlier games");
  await rowOf(page, game).getByRole("button", { name: "Open" }).click();
  await assertShows(page, game);
}

async function listedMoves(page) {
  await click(page, "Earlier games");
  const rows = await page.locator("#shelf li b").allTextContents();
  await page.keyboard.press("Escape");
  return rows.map((text) => Number(/(\d+)\smove/.exec(text)[1]));
}

const fillStorage = (page) =>
  page.evaluate(() => {
    for (let size = 2 ** 23, text = ""; size >= 1; size /= 2) {
      try {
        localStorage.setItem("filler", text + "x".repeat(size));
        text += "x".repeat(size);
      } catch {
        // Half as much may fit.
      }
    }
  });

const REPLACEMENTS = {
  "New game": (page) => click(page, "New game"),
  "another variant": (page) => page.locator("#variant").selectOption({ label: "5 × 5" }),
  "a link": (page) => follow(page, "2048(seed=8)"),
  "a link in a new tab": async (page) => {
    await keptReplay(page, "2048");
    await openTab(page.context(), { game: "2048(seed=8)" });
  },
  "a save": async (page) => {
    await drop(page, "save.json", make("2048(seed=8)").save());
    await message(page, "kept under Earlier games");
  },
  "a replay": async (page) => {
    await drop(page, "replay.json", makeReplay("2048(seed=8)").save());
    await click(page, "Play from here");
  },
  "a pasted board": async (page) => {
    await click(page, "More");
    await paste(page, "2 2 64\n0 0 128\n0 0 0");
    await message(page, "Best move");
  },
};

for (const [name, replace] of Object.entries(REPLACEMENTS)) {
  test(`a game comes back whole after ${name} and a reload`, async (t) => {
    const [page, game] = await visitAndPlay(t, 12);
    await replace(page);
    await reload(page);
    assert.equal(await figure(page, "Moves"), 0);
    await bringBack(page, game);
    await play(page, game, 8);
    await reload(page);
    await assertShows(page, game);
    assert.equal((await keptReplay(page, "2048")).length, 20);
    assert.equal(await figure(page, "Best"), game.score);
    assert(!(await listedMoves(page)).includes(12));
  });
}

test("a key in an older tab costs neither game", async (t) => {
  const [older, short] = await visitAndPlay(t, 3);
  await keptReplay(older, "2048");
  const newer = await openTab(older.context());
  const long = await play(newer, short.clone(), 12);
  await reload(newer);
  await older.waitForFunction((key) => JSON.parse(localStorage[key]).inputs.length === 15, KEY);
  await play(older, short, 1);
  await message(older, "Another tab");
  await play(older, short, 1);
  await reload(older);
  await assertShows(older, long);
  assert.deepEqual(await listedMoves(older), [5]);
  await bringBack(older, short);
  await bringBack(older, long);
});

test("the latest ten games stay, and the five longest of the rest", async (t) => {
  const [page] = await visitAndPlay(t, 9);
  for (const [seed, moves] of [1, 5, 4, 3, 1, 2, ...Array(10).fill(1), 0, 0].entries())
    await play(page, await follow(page, `2048(seed=${100 + seed})`), moves);
  assert.deepEqual(await listedMoves(page), [...Array(10).fill(1), 2, 3, 4, 5, 9]);
});

test("a held Undo stops at the start of the game", async (t) => {
  const [page, game] = await visitAndPlay(t, 4);
  await play(page, await follow(page, "2048(seed=8)"), 2);
  for (let repeat = 0; repeat < 8; repeat++) await page.keyboard.down("u");
  await assertShows(page, make("2048(seed=8)"));
  await bringBack(page, game);
});

for (const [kind, text] of Object.entries({
  "of a later version": makeReplay(SPEC).save().replace('"version":1', '"version":2'),
  "that is damaged": '{"format":"gridrules-replay","version":1',
})) {
  test(`a stored game ${kind} is left alone until the player deletes it`, async (t) => {
    const page = await visitWith(t, { [KEY]: text, "gridrules.best.2048(rows=4,cols=4)": "lots" });
    await message(page, "damaged or too new");
    assert.equal(await figure(page, "Best"), 0);
    await click(page, "New game");
    const game = await play(page, await follow(page, SPEC), 5);
    await reload(page);
    await assertShows(page, game);
    assert.equal(await stored(page), text);

    await click(page, "Earlier games");
    const [download] = await Promise.all([page.waitForEvent("download"), click(page, "Download")]);
    assert.equal(readFileSync(await download.path(), "utf8"), text);
    page.once("dialog", (question) => question.dismiss());
    await click(page, "Delete");
    assert.equal(await stored(page), text);
    page.once("dialog", (question) => question.accept());
    await click(page, "Delete");
    await reload(page);
    await assertShows(page, game);
    assert.deepEqual(await listedMoves(page), []);
  });
}

test("with storage refused, games and Best last until the page closes", async (t) => {
  const page = await visit(t);
  await page.addInitScript(() =>
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("Access is denied", "SecurityError");
      },
    }),
  );
  await reload(page);
  const game = await play(page, await follow(page, SPEC), 12);
  await message(page, "will not survive a reload");
  for (const tabs of [["2048"], ["Tetris", "2048"]]) {
    for (const tab of tabs) await click(page, tab);
    await assertShows(page, game);
  }
  await click(page, "New game");
  assert.equal(await figure(page, "Best"), game.score);
  await bringBack(page, game);
});

test("with storage full, moves outlive a change of tab, and are stored once there is room", async (t) => {
  const [page, first] = await visitAndPlay(t, 3);
  const game = await play(page, await follow(page, "2048(seed=8)"), 5);
  await keptReplay(page, "2048");
  await fillStorage(page);
  await play(page, game, 7);
  await message(page, "will not survive a reload");
  for (const tab of ["SameGame", "2048"]) await click(page, tab);
  await assertShows(page, game);
  await click(page, "Earlier games");
  page.once("dialog", (question) => question.accept());
  await rowOf(page, first).getByRole("button", { name: "Delete" }).click();
  await reload(page);
  await assertShows(page, game);
});

test("a game that there is no room to put aside is not written over", async (t) => {
  const [page, game] = await visitAndPlay(t, 12);
  await keptReplay(page, "2048");
  await fillStorage(page);
  await play(page, await follow(page, "2048(seed=8)"), 1);
  await message(page, "will not survive a reload");
  assert.deepEqual(await listedMoves(page), [12]);
  await reload(page);
  await assertShows(page, game);
});

test("what the first page stored opens whole, and can be put aside", async (t) => {
  const page = await visitWith(t, JSON.parse(textOf("fixtures/v1/page/storage.json")));
  // Two Bs were taken from AABBAA.
  assert.deepEqual([(await labels(page)).join(""), await figure(page, "Best")], ["AAAA", 10]);
  await click(page, "New game");
  await click(page, "Earlier games");
  await click(page, "Open");
  await click(page, "Undo");
  assert.equal((await labels(page)).join(""), "AABBAA");
  assert.equal(await page.evaluate(() => localStorage["gridrules.aided.samegame"]), "true");
});

test("the earlier games that a release stored still open", async (t) => {
  const page = await visitWith(t, JSON.parse(textOf("fixtures/v1/page/earlier.json")));
  await click(page, "Earlier games");
  await row(page, "2 points, 1 move").getByRole("button", { name: "Open" }).click();
  assert.equal((await labels(page)).join(""), "AAAA");
});

test("a stored match still opens, with the garbage that waits", async (t) => {
  const page = await visitWith(t, JSON.parse(textOf("fixtures/v1/page/match.json")));
  // The bot cleared four rows of garbage, under the league's rules.
  await page.locator("#rival .name", { hasText: /easy bot\s*attack 5/i }).waitFor();
  assert.equal(await figure(page, "Waiting"), 5);
});
