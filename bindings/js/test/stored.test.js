// The worked games, and what releases stored. See vectors/README.md and fixtures/README.md.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Game, load, loadReplay, make, makeReplay, open, Replay } from "gridrules";
import { loadBatch } from "gridrules/batch";
import { checksum, filesIn, inputOf, textOf, workedGames } from "./support.js";

function assertPlaysOn(game, record, from) {
  for (let at = from; at < record.inputs.length; at++) {
    game.play(inputOf(record.inputs[at]));
    assert.deepEqual([game.score, checksum(game)], [record.scores[at], record.checksums[at]]);
  }
  assert.deepEqual(
    [game.board, game.moves, game.isOver],
    [record.end, record.moves, record.is_over],
  );
}

/** A fixture is named after a worked game, of which it holds the first half. */
function originOf(file) {
  const [name, line] = file.split(".");
  const record = workedGames(name)[line - 1];
  return [record, Math.floor(record.inputs.length / 2)];
}

for (const file of filesIn("vectors", /\.jsonl$/)) {
  test(`the worked games of ${file}`, () => {
    for (const record of workedGames(file.replace(".jsonl", ""))) {
      const game = make(record.game, record.options);
      assert.deepEqual(game.board, record.start);
      assertPlaysOn(game, record, 0);
    }
  });
}

for (const file of filesIn("fixtures/v1/saves", /\.\d+\.json$/)) {
  test(`the save ${file} is written alike, and plays on`, () => {
    const [stored, [record, half]] = [textOf(`fixtures/v1/saves/${file}`), originOf(file)];
    const game = make(record.game, record.options);
    for (const given of record.inputs.slice(0, half)) game.play(inputOf(given));
    // The first release did not count attack.
    assert.equal(game.save().replace(/,"attack":\d+/g, ""), stored.trim());
    assertPlaysOn(load(stored), record, half);
  });
}

for (const file of filesIn("fixtures/v1/replays", /\.\d+\.json$/)) {
  test(`the replay ${file} is written alike, and plays on`, () => {
    const [stored, [record, half]] = [textOf(`fixtures/v1/replays/${file}`), originOf(file)];
    const replay = makeReplay(record.game, record.options);
    for (const given of record.inputs.slice(0, half)) replay.play(inputOf(given));
    assert.equal(replay.save(), stored.trim());
    assert.deepEqual(loadReplay(stored).upTo(0).game().board, record.start);
    assertPlaysOn(loadReplay(stored).game(), record, half);
  });
}

for (const file of filesIn("fixtures/v1/modern", /\.\d+\.json$/)) {
  test(`the save and replay in ${file} play on`, () => {
    const [save, replay] = textOf(`fixtures/v1/modern/${file}`).split("\n");
    for (const game of [load(save), loadReplay(replay).game()])
      assertPlaysOn(game, ...originOf(file));
  });
}

for (const file of filesIn("fixtures/v1/batches", /\.\d+\.jsonl$/)) {
  test(`the batch ${file} steps on`, () => {
    const [batch, [record, half]] = [
      loadBatch(textOf(`fixtures/v1/batches/${file}`)),
      originOf(file),
    ];
    for (let at = half; at < record.inputs.length && !batch.terminated[0]; at++) {
      const action = record.inputs[at];
      if (typeof action !== "number") continue;
      batch.step([action, action]);
      assert.deepEqual(
        [batch.scores()[0], checksum(batch.game(1))],
        [record.scores[at], record.checksums[at]],
      );
    }
    assert.equal(batch.game(0).moves, record.moves);
  });
}

test("open tells a save from a replay by its format alone", () => {
  for (const [folder, Class] of Object.entries({ saves: Game, replays: Replay })) {
    for (const file of filesIn(`fixtures/v1/${folder}`, /\.\d+\.json$/))
      assert(open(textOf(`fixtures/v1/${folder}/${file}`)) instanceof Class, file);
  }
  const { format, ...rest } = JSON.parse(makeReplay("2048").save());
  assert(open(`\ufeff${JSON.stringify({ ...rest, format }, null, 2)}`) instanceof Replay);
});

test("a replay lists every kind of input", () => {
  const replay = loadReplay(textOf("fixtures/v1/replays/every-input.json"));
  assert.deepEqual(replay.givenBoard, [[5, 0, 5, 2, 0, 2]]);
  assert.deepEqual([...replay].slice(2, 6), [
    { type: "advance", ms: 1500 },
    { type: "step", action: 4 },
    { type: "reseed", seed: 2n ** 64n - 1n, episode: 8n },
    { type: "nextLevel" },
  ]);
  assert.equal(replay.game().values().timeLeftMs, 179_750);
});
