// Each game is played as a person would, beside the same game in Node.

import assert from "node:assert/strict";
import { test } from "node:test";
import { make, makeSession } from "gridrules";
import initBots, { makeBot } from "gridrules/bots";
import {
  ARROWS,
  assertShows,
  cell,
  click,
  DESKTOP,
  figure,
  keptReplay,
  labels,
  message,
  PHONE,
  reload,
  swipe,
  visit,
} from "./support.js";

const banner = (page, text) => page.locator("#banner-text").filter({ hasText: text }).waitFor();
const stepsOf = (replay) => [...replay].flatMap(({ action }) => action ?? []);

test("2048 by keys, to its end, with undo, and again after a reload", async (t) => {
  const spec = "2048(rows=3,cols=3,seed=7)";
  const [page, game] = [await visit(t, { game: spec }), make(spec)];
  let before;
  while (!game.isOver) {
    const [action] = game.legalActions();
    before = game.clone();
    game.step(action);
    await page.keyboard.press(ARROWS[action]);
  }
  await assertShows(page, game);
  await banner(page, "Game over");
  await page.reload();
  await banner(page, "Game over");
  await page.keyboard.press("u");
  await assertShows(page, before);
  await click(page, "New game");
  assert.deepEqual([await figure(page, "Score"), await figure(page, "Best")], [0, game.score]);
});

test("2048 by swipes", async (t) => {
  const [page, game] = [await visit(t, { game: "2048(seed=7)" }, PHONE), make("2048(seed=7)")];
  for (const [action, [across, down]] of [
    [-80, 0],
    [0, -80],
    [80, 0],
    [0, 80],
  ].entries()) {
    await swipe(page, across, down);
    game.step(action);
    await assertShows(page, game);
  }
});

test("tiles slide, unless the system asks for less motion", async (t) => {
  for (const reducedMotion of ["no-preference", "reduce"]) {
    const page = await visit(
      t,
      { game: "2048", board: "[[0,1],[1,1]]" },
      { ...DESKTOP, reducedMotion },
    );
    const running = await page.evaluate(() => {
      dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft" }));
      return document.getAnimations().length;
    });
    assert.equal(running > 0, reducedMotion === "no-preference");
  }
});

for (const [spec, device] of [
  ["samegame(rows=6,cols=6,seed=7)", DESKTOP],
  ["samegame(preset=standard,rows=6,cols=6,colors=3,seed=7)", PHONE],
  ["crossclear(rows=5,cols=6,colors=3,seed=7)", PHONE],
]) {
  test(`${spec} by ${device.hasTouch ? "touch" : "mouse"}, to its end`, async (t) => {
    const [page, game] = [await visit(t, { game: spec }, device), make(spec)];
    if (game.name === "crossclear") await click(page, "Play");
    while (!game.isOver) {
      const [action] = game.legalActions();
      if (device.hasTouch) {
        await cell(page, action).tap();
      } else {
        await cell(page, action).hover();
        assert.equal(await page.locator(".lit").count(), game.wouldRemove(action).length);
        await cell(page, action).click();
      }
      game.step(action);
    }
    await assertShows(page, game);
    await banner(page, game.isWon ? "You win!" : "Game over");
  });
}

test("Cross Clear by keys: its clock runs, and a win leads to the next level", async (t) => {
  const page = await visit(t, { game: "crossclear", board: "[[1,0,1]]" });
  await page.keyboard.press("ArrowUp");
  await page.locator("dd", { hasText: "189" }).waitFor();
  await page.keyboard.press("Space");
  await click(page, "Next level");
  assert.equal(await figure(page, "Level"), 2);
});

test("a lost level of Cross Clear is tried again", async (t) => {
  // One click leaves two tiles that do not match.
  const page = await visit(t, { game: "crossclear(level=7)", board: "[[1,0,1,2,3]]" });
  await click(page, "Play");
  await cell(page, 1).click();
  await banner(page, "Game over");
  await click(page, "Try again");
  assert.deepEqual([await figure(page, "Level"), await figure(page, "Score")], [7, 0]);
  const game = (await keptReplay(page, "crossclear")).game();
  assert.deepEqual([game.values().level, game.episode], [7, 1n]);
});

test("SameGame's Best is the score after the end's penalty", async (t) => {
  for (const isNegative of [false, true]) {
    const { spec, actions, score } = penalisedGame(isNegative);
    const page = await visit(t, { game: spec });
    for (const action of actions) {
      assert.equal(await figure(page, "Best"), 0);
      await keptReplay(page, "samegame");
      await cell(page, action).click();
    }
    await click(page, "New game");
    await reload(page);
    assert.equal(await figure(page, "Best"), score);
  }
});

/** A short game whose last move costs points. */
function penalisedGame(isNegative) {
  for (let seed = 0; ; seed++) {
    const spec = `samegame(preset=standard,rows=4,cols=5,colors=3,seed=${seed})`;
    const [game, actions] = [make(spec), []];
    let reward = 0;
    while (!game.isOver) {
      actions.push(game.legalActions()[0]);
      reward = game.step(actions.at(-1)).reward;
    }
    const { score } = game;
    if (reward < 0 && (isNegative ? score < 0 : score > 0)) return { spec, actions, score };
  }
}

