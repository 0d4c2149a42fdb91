import assert from "node:assert/strict";
import { test } from "node:test";
import { make, makeSession, openSession } from "gridrules";
import initBots, { makeBot } from "gridrules/bots";
import "./support.js";

await initBots();

const SPECS = [
  "2048(rows=3,cols=3)",
  "samegame(rows=5,cols=5)",
  "crossclear(rows=5,cols=6)",
  ...["basic", "research", "guideline", "placements"].map((name) => `tetris(preset=${name})`),
];

for (const spec of SPECS) {
  test(`a hint is played, stored, undone and made again in ${spec}`, () => {
    const [session, game] = [makeSession(spec, { seed: 7 }), make(spec, { seed: 7 })];
    const start = game.save();
    const actions = makeBot("hint").nextMove(session.game(), session.knownPieces);
    session.suggest(actions);
    const { hint } = session;
    assert.deepEqual([hint.actions, session.isRunning], [actions, false]);
    assert.equal(hint.placement !== null, game.name === "tetris");
    const finished = actions.map(
      (action) => (game.step(action), session.play({ type: "step", action })),
    );
    assert.equal(finished.indexOf(true), actions.length - 1);
    assert.deepEqual(
      hint.cells,
      game.name === "tetris" ? game.lastStep.locked : game.lastStep.clearedCells,
    );
    assert.deepEqual([session.hint, session.length], [undefined, actions.length]);

    for (const one of [openSession(session.save()), openSession(session.replay()), session]) {
      assert.deepEqual([one.undo(), one.undo(), one.undos, one.redos], [true, false, 0, 1]);
      assert.deepEqual([one.game().save(), one.isWaiting], [start, game.hasClock]);
      assert(one.redo());
      assert.equal(one.game().save(), game.save());
    }
  });
}

test("a session from a save has no replay, and leaves its source alone", () => {
  const game = make("tetris");
  for (const session of [openSession(game), openSession(game.save())]) {
    assert(session.press("go") && !session.hasReplay);
    assert.throws(() => session.replay(), { kind: "state" });
    assert.equal(session.save(), session.game().save());
  }
  assert.equal(game.moves, 0);
});

test("held controls repeat, except in a pause", () => {
  const session = makeSession("tetris(preset=guideline,queue=O)");
  assert.equal(session.controls().get("back"), "turn back");
  session.setRepeat(100, 20);
  session.holdDown("left");
  session.advance(120);
  session.release("left");
  session.advance(100);
  session.setPaused(true);
  session.holdDown("right");
  session.advance(9000);
  assert.deepEqual([session.game().moves, session.isPaused], [3, true]);
});

test("the cursor and the aim are what go plays", () => {
  const board = makeSession("samegame", { board: [[1, 2, 2]] });
  board.pointAt(0);
  board.press("left");
  assert.deepEqual([board.cursor, board.aimed, board.press("go")], [2, undefined, true]);
  const well = makeSession("tetris(preset=research,queue=O)");
  for (let key = 0; key < 9; key++) well.press("left");
  assert.deepEqual(well.aimed.cells, [
    [18, 0],
    [18, 1],
    [19, 0],
    [19, 1],
  ]);
  well.press("go");
  assert.deepEqual(well.game().lastStep.locked, [180, 181, 190, 191]);
});

test("the revision changes only with what is shown", () => {
  const session = makeSession("crossclear");
  const { revision } = session;
  session.advance(999);
  assert.equal(session.revision, revision);
  session.advance(1);
  assert.notEqual(session.revision, revision);
});

test("advice has words, cells and actions", () => {
  const { moves } = makeBot("hint").advise(make("samegame", { board: [[1, 2, 2]] }));
  const [{ words, cells, actions }] = moves;
  assert.deepEqual([words, cells, actions], ["row 1, column 2", [1, 2], [1]]);
});

test("bad input is refused, and changes nothing", () => {
  const session = makeSession("tetris");
  const before = [session.save(), session.revision];
  for (const [call, error] of [
    [() => session.press("jump"), /no control .jump.: the controls are left/],
    [() => session.holdDown(0), TypeError],
    [() => session.release(null), TypeError],
    [() => session.advance(16.7), RangeError],
    [() => session.setRepeat(0, 5), /delay must be from 1/],
    [() => session.setPaused("no"), TypeError],
    [() => session.pointAt(99), { kind: "action" }],
    [() => session.suggest([0]), { kind: "action" }],
    [() => session.suggest([-1]), RangeError],
    [() => openSession({}), TypeError],
    [() => openSession("{}"), { kind: "save" }],
  ])
    assert.throws(call, error);
  assert.deepEqual([session.save(), session.revision], before);
});
