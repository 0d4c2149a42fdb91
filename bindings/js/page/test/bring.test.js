// What players bring to the page, and what they are told when that fails.

import assert from "node:assert/strict";
import { test } from "node:test";
import { make } from "gridrules";
import { textOf } from "../../test/support.js";
import { ADDRESS, assertShows, browser, cell, click, drop, keptReplay } from "./support.js";
import { labels, message, paste, reload, visit } from "./support.js";

const [RED, BLUE, YELLOW, GREEN] = ["#e5484d", "#3e8ef7", "#f7ce46", "#3dbb6c"];

const alert = (page, pattern) => page.getByRole("alert").filter({ hasText: pattern }).waitFor();
const fills = (page) =>
  page
    .locator("#cells .tile")
    .evaluateAll((tiles) => tiles.map(({ style }) => style.getPropertyValue("--fill")));

async function follow(page, ending) {
  await page.goto("about:blank");
  await page.goto(ADDRESS + ending);
  await cell(page, 0).waitFor();
}

async function pasteAnew(page, text) {
  await click(page, "More");
  await paste(page, text);
  await page.locator("#menu").waitFor({ state: "hidden" });
}

test("each game's example is a board with a best move", async (t) => {
  const page = await visit(t);
  for (const title of ["2048", "SameGame", "Tetris", "Cross Clear"]) {
    await click(page, title);
    await click(page, "More");
    await click(page, "Find the best move");
    await alert(page, "like the example");
    await paste(page, await page.locator("#pasted").getAttribute("placeholder"));
    await message(page, "Best move");
  }
});

test("initials keep their colours, and our own letters stay", async (t) => {
  const page = await visit(t, { game: "samegame" });
  for (const [text, wanted] of [
    ["GGB", [GREEN, GREEN, BLUE]],
    ['{"board": [["Y", "Y", "R"]]}', [YELLOW, YELLOW, RED]],
    ["my board\nrow 1: r r\nrow 2: g b", [RED, RED, GREEN, BLUE]],
    ["BBC", [BLUE, BLUE, YELLOW]],
    ["MY RGB GAME\nR R G\nB Y G", [RED, RED, GREEN, BLUE, YELLOW, GREEN]],
  ]) {
    await pasteAnew(page, text);
    assert.deepEqual(await fills(page), wanted, text);
  }
  await reload(page);
  assert.deepEqual(await fills(page), [RED, RED, GREEN, BLUE, YELLOW, GREEN]);
  await pasteAnew(page, "PPVXW");
  assert.equal(new Set(await fills(page)).size, 4);
});

test("hold has a field, in the presets that hold", async (t) => {
  const page = await visit(t, { game: "tetris(preset=guideline,kicks=srs+)" });
  await click(page, "More");
  await page.getByLabel("The piece in hold").fill("I");
  await paste(page, "XXXXXXXXX.\nNext: S");
  await message(page, "Best move");
  assert.match((await keptReplay(page, "tetris")).spec, /queue=s,hold=i,kicks=srs\+/);
  await follow(page, "#game=tetris");
  await click(page, "More");
  assert(await page.getByLabel("The piece in hold").isHidden());
});

test("a bad board is told what to do, in the form's words", async (t) => {
  const page = await visit(t, { game: "2048" });
  await click(page, "More");
  await paste(page, "2 x\n4 8");
  await alert(page, /line 1.*Mend the board/);
  await paste(page, "1 17\n3 0");
  await alert(page, /not 17\. If that is no slip, choose what numbers mean\.$/);
  await follow(page, "#game=tetris");
  await click(page, "More");
  await paste(page, "v115@vhBVQJAgH");
  await alert(page, /has 2 pages\. Give a fumen's page/);
});

test("a text file is a board, and a bad file is told what to do", async (t) => {
  const page = await visit(t, { game: "2048" });
  await drop(page, "board.txt", "\ufeff2,2\r\n4,8\r\n");
  await message(page, "Best move");
  for (const [text, advice] of [
    ["", /is empty\. Choose/],
    ["PNG\0", /not plain text\. Choose/],
    [textOf("fixtures/v1/saves/samegame.1.json").slice(0, 90), /Get a whole copy/],
    ["RRG\nBBG", /choose its game/],
  ]) {
    await drop(page, "file", text);
    await message(page, advice);
  }
  assert.deepEqual(await labels(page), ["2", "2", "4", "8"]);
  await click(page, "SameGame");
  await click(page, "More");
  assert.equal(await page.locator("#pasted").inputValue(), "RRG\nBBG");
  await page
    .locator("#file")
    .setInputFiles({ name: "a", mimeType: "", buffer: Buffer.from("AAB") });
  await message(page, "Best move");
  assert.deepEqual(await labels(page), [..."AAB"]);
});

test("a link from a later level of Cross Clear deals that level", async (t) => {
  const page = await visit(t, { game: "crossclear(seed=7,grow=2)", board: "[[1,0,1]]" });
  await click(page, "Play");
  await cell(page, 1).click();
  await click(page, "Next level");
  await click(page, "More");
  const { hash } = new URL(await page.locator("#link").inputValue());
  await follow(page, hash);
  await assertShows(page, make("crossclear(rows=3,cols=5,seed=7,episode=1)"));
  assert.match((await keptReplay(page, "crossclear")).spec, /level=2,grow=2/);
});

test("a typed link is dealt in full, or says what to do", async (t) => {
  const page = await visit(t);
  for (const ending of [
    "#game=tetris(preset=guideline,kicks=srs+)",
    "?game=tetris(kicks=srs+,+preset=placements)",
  ]) {
    await follow(page, ending);
    assert.match((await keptReplay(page, "tetris")).spec, /kicks=srs\+/);
    assert.equal(page.url(), ADDRESS);
  }
  for (const [ending, cause] of [
    ["#game=2048&seed=7", /"seed" is outside/],
    ["#game=2048&game=tetris", /more than one game/],
    ["#2048(seed=7)", /names no game/],
    ["#game=samegame&board=[[1,1],[2", /not a list of rows/],
    ["#game=samegame&board=null", /not a list of rows/],
    ["#game=samegame(rows=", /Check that all of it was copied/],
  ]) {
    await follow(page, ending);
    await message(page, cause);
    assert.equal(page.url(), ADDRESS + ending);
  }
});

test("a download that failed can be tried again", async (t) => {
  const page = await browser.newPage();
  t.after(() => page.close());
  let broken = /rules_bg/;
  await page
    .context()
    .route("**", (route) =>
      broken?.test(route.request().url()) ? route.abort() : route.continue(),
    );
  await page.goto(`${ADDRESS}#game=2048(seed=7)`);
  await alert(page, "Check your connection");
  broken = /notation_bg/;
  await click(page, "Try again");
  await cell(page, 0).waitFor();
  await assertShows(page, make("2048(seed=7)"));

  await click(page, "More");
  await paste(page, "2 2 0 0\n0 0 0 0\n0 0 0 0\n0 0 0 0");
  await alert(page, "Check your connection");
  broken = /worker/;
  await click(page, "Find the best move");
  await message(page, "Check your connection");
  for (broken of [/bots_bg/, /network/]) {
    await Promise.all([page.context().waitForEvent("requestfailed"), click(page, "Hint")]);
    await message(page, "Check your connection");
  }
  broken = undefined;
  await click(page, "Hint");
  await message(page, "Best move");
});
