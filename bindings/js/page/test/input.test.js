// Fingers, keys and double clicks.

import assert from "node:assert/strict";
import { test } from "node:test";
import { make } from "gridrules";
import {
  assertShows,
  click,
  DESKTOP,
  figure,
  keptReplay,
  message,
  PHONE,
  reload,
  swipe,
  visit,
} from "./support.js";

const MODERN = { game: "tetris(preset=guideline,queue=TIO)" };
const steps = async (page) => {
  const replay = await keptReplay(page, "tetris");
  const game = replay.game();
  return [...replay].flatMap(({ type, action }) =>
    type === "step" ? game.actionName(action) : [],
  );
};

async function stopClock(page) {
  await page.clock.install({ time: 0 });
  await reload(page);
  await page.clock.pauseAt(3_600_000);
}

/** A finger that goes down in the middle of the board, and through points that count cells from there. */
async function trace(page, ...points) {
  const { x, y, width, height } = await page.locator("#cells").boundingBox();
  const cell = (await page.locator("#cells .cell").first().boundingBox()).width;
  const screen = await page.context().newCDPSession(page);
  const touch = (type, ...at) => {
    const touchPoints = at.map(([across, down]) => ({
      x: x + width / 2 + across * cell,
      y: y + height / 2 + down * cell,
    }));
    return screen.send("Input.dispatchTouchEvent", { type, touchPoints });
  };
  await touch("touchStart", [0, 0]);
  for (const point of points) await touch("touchMove", point);
  await touch("touchEnd");
}

for (const [what, points, expected] of [
  ["a quick drag moves by as many columns", [[-3.2, 0.3]], "left left left"],
  [
    "a drag comes back with the finger",
    [
      [2.2, 0],
      [-0.1, 0],
    ],
    "right right left left",
  ],
  [
    "a drag that sags drops nothing",
    [
      [1.1, 0.9],
      [2.1, 1.8],
      [3.1, 2.7],
    ],
    "right right right",
  ],
  ["a short swipe down lowers the piece", [[0, 1.2]], "soft drop"],
  ["a short swipe sideways moves it", [[0.9, 0]], "right"],
  [
    "a long swipe down drops one piece",
    [
      [0, 4],
      [0, 8],
    ],
    "drop",
  ],
  ["a swipe up holds", [[0, -1.5]], "hold"],
  ["a shaky tap turns", [[0.2, 0.2]], "rotate clockwise"],
]) {
  test(what, async (t) => {
    const page = await visit(t, MODERN, PHONE);
    await click(page, "Play");
    await trace(page, ...points);
    assert.equal((await steps(page)).join(" "), expected);
  });
}

test("a short swipe slides the tiles of 2048", async (t) => {
  const page = await visit(t, { game: "2048", board: "[[1,1],[0,0]]" }, PHONE);
  await swipe(page, -18, 0);
  assert.equal(await figure(page, "Score"), 4);
});

test("a tap just after a swipe counts", async (t) => {
  const [page, game] = [await visit(t, { game: "2048(seed=7)" }, PHONE), make("2048(seed=7)")];
  const { x, y } = await page.locator("#undo").boundingBox();
  const screen = await page.context().newCDPSession(page);
  // With times of their own, so that the swipe is a quick one on a slow machine too.
  const start = Date.now() / 1000;
  const touch = (type, ms, ...touchPoints) =>
    screen.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp: start + ms / 1000 });
  await touch("touchStart", 0, { x: 300, y: 300 });
  for (const step of [1, 2, 3, 4])
    await touch("touchMove", 8 * step, { x: 300 - 60 * step, y: 300 });
  await Promise.all([
    touch("touchEnd", 36),
    touch("touchStart", 90, { x: x + 20, y: y + 20 }),
    touch("touchEnd", 120),
  ]);
  await page.locator("#redo:enabled").waitFor();
  await assertShows(page, game);
});

test("a button of the pad acts once for a finger, a mouse and a key", async (t) => {
  const page = await visit(t, MODERN, PHONE);
  const left = page.getByRole("button", { name: "Left", exact: true });
  await stopClock(page);
  await left.tap();
  await left.click();
  await left.press("Enter");
  assert.deepEqual(await steps(page), ["left", "left", "left"]);
});

