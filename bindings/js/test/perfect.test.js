import assert from "node:assert/strict";
import { test } from "node:test";
import init, { load, make } from "gridrules";
import initBots, { perfectClearChance, perfectClears, whyNoClear } from "gridrules/bots";

await Promise.all([init(), initBots()]);

/** Modern Tetris, with so many rows that lack their last cells. */
function gap(rows, width, options = {}) {
  const row = (index) =>
    Array.from({ length: 10 }, (_, col) => (index >= 40 - rows && col < 10 - width ? 9 : 0));
  const board = Array.from({ length: 40 }, (_, index) => row(index));
  return make("tetris", { preset: "guideline", board, ...options });
}

test("a solution empties the board, as placements and as actions", () => {
  for (const preset of ["guideline", "placements"]) {
    const game = gap(2, 4, { preset, queue: "OSO" });
    const before = game.save();
    const [{ placements, board }, ...others] = perfectClears(game, { knownPieces: 3 });
    assert.deepEqual([others, game.save(), board.length], [[], before, 2]);
    assert.deepEqual(board[0].slice(6), [7, 7, 7, 7]);
    const stepped = load(before);
    for (const placement of placements) {
      game.place(placement);
      for (const action of placement.actions) stepped.step(action);
    }
    assert(![...game.cells, ...stepped.cells].some(Boolean));
  }
});

test("the options bound the search", () => {
  const count = (game, options) => perfectClears(game, { limit: Infinity, ...options }).length;
  // The S waits in hold, and the O goes left or right of the two Is.
  const game = gap(2, 6, { queue: "SOII" });
  assert.equal(count(game, { knownPieces: 4 }), 2);
  assert.equal(count(game, { knownPieces: 4, limit: 1 }), 1);
  assert.equal(count(game, { knownPieces: 4, hold: false }), 0);
  assert.equal(count(game, { knownPieces: 3 }), 0);
  assert.equal(count(game, { rows: 1 }), 0);
  assert.match(whyNoClear(gap(2, 4), 1), /2 pieces/);
  assert.equal(whyNoClear(gap(2, 4), 2), undefined);
});

test("only an I fills a well, and hold reaches the second piece", () => {
  const { solved, total, failures } = perfectClearChance(gap(4, 1), "*p2");
  assert.deepEqual([solved, total, failures.length], [12, 42, 30]);
  assert(failures.every((queue) => /^[LJTZSO]{2}$/.test(queue)));
  assert.equal(perfectClearChance(gap(4, 1), "*p2", { hold: false }).solved, 6);
});

test("keepGoing sees the progress and stops the work, also by throwing", () => {
  const [game, shares] = [gap(4, 6), []];
  const keepGoing = (share) => shares.push(share) > 0 && share === 0;
  assert.throws(() => perfectClearChance(game, "*p7", { keepGoing }), { kind: "interrupted" });
  assert(shares.at(-1) > 0 && shares.at(-1) < 1);
  const own = new Error("mine");
  const throwing = () => {
    throw own;
  };
  const search = () =>
    perfectClears(gap(0, 0, { queue: "ILJTZSOILJT" }), { limit: Infinity, keepGoing: throwing });
  assert.throws(search, (error) => error === own);
  assert.equal(perfectClearChance(gap(4, 1), "I").solved, 1);
});

test("bad input is refused", () => {
  const game = gap(4, 1);
  for (const options of [{ rows: "4" }, { hold: 1 }, { keepGoing: true }, { threads: 2 }, null])
    assert.throws(() => perfectClears(game, options), TypeError);
  assert.throws(() => perfectClears(game, { limit: -1 }), RangeError);
  assert.throws(() => perfectClears(game, { rows: 13 }), /rows/);
  assert.throws(() => perfectClears(make("2048")), /guideline/);
  assert.throws(() => perfectClearChance(game, ["I"]), TypeError);
  assert.throws(() => perfectClearChance(game, "[SZ"), /pattern/);
});