for (const preset of ["basic", "guideline", "research", "placements"]) {
  test(`Tetris ${preset} by keys, to its end`, async (t) => {
    const page = await visit(t, { game: `tetris(preset=${preset},seed=7)` });
    await page.keyboard.press("ArrowUp");
    assert.equal(await page.locator(".ghost").count(), 4);
    for (let key = 0; key < 8; key++) await page.keyboard.press("ArrowLeft");
    await page.keyboard.press("Space");
    const leftWall = (await labels(page)).slice(-40).filter((_, index) => index % 10 === 0);
    assert.notEqual(leftWall.join(""), "");
    await click(page, "Undo");
    assert.equal((await keptReplay(page, "tetris")).game().moves, 0);
    for (let key = 0; key < 70; key++) await page.keyboard.press("Space");
    await banner(page, "Game over");
  });
}

test("modern Tetris has gravity, previews, hold and key repeat", async (t) => {
  const page = await visit(t, { game: "tetris(preset=guideline,queue=OTIJLSZ)" });
  const pieces = (tray) =>
    page.locator(`.${tray} .shape`).evaluateAll((all) => all.map((one) => one.ariaLabel).join(""));
  assert.equal(await pieces("next"), "TIJLS");
  await page.keyboard.down("ArrowLeft");
  await cell(page, 210).locator(".ghost").waitFor();
  await page.keyboard.up("ArrowLeft");
  await cell(page, 40).getByText("O").waitFor();
  await page.keyboard.press("c");
  assert.deepEqual([await pieces("hold"), await pieces("next")], ["O", "IJLSZ"]);
});

test("Tetris by the pad and by gestures", async (t) => {
  const page = await visit(t, { game: "tetris(preset=guideline,queue=TI)" }, PHONE);
  await click(page, "Play");
  for (const name of ["Hold", "Turn", "Drop"])
    await page.getByRole("button", { name, exact: true }).tap();
  await cell(page, 50).tap();
  await swipe(page, 0, 120);
  assert.deepEqual(stepsOf(await keptReplay(page, "tetris")), [6, 5, 3, 5, 3]);
});

test("a full row flashes", async (t) => {
  const page = await visit(t, {
    game: "tetris(preset=guideline,queue=I)",
    board: "[[9,9,9,0,0,0,0,9,9,9]]",
  });
  await click(page, "Play");
  const flashes = await page.evaluate(() => {
    dispatchEvent(new KeyboardEvent("keydown", { key: " " }));
    return document.querySelectorAll(".flash").length;
  });
  assert.deepEqual([flashes, await figure(page, "Rows")], [1, 1]);
});

for (const spec of [
  "2048",
  "samegame",
  "crossclear",
  "tetris",
  "tetris(preset=guideline)",
  "tetris(preset=placements)",
  "tetris(preset=research,rows=10)",
]) {
  test(`a hint, and then the bot, in ${spec}`, async (t) => {
    const page = await visit(t, { game: spec });
    const fetched = (pattern) => page.requests.some((url) => pattern.test(url));
    assert(!fetched(/bots|weights/));
    await click(page, "Hint");
    await message(page, "Best move");
    assert.equal(page.workers().length, 1);
    assert.equal(fetched(/weights/), spec === "2048");
    await page.locator(".hinted, #arrow:not(:empty)").first().waitFor();
    await click(page, "Let the bot play");
    await page.waitForFunction(() => document.querySelector("dd").textContent !== "0");
    await page.keyboard.press("b");
    const { moves } = (await keptReplay(page, make(spec).name)).game();
    await page.waitForTimeout(500);
    assert.equal((await keptReplay(page, make(spec).name)).game().moves, moves);
    assert.equal(await figure(page, "Best"), 0);
  });
}

test("a held key repeats on after another is tapped", async (t) => {
  const page = await visit(t, { game: "tetris(preset=guideline,queue=O)" });
  await page.keyboard.down("ArrowLeft");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowDown");
  await cell(page, 210).locator(".ghost").waitFor();
});

test("a given queue makes no record", async (t) => {
  const page = await visit(t, { game: "tetris(preset=guideline,queue=IIII)" });
  for (const key of ["ArrowLeft", "Space"]) await page.keyboard.press(key);
  assert((await figure(page, "Score")) > 0);
  assert.equal(await figure(page, "Best"), 0);
});

test("a hint is the library's, holds the clock, and stays until it has been followed", async (t) => {
  const spec = "tetris(preset=guideline,queue=STI)";
  const [page, session] = [await visit(t, { game: spec }), makeSession(spec)];
  await initBots();
  session.suggest(makeBot("hint").nextMove(session.game()));
  const keys = {
    left: "ArrowLeft",
    right: "ArrowRight",
    turn: "x",
    "turn back": "z",
    down: "ArrowDown",
    drop: "Space",
    hold: "c",
  };
  await page.keyboard.press("h");
  while (session.hint) {
    await message(page, `Best move: ${session.hint.words}.`);
    assert.equal(await page.locator(".hinted").count(), 4);
    assert([...(await keptReplay(page, "tetris"))].every(({ type }) => type === "step"));
    const [label] = session.hint.words.split(/, | x/);
    session.press([...session.controls()].find(([, own]) => own === label)[0]);
    await page.keyboard.press(keys[label]);
  }
  assert.deepEqual((await keptReplay(page, "tetris")).game().board, session.game().board);
  assert.deepEqual(
    [await page.locator(".hinted").count(), await page.locator("#message").textContent()],
    [0, ""],
  );
});

test("pause stops a held key and the bot", async (t) => {
  const page = await visit(t, { game: "tetris(preset=guideline,seed=3)" });
  await page.keyboard.down("ArrowLeft");
  await page.keyboard.press("p");
  await page.waitForTimeout(400);
  assert(await page.locator("#banner").isVisible());
  await page.keyboard.press("b");
  await page.keyboard.press("p");
  await banner(page, "Paused");
  assert.equal(await page.locator("#bot").getAttribute("aria-pressed"), "false");
});