test("keys go by their place", async (t) => {
  const page = await visit(t, MODERN);
  const screen = await page.context().newCDPSession(page);
  const press = async (code, key) => {
    for (const type of ["keyDown", "keyUp"])
      await screen.send("Input.dispatchKeyEvent", { type, code, key });
  };
  await press("KeyX", "ч");
  await press("KeyZ", "y");
  await press("KeyY", "z");
  await press("KeyC", "с");
  assert.deepEqual(await steps(page), ["rotate clockwise", "rotate anticlockwise", "hold"]);
  await press("KeyP", "з");
  assert.equal(await page.locator("#pause").getAttribute("aria-pressed"), "true");
});

test("the variant list keeps the arrows only from one who came to it by keys", async (t) => {
  const page = await visit(t, { game: "2048(seed=7)" });
  const chosen = () => page.locator("#variant :checked").textContent();
  const play = async () => {
    for (const key of ["ArrowDown", "ArrowUp", "ArrowUp"]) await page.keyboard.press(key);
    assert((await figure(page, "Moves")) > 0);
  };
  await page.locator("#variant").click();
  await page.keyboard.press("Escape");
  await play();
  assert.equal(await chosen(), "4 × 4");

  await page.mouse.move(0, 0);
  await page.locator("#variant").selectOption({ label: "3 × 3" });
  await play();
  assert.equal(await chosen(), "3 × 3");

  await page.locator("#new").press("Shift+Tab");
  for (const key of ["ArrowDown", "ArrowDown"]) await page.keyboard.press(key);
  assert.equal(await chosen(), "8 × 8");
});

test("Space plays after a dialog that was opened with the mouse", async (t) => {
  const page = await visit(t, { game: "tetris(preset=placements)" });
  await click(page, "More");
  await click(page, "Close");
  await page.keyboard.press("Space");
  assert.equal((await keptReplay(page, "tetris")).game().moves, 1);
});

for (const device of [DESKTOP, PHONE]) {
  const twice = async (page, target, between) => {
    await target.scrollIntoViewIfNeeded();
    const { x, y, height } = await target.boundingBox();
    const at = { x: x + 10, y: y + height / 2 };
    const screen = await page.context().newCDPSession(page);
    const start = Date.now() / 1000;
    for (const clickCount of [1, 2]) {
      const timestamp = start + clickCount / 5;
      const finger = (type, ...touchPoints) =>
        screen.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp });
      const mouse = (type) =>
        screen.send("Input.dispatchMouseEvent", {
          type,
          ...at,
          button: "left",
          clickCount,
          timestamp,
        });
      await (device.hasTouch ? finger("touchStart", at) : mouse("mousePressed"));
      await (device.hasTouch ? finger("touchEnd") : mouse("mouseReleased"));
      if (clickCount === 1) await between();
    }
  };
  const double = device.hasTouch ? "a double tap" : "a double click";

  test(`${double} on Find the best move plays nothing`, async (t) => {
    const page = await visit(t, { game: "samegame" }, device);
    await click(page, "More");
    await page.getByLabel("Paste a board").fill("1 1 1 1\n1 1 1 1\n1 1 1 1\n1 1 1 2");
    await twice(page, page.locator("#read"), () => message(page, "Best move"));
    assert.equal(await figure(page, "Moves"), 0);
  });

  test(`${double} on Play does not turn the piece`, async (t) => {
    const page = await visit(t, MODERN, device);
    const play = page.locator("#banner-action");
    await twice(page, play, () => play.waitFor({ state: "hidden" }));
    assert.deepEqual(await steps(page), []);
  });
}

test("the repeat's delay and interval are the player's, and are remembered", async (t) => {
  const page = await visit(t, MODERN);
  await click(page, "More");
  await page.getByLabel("Delay").fill("400");
  await page.getByLabel("Interval").fill("100");
  await stopClock(page);
  await click(page, "New game");
  await page.keyboard.down("ArrowLeft");
  await page.clock.runFor(350);
  assert.equal((await steps(page)).length, 1);
  await page.clock.runFor(200);
  assert.equal((await steps(page)).length, 3);
});

test("a stored repeat that makes no sense gives way", async (t) => {
  const page = await visit(t, MODERN);
  await page.evaluate(() => {
    localStorage.setItem("gridrules.repeat.delay", "soon");
    localStorage.setItem("gridrules.repeat.interval", "-5");
  });
  await reload(page);
  assert.deepEqual(await page.locator("#repeat span").allTextContents(), ["170 ms", "1 ms"]);
});
