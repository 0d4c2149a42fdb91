// Boards, links and files.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { load, loadReplay, make } from "gridrules";
import { textOf } from "../../test/support.js";
import {
  assertShows,
  click,
  drop,
  figure,
  keptReplay,
  labels,
  message,
  paste,
  visit,
} from "./support.js";

const MARKUP = "<img src=x>";

test("a pasted board gets its best move, and a link of its own", async (t) => {
  const page = await visit(t, { game: "samegame" });
  await click(page, "More");
  await paste(page, "A?B");
  await page.getByRole("alert").getByText("line 1").waitFor();
  await paste(page, "AABBAA");
  await message(page, /Best move: row 1, column [34]/);
  await click(page, "More");
  const { hash } = new URL(await page.locator("#link").inputValue());
  assert.deepEqual(await labels(await visit(t, hash.slice(1))), [..."AABBAA"]);
});

test("numbers that can be tiles are tiles, unless exponents are chosen", async (t) => {
  const page = await visit(t, { game: "2048" });
  await click(page, "More");
  await paste(page, "2 4\n8 0");
  await message(page, "Best move");
  assert.deepEqual(await labels(page), ["2", "4", "8", ""]);
  await click(page, "More");
  await page.getByLabel("What the numbers mean").selectOption("exponents");
  await paste(page, "2 4\n1 0");
  await page.getByText("16", { exact: true }).waitFor();
  assert.deepEqual(await labels(page), ["4", "16", "2", ""]);
});

test("a pasted stack needs its pieces, from the field or the text", async (t) => {
  const page = await visit(t, { game: "tetris(preset=guideline)" });
  await click(page, "More");
  await paste(page, "XXXX__XXXX");
  await page.getByRole("alert").getByText("Give the falling piece").waitFor();
  await paste(page, "XXXX__XXXX\nNext: O, T\nHold: I");
  await message(page, "Best move");
  assert.match((await keptReplay(page, "tetris")).spec, /queue=ot,hold=i/);
});

test("a pasted stack keeps its well, and gets the piece that is asked for", async (t) => {
  const page = await visit(t, { game: "tetris(preset=research,rows=10)" });
  await click(page, "More");
  await page.getByLabel("The falling piece").fill("z");
  await paste(page, "XXXXXXXXX_");
  await message(page, "Best move");
  const game = (await keptReplay(page, "tetris")).game();
  assert.deepEqual([game.rows, game.values().piece], [10, "ILJTZSO".indexOf("Z")]);
});

test("a link holds the options, seed and episode", async (t) => {
  const spec = "samegame(rows=7,colors=4,seed=18446744073709551615,episode=4294967297)";
  const first = await visit(t, { game: spec });
  await click(first, "More");
  const { hash } = new URL(await first.locator("#link").inputValue());
  await assertShows(await visit(t, hash.slice(1)), make(spec));
});

test("a dropped replay can be scrubbed, and played on from any place", async (t) => {
  const [page, text] = [await visit(t), textOf("fixtures/v1/replays/samegame.1.json")];
  const replay = loadReplay(text);
  await drop(page, "replay.json", text);
  for (const count of [replay.length, 0, 3]) {
    await page.getByRole("slider").fill(String(count));
    await assertShows(page, replay.upTo(count).game());
  }
  assert.match(await page.title(), /SameGame/);
  await click(page, "Play from here");
  await click(page, "Hint");
  await message(page, "Best move");
  await assertShows(page, replay.upTo(3).game());
});

test("a dropped save plays on, and survives a reload", async (t) => {
  const [page, text] = [await visit(t), textOf("fixtures/v1/saves/samegame.1.json")];
  await drop(page, "save.json", text);
  await message(page, "Remove groups");
  await page.reload();
  await message(page, "Remove groups");
  await assertShows(page, load(text));
});

test("Python opens the downloads", async (t) => {
  const page = await visit(t, { game: "tetris(preset=guideline)" });
  for (const key of ["ArrowLeft", "Space", "c", "Space"])
    await page.keyboard.press(key, { delay: 40 });
  await click(page, "More");
  const paths = [];
  for (const name of ["Download a save", "Download the replay"]) {
    const [download] = await Promise.all([page.waitForEvent("download"), click(page, name)]);
    paths.push(await download.path());
  }
  const code = `
import sys, gridrules
save, replay = (open(path).read() for path in sys.argv[1:])
assert gridrules.load(save) == gridrules.Replay.load(replay).game
print(gridrules.load(save).score)`;
  const score = Number(execFileSync(process.env.PYTHON ?? "python3", ["-c", code, ...paths]));
  assert(score > 0);
  assert.equal(score, await figure(page, "Score"));
});

test("text from a link or a file is never markup", async (t) => {
  const page = await visit(t, { game: `2048(rows=${MARKUP})` });
  await message(page, MARKUP);
  await drop(page, `${MARKUP}.json`, MARKUP);
  await message(page, `${MARKUP}.json cannot be opened`);
  assert.equal(await page.locator("main img").count(), 0);
});
