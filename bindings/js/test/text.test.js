import assert from "node:assert/strict";
import { test } from "node:test";
import { make } from "gridrules";
import { readGame } from "gridrules/notation";
import "./support.js";

test("a game is played in words", () => {
  const game = readGame("A..\nABB", "samegame");
  assert.match(game.rulesText(), /2 rows and 3 columns/);
  assert.match(game.labelled(), /^column \| 1 2 3\nrow 1 {2}\| A \. \.\n/);
  assert.equal(game.parseAction("Not (1, 1) — <move>row 2, column 3</move>"), 5);
  assert.equal(game.whyIllegal(5), undefined);
  assert.equal(game.whyIllegal(1), "The cell at row 1, column 2 is empty.");
  assert.throws(() => game.whyIllegal(6), /out of range/);
  assert.throws(() => game.parseAction("(1, 1) or (2, 3)"), /names both/);
  assert.throws(() => game.parseAction(5), TypeError);
  assert.throws(() => game.parseAction(" ".repeat(2 ** 20 + 1)), RangeError);
});

test("the labelled picture reads back", () => {
  const game = make("tetris(preset=placements)");
  game.step(game.legalActions()[0]);
  assert.equal(
    readGame(game.labelled(), "tetris(preset=placements)").cells.join(),
    game.cells.join(),
  );
});
