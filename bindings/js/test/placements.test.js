import assert from "node:assert/strict";
import { test } from "node:test";
import { FEATURE_NAMES, loadReplay, make, makeReplay } from "gridrules";
import { makeBatch } from "gridrules/batch";
import "./support.js";

const O = 6;

/** A board whose lowest rows are full but for so many columns on the left. */
const well = (rows, depth, width) =>
  Array.from({ length: rows }, (_, row) =>
    Array.from({ length: 10 }, (_, col) => Number(row >= rows - depth && col >= width)),
  );

/** Those of an O that clears the board's two rows. */
const clearingFeatures = (rows) => [0.5, 2 * 4, 2 * rows, 10, 0, 0, 0, 0];

for (const [preset, rows] of Object.entries({
  basic: 20,
  research: 20,
  guideline: 40,
  placements: 40,
})) {
  test(`each placement and its actions lock its cells in ${preset}`, () => {
    const game = make("tetris", { preset, seed: 3 });
    assert(game.placements().length >= 9);
    assert.deepEqual(game.position().placements(), game.placements());
    for (const placement of game.placements()) {
      const [stepped, placed] = [game.clone(), game.clone()];
      for (const action of placement.actions) assert(stepped.step(action).legal);
      placed.place(placement);
      const cells = placement.cells.map(([row, col]) => row * 10 + col);
      assert.deepEqual([stepped.lastStep.locked, placed.lastStep.locked], [cells, cells]);
    }
  });

  test(`an O that fills a well clears it in ${preset}`, () => {
    const deal = { preset, queue: "OI", board: well(rows, 2, 2) };
    const game = make("tetris", deal);
    const placement = game.placements().find(({ rowsCleared }) => rowsCleared === 2);
    assert.deepEqual([placement.piece, placement.features], [O, clearingFeatures(rows)]);
    assert.equal(placement.features[FEATURE_NAMES.indexOf("erodedCells")], 8);
    assert.deepEqual(game.place(placement), { reward: game.score, legal: true, isOver: false });
    assert(game.cells.every((cell) => cell === 0));

    const replay = makeReplay("tetris", deal);
    replay.play({ type: "place", ...placement });
    assert.equal(loadReplay(replay.save()).game().save(), game.save());

    const before = game.save();
    assert.throws(() => game.place(placement), { kind: "action" });
    assert.equal(game.save(), before);
  });
}

test("a placement of basic can reach above the board", () => {
  const game = make("tetris", { queue: "I", board: well(20, 17, 1) });
  const placement = game.placements().find(({ cells }) => cells[0][0] < 0);
  const stepped = game.clone();
  for (const action of placement.actions) stepped.step(action);
  game.place(placement);
  assert.deepEqual([game.board, game.isOver], [stepped.board, stepped.isOver]);
});

test("guideline and placements convert to each other", () => {
  const keyed = make("tetris", { preset: "guideline", seed: 3 });
  keyed.place(keyed.placements()[0]);
  const placed = keyed.toPreset("placements");
  assert.deepEqual([placed.numActions, placed.board], [2 * 4 * 24 * 10, keyed.board]);
  assert(placed.toPreset("guideline").position().equals(keyed.position()));
  assert.throws(() => keyed.toPreset("basic"), { kind: "bad_option", option: "preset" });
});

test("a batch's children have rows and features", () => {
  const deal = { preset: "research", queue: "O", board: well(20, 2, 2) };
  const { rowsCleared, features } = makeBatch("tetris", 1, deal).children();
  assert.deepEqual([...rowsCleared], [2, 0, 0, 0, 0, 0, 0, 0, 0]);
  assert.deepEqual([...features.subarray(0, 8)], clearingFeatures(20));
});
