import assert from "node:assert/strict";
import { test } from "node:test";
import { Game, load, loadReplay, make, makeReplay, open, options } from "gridrules";
import { loadBatch, makeBatch } from "gridrules/batch";
import { fumen, gameId, readBoard } from "gridrules/notation";
import "./support.js";

for (const [call, cause] of [
  [() => make("chess"), /no game "chess"/],
  [() => make(2048), /a spec must be a string, not 2048/],
  [() => make("2048", { seed: -1n }), /seed must be/],
  [() => make("2048", { seed: 2 ** 60 }), /lost digits/],
  [() => make("2048", { colours: 3 }), /no option "colours"/],
  [() => make("2048", { board: [[1, 1], [1]] }), /row/],
  [() => make("2048", { board: new Array(2 ** 31) }), /at most 64/],
  [() => make("2048").step(4), /0 to 3/],
  [() => make("2048").step(2 ** 32), /an action must be/],
  [() => make("2048").step("1"), /must be a number/],
  [() => make("2048").placements(), /for tetris/],
  [() => make("tetris").advance(16.7), /whole number/],
  [() => make("tetris").play({ type: "jump" }), /not "jump"/],
  [() => load("{"), /save/],
  [() => load(" ".repeat(2 ** 21)), /at most/],
  [() => loadReplay(make("2048").save()), /replay/],
  [() => loadBatch(""), /batch/],
  [() => readBoard("1 2\n3 ?", "2048"), /line 2/],
  [() => makeBatch("2048", 0), /slots/],
  [() => makeBatch("2048", 2).step([0]), /2 slots/],
  [() => makeBatch("2048", 2).step(new Int32Array([0, -1])), /not -1/],
  [() => makeBatch("2048", 2).game(2), /slot/],
  [() => make("tetris").place(3), /a placement must be an object/],
  [() => makeBatch("2048", 2).children({ boards: 1 }), /boards must be a boolean/],
  [() => open('{"format":"gridrules-versus"}'), /this is a match/],
  [() => new Game("2048"), /use make/],
]) {
  test(`${String(call).slice(6)} names its cause`, () => assert.throws(call, cause));
}

for (const [call, kind, option] of [
  [() => make("2048", { halfTurns: true }), "unknown_option", "halfTurns"],
  [() => make("tetris(preset=guideline,max_piece_ms=0)"), "bad_option", "maxPieceMs"],
  [() => makeBatch("2048", 1, { rows: 9 }), "bad_option", "rows"],
  [() => options("chess"), "spec"],
  [() => make("2048", { board: [[1, 1], [1]] }), "board"],
  [() => readBoard("1 2\n3 ?", "2048"), "board"],
  [() => make("2048").step(4), "action"],
  [() => make("2048").toPreset("guideline"), "state"],
  [() => open("2 4 8"), "save"],
  [() => makeBatch("2048", 0), "batch"],
]) {
  test(`${String(call).slice(6)} throws the kind ${kind}`, () =>
    assert.throws(call, (error) => {
      assert.deepEqual([error instanceof Error, error.kind, error.option], [true, kind, option]);
      return true;
    }));
}

test("a freed object says so", () => {
  const game = make("2048");
  game.free();
  game.free();
  assert.throws(() => game.score, /freed/);
  assert.throws(() => makeBatch("2048", 1).setGame(0, game), /freed/);
});

test("no value traps, in any place of any call", () => {
  const odd = [
    undefined,
    null,
    NaN,
    -1,
    0,
    0.5,
    255,
    2 ** 32 - 1,
    2 ** 53,
    1n,
    "",
    "\ud800",
    "2048",
    true,
    {},
    [],
    [[]],
    [[1]],
    Symbol(),
    () => 0,
  ];
  const owners = ["2048", "samegame", "crossclear", "tetris(preset=guideline)"].flatMap((spec) => {
    const position = make(spec).position();
    const after = position.afterstate(position.legalActions()[0]);
    return [make(spec), makeReplay(spec), makeBatch(spec, 1), position, after];
  });
  const methodsOf = (owner) =>
    Object.entries(Object.getOwnPropertyDescriptors(Object.getPrototypeOf(owner)))
      .filter(([name, { value }]) => name !== "constructor" && value)
      .map(([, { value }]) => value.bind(owner));
  const calls = [
    make,
    load,
    makeBatch,
    loadBatch,
    makeReplay,
    loadReplay,
    open,
    options,
    readBoard,
    fumen,
    gameId,
    ...owners.flatMap(methodsOf),
  ];
  let refusals = 0;
  for (const call of calls) {
    for (const [first, second] of odd.flatMap((one) => odd.map((other) => [one, other]))) {
      try {
        call(first, second);
      } catch (error) {
        assert(error instanceof Error && !(error instanceof WebAssembly.RuntimeError), error);
        refusals += 1;
      }
    }
  }
  assert(refusals > 10_000);
  assert.equal(
    make("2048", {
      board: [
        [1, 1],
        [0, 0],
      ],
    }).step(0).reward,
    4,
  );
});
