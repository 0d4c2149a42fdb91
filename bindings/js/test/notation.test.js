import assert from "node:assert/strict";
import { test } from "node:test";
import { make } from "gridrules";
import { fumen, readBoard, readGame } from "gridrules/notation";
import "./support.js";

const PAGES = "v115@vhDxOJTtB1wBAAA";

test("a text gives its pieces, unless the options name others", () => {
  const text = "XXXX..XXXX\nNext: O, T\nHold: I";
  assert.match(readGame(text, "tetris").spec, /preset=guideline.*queue=ot,hold=i/);
  assert.match(readGame(text, "tetris", { queue: "z" }).spec, /queue=z,hold=i/);
});

test("a fumen with several pages needs one chosen", () => {
  assert.throws(() => readGame(PAGES, "tetris"), /4 pages/);
  const floor = [1, 1, 1, 1, 0, 0, 0, 0, 0, 0];
  assert.deepEqual(readGame(PAGES, "tetris", { page: 2 }).board.at(-1), floor);
  assert.deepEqual(readBoard(PAGES, "tetris", { page: 2 }).board.at(-1), floor);
});

test("a fumen can leave pieces out", () => {
  const game = make("tetris", { preset: "guideline", queue: "tio" });
  assert.match(readGame(fumen(game, 2), "tetris").spec, /queue=ti,/);
});
