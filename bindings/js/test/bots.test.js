import assert from "node:assert/strict";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { make } from "gridrules";
import init, { botOptions, loadNetwork, makeBot } from "gridrules/bots";
import { bytesOf } from "./support.js";

const weights = (name) => bytesOf(`fixtures/v1/weights/${name}`);

test("a bot needs its module, and 2048's hint its network", async () => {
  assert.throws(() => makeBot("hint"), /init\(\)/);
  await assert.rejects(init(new Uint8Array(9)));
  await assert.rejects(init("absent.wasm"), /absent.wasm/);
  await init(import.meta.resolve("../wasm/bots_bg.wasm"));
  const [bot, game] = [makeBot("hint"), make("2048")];
  assert.throws(() => bot.act(game), /loadNetwork/);
  await assert.rejects(loadNetwork(weights("ntuple.weights")), /not the file/);
  await loadNetwork();
  assert(game.legalActions().includes(bot.act(game)));
  makeBot("ntuple").play(game);
  assert(game.isOver && game.isWon);
});

for (const [spec, bot] of [
  ["2048(rows=3)", "expectimax(depth=2)"],
  ["samegame(preset=standard)", "beam(nodes=20000,threads=4)"],
  ["crossclear", "hint"],
  ["tetris", "stacker"],
  ["tetris(preset=placements)", "attacker(width=20)"],
  ["tetris(preset=research,rows=10)", "contour"],
  ["tetris(preset=guideline)", "random"],
]) {
  test(`${bot} plays ${spec}`, () => {
    const game = make(spec, { seed: 7 });
    const values = makeBot(bot).values(game);
    assert.deepEqual(
      [...values.keys()].filter((action) => values[action] > -Infinity),
      game.legalActions(),
    );
    assert.equal(makeBot(bot).play(game, 12).length, 12);
    assert.equal(game.moves, 12);
  });
}

test("advice counts only on the pieces that are known", () => {
  const board = Array(4).fill([9, 9, 9, 9, 9, 9, 9, 9, 9, 0]);
  const game = make("tetris(preset=guideline,queue=OI)", { board });
  const bot = makeBot("hint");
  const { landing } = bot.advise(game, 2).moves[0];
  assert.deepEqual([landing.hold, landing.cells], [true, [36, 37, 38, 39].map((row) => [row, 9])]);
  assert(bot.advise(game, 1).moves.every((move) => !move.landing.hold));
  assert.throws(() => bot.advise(game, 0), /needs the pieces/);
});

test("beam proves the best line", () => {
  // Taking the Bs first joins the As: 2 + 8 points.
  const game = make("samegame", { board: [[1, 1, 2, 2, 1, 1]] });
  const { actions, isProved } = makeBot("beam").solve(game);
  for (const action of actions) game.step(action);
  assert.deepEqual([game.score, isProved], [10, true]);
});

test("weights load from bytes", () => {
  const played = (bot) => bot.play(make("tetris(preset=research)"), 100);
  assert.deepEqual(
    played(makeBot("linear", { weights: weights("linear.json") })),
    played(makeBot("dellacherie")),
  );
  for (const name of ["ntuple", "coherence"]) {
    const values = makeBot("ntuple", { weights: weights(`${name}.weights`) }).values(make("2048"));
    assert(values.some((value) => Number.isFinite(value) && !Number.isInteger(value)));
  }
});

test("bad input to a bot names its cause, and the bot goes on", () => {
  const bot = makeBot("beam", { nodes: 100 });
  assert.throws(() => makeBot("oracle"), /no bot "oracle"/);
  assert.throws(() => makeBot("beam", { nodes: 0.5 }), /nodes must be/);
  assert.throws(() => makeBot("ntuple", { weights: "file" }), /Uint8Array/);
  assert.throws(
    () => makeBot("ntuple", { weights: weights("ntuple.weights").subarray(0, 999) }),
    /cut short/,
  );
  assert.throws(() => bot.act(make("2048")), /plays only/);
  assert.throws(() => bot.act({}), /a Game/);
  assert.throws(() => bot.play(make("samegame"), -1), /maxMoves/);
  assert(bot.play(make("samegame")).length > 0);
});

for (const [preset, bot] of [
  ["basic", "stacker"],
  ["research", "bcts"],
  ["guideline", "attacker(width=20)"],
  ["placements", "attacker(width=20)"],
]) {
  test(`${bot} chooses one of the placements of ${preset}`, () => {
    const game = make("tetris", { preset, seed: 7 });
    const chosen = makeBot(bot).placement(game);
    assert(game.placements().some((own) => isDeepStrictEqual(own, chosen)));
    game.place(chosen);
    assert.equal(game.moves, 1);
  });
}

test("a bot lists its options, and says what it refuses", () => {
  const { default: goal, values } = botOptions("beam").find(({ name }) => name === "goal");
  assert.deepEqual([goal, values], ["score", "score or clear"]);
  assert.equal(botOptions("expectimax").find(({ name }) => name === "cutoff").default, 0.008);
  assert.throws(() => makeBot("stacker", { width: 0 }), { kind: "bad_option", option: "width" });
  assert.throws(() => makeBot("random").placement(make("2048")), { kind: "game" });
  const lost = make("tetris");
  while (!lost.isOver) lost.step(3);
  assert.throws(() => makeBot("stacker").placement(lost), { kind: "game" });
});
