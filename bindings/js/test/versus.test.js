import assert from "node:assert/strict";
import { test } from "node:test";
import { loadReplay, make, openSession } from "gridrules";
import init, { loadVersus, makeBot, makeVersus } from "gridrules/bots";
import { filesIn, inputOf, textOf } from "./support.js";

await init();

const cellsOf = (versus) => versus.games().map((game) => [...game.cells]);
const lowest = (game) => game.placements().at(-1);

for (const name of filesIn("vectors", /match.*\.json$/)) {
  test(`the worked match ${name}, its save and its replays`, () => {
    const { options, turns, sent, ends, lost } = JSON.parse(textOf(`vectors/${name}`));
    const versus = makeVersus("versus", options);
    const played = turns.map((turn) => versus.play(turn.map((place) => inputOf({ place }))));
    assert.deepEqual(played, sent);
    for (const one of [versus, loadVersus(versus.save())]) {
      assert.deepEqual(cellsOf(one), ends);
      assert.deepEqual([one.isOver, one.turns], [true, turns.length]);
      assert.equal(one.winner, lost[0] === lost[1] ? undefined : lost.indexOf(false));
    }
    const replays = [0, 1].map((player) => loadReplay(versus.replay(player).save()));
    assert.deepEqual(
      replays.map((replay) => [...replay.game().cells]),
      ends,
    );
    assert(replays.flatMap((replay) => [...replay]).some(({ type }) => type === "rise"));
  });
}

test("a rise spawns the piece again, and garbage leaves it where it is", () => {
  for (const [type, isAtSpawn] of [
    ["rise", true],
    ["garbage", false],
  ]) {
    const session = openSession(make("tetris(preset=guideline,seed=7)"));
    const spawn = session.game().values().pieceCells;
    session.press("left");
    session.play({ type, rows: 2, hole: 1 });
    const game = session.game();
    assert.deepEqual(game.board.at(-2), [9, 0, 9, 9, 9, 9, 9, 9, 9, 9]);
    assert.equal(String(game.values().pieceCells) === String(spawn), isAtSpawn);
  }
});

test("only the league's rules have a chain", () => {
  assert.equal(make("tetris(preset=guideline)", { rules: "league", chain: 5 }).values().chain, 5);
  assert.equal(make("tetris(preset=guideline)").values().chain, undefined);
});

for (const rules of ["guideline", "league"]) {
  test(`a session that takes its garbage keeps in step with a match of ${rules}`, () => {
    // The bot opens with four rows, which the person leaves standing.
    const board = [
      ...Array(4).fill([9, 9, 9, 9, 9, 9, 9, 9, 9, 0]),
      [0, 9, 9, 9, 9, 9, 9, 9, 9, 9],
    ];
    const versus = makeVersus(`versus(rules=${rules})`, { seed: 7n, queue: "I", board });
    const [session, bot] = [openSession(versus.replay(0)), makeBot("attacker(width=3)")];
    let [waited, risen] = [0, 0];
    while (!versus.isOver) {
      while (!session.advanceMove(10_000));
      const [garbage] = versus.playOrLose([session.lastPlacement, bot.placementIn(versus, 1)]);
      for (const input of garbage) session.play(input);
      assert.deepEqual(session.game().board, versus.games()[0].board);
      waited += versus.waiting[0].length;
      risen += garbage.length;
    }
    assert(versus.winner === 1 && waited > 0 && risen > 0);
  });
}

test("a player with no legal placement loses, and the turns run out in a draw", () => {
  const [versus, short] = [makeVersus(), makeVersus("versus", { maxTurns: 1 })];
  const place = lowest(versus.games()[0]);
  versus.playOrLose([place, undefined]);
  short.play([place, place]);
  assert.deepEqual([versus.winner, short.isOver, short.winner], [0, true, undefined]);
});

test("bad input is refused, and changes nothing", () => {
  const [versus, bot] = [makeVersus(), makeBot("stacker")];
  const [before, place] = [versus.save(), lowest(versus.games()[0])];
  const floating = { ...place, cells: place.cells.map(([row, col]) => [row - 5, col]) };
  for (const [call, expected] of [
    [() => makeVersus("tetris"), { kind: "spec", message: /named versus/ }],
    [() => makeVersus("versus", { rules: "chess" }), { option: "rules" }],
    [() => loadVersus(make("2048").save()), { kind: "save" }],
    [() => versus.play([place, floating]), { kind: "action" }],
    [() => versus.play([place]), RangeError],
    [() => versus.playOrLose([place, null]), TypeError],
    [() => versus.replay(2), RangeError],
    [() => bot.placementIn(versus, 2), RangeError],
    [() => bot.placementIn(make("tetris"), 0), TypeError],
  ])
    assert.throws(call, expected);
  assert.equal(versus.save(), before);
});
