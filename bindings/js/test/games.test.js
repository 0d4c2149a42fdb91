import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { make, makeReplay, options } from "gridrules";
import { kernelName, makeBatch } from "gridrules/batch";
import { fumen, gameId, readBoard, readBoards } from "gridrules/notation";
import { loader } from "../dist/rules.js";
import { textOf } from "./support.js";

const PRESETS = ["basic", "research", "guideline", "placements"].map(
  (name) => `tetris(preset=${name})`,
);
const SPECS = [
  "2048",
  "2048(rows=5)",
  "samegame",
  "samegame(rows=18,cols=18)",
  "crossclear",
  ...PRESETS,
];

test("the kernels are simd128", () => assert.equal(kernelName(), "simd128"));

test("the rules download in under 300 kB with Brotli, and 335 with gzip", () => {
  const folder = new URL("../dist/", import.meta.url);
  const files = new Set(["index.js", "../wasm/rules_bg.wasm"]);
  for (const name of files) {
    const script = name.endsWith(".js") ? readFileSync(new URL(name, folder), "utf8") : "";
    for (const [, imported] of script.matchAll(/from "(?:\.\/)?(.+?)"/g)) files.add(imported);
  }
  assert(files.has("session.js") && files.has("../wasm/rules.js"));
  const contents = [...files].map((name) => readFileSync(new URL(name, folder)));
  const size = (compress) => contents.reduce((sum, bytes) => sum + compress(bytes).length, 0);
  assert(size(brotliCompressSync) < 300_000 && size(gzipSync) < 335_000);
});

test("the package has the crates' version and licence", () => {
  const { version } = JSON.parse(textOf("bindings/js/package.json"));
  assert(textOf("Cargo.toml").includes(`\nversion = "${version}"`));
  assert.equal(textOf("bindings/js/LICENSE"), textOf("LICENSE"));
});

test("a seed is a bigint, text or an exact number", () => {
  const saves = [7n, "7", " 7 ", 7].map((seed) => make("2048", { seed }).save());
  assert.deepEqual(new Set(saves), new Set([make("2048(seed=7)").save()]));
  assert.equal(make("2048", { seed: "18446744073709551615" }).seed, 2n ** 64n - 1n);
});

test("options and values are in camel case", () => {
  const game = make("tetris", { preset: "guideline", halfTurns: true, queue: "TI" });
  assert.deepEqual([game.numActions, game.values().piece, game.values().nextPiece], [9, 3, 0]);
});

test("options are listed with typed defaults", () => {
  const defaults = (rows) => Object.fromEntries(rows.map((row) => [row.name, row.default]));
  assert.deepEqual(defaults(options("2048")), {
    seed: 0,
    episode: 0,
    board: null,
    rows: 4,
    cols: 4,
    fourPercent: 10,
  });
  const { kicks, halfTurns, level } = defaults(options("tetris", { preset: "guideline" }));
  assert.deepEqual([kicks, halfTurns, level], ["srs", false, 1]);
  assert(!("kicks" in defaults(options("tetris"))));
  const colors = options("samegame(preset=standard)").find(({ name }) => name === "colors");
  assert.deepEqual([colors.default, colors.values], [5, "a whole number from 1 to 9"]);
  assert.match(colors.help, /colours/);
});

test("a position's state is all but its board", () => {
  assert.deepEqual(make("tetris(preset=research,queue=T)").position().state, Uint32Array.of(3));
  assert.equal(make("2048").position().state.length, 0);
});

test("a batch's children are each slot's legal moves", () => {
  const batch = makeBatch("2048", 2, {
    board: [
      [1, 1],
      [0, 0],
    ],
  });
  const { parents, actions, rewards, features, boards } = batch.children({ boards: true });
  assert.deepEqual([...parents], [0, 0, 0, 1, 1, 1]);
  assert.deepEqual([...actions], [0, 2, 3, 0, 2, 3]);
  assert.deepEqual([...rewards], [4, 4, 0, 4, 4, 0]);
  assert.deepEqual([...boards.subarray(12)], [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1, 1]);
  assert.deepEqual([features.length, batch.children().boards.length], [0, 0]);
});

test("a step says what it did", () => {
  const game = make("2048", { board: [[0, 3, 3], new Uint8Array(3)] });
  assert.deepEqual(game.step(1), { reward: 0, legal: false, isOver: false });
  assert.deepEqual(game.step(0), { reward: 16, legal: true, isOver: false });
  assert.deepEqual(game.lastStep.moved, [
    [1, 0],
    [2, 0],
  ]);
  assert.equal(game.tiles()[0].label, "16");
});

test("an afterstate has each spawn, and its position does not change", () => {
  const position = make("2048", {
    board: [
      [1, 1],
      [2, 0],
    ],
  }).position();
  const after = position.afterstate(0);
  assert.deepEqual(
    [after.reward, after.board],
    [
      4,
      [
        [2, 0],
        [2, 0],
      ],
    ],
  );
  assert.deepEqual(
    after
      .outcomes()
      .map(({ probability }) => probability)
      .sort(),
    [0.05, 0.05, 0.45, 0.45],
  );
  const four = after.outcomes().find(({ cell, value }) => cell === 3 && value === 2);
  assert(
    after.apply(four).equals(
      make("2048", {
        board: [
          [2, 0],
          [2, 2],
        ],
      }).position(),
    ),
  );
  assert.equal(position.afterstate(1), undefined);
});

for (const spec of SPECS) {
  test(`a batch of ${spec} steps as its games do alone`, () => {
    const batch = makeBatch(spec, 40, { seed: 5 });
    const deal = (slot, count) => make(spec, { seed: 5, episode: (BigInt(slot) << 32n) + count });
    const games = Array.from({ length: batch.size }, (_, slot) => deal(slot, 0n));
    for (let steps = 0; steps < 150; steps++) {
      const actions = batch.randomActions();
      batch.step(actions);
      games.forEach((game, slot) => {
        if (game.isOver) {
          games[slot] = deal(slot, (game.episode & 0xffffffffn) + 1n);
        } else {
          const { reward, isOver } = game.step(actions[slot]);
          assert.deepEqual([batch.rewards[slot], batch.terminated[slot]], [reward, Number(isOver)]);
        }
        const [own, part] = [
          games[slot],
          (all) => all.subarray((slot * all.length) / 40, ((slot + 1) * all.length) / 40),
        ];
        const shown = part(batch.observations).map((cell) =>
          own.name === "tetris" && cell === 8 ? 0 : cell,
        );
        assert.deepEqual(shown, own.cells);
        if (own.isOver) return;
        const mask = part(batch.masks);
        assert.deepEqual(
          [...mask.keys()].filter((action) => mask[action]),
          own.legalActions(),
        );
      });
    }
  });
}

test("a batch's arrays outlast the growth of the module's memory", () => {
  const batch = makeBatch("2048", 8, { seed: 1 });
  const { observations } = batch;
  makeBatch("2048", 1_000_000).free();
  batch.setGame(0, make("2048", { seed: 9 }));
  assert.deepEqual(observations.slice(0, 16), make("2048", { seed: 9 }).cells);
  batch.step(batch.randomActions()).reset(1n);
  assert.deepEqual(observations, makeBatch("2048", 8, { seed: 1 }).observations);
});

test("boards are read as people write them", () => {
  assert.deepEqual(readBoard("2 4\n8 16", "2048", { cells: "exponents" }).board[1], [8, 16]);
  assert.deepEqual(readBoard("2 4\n8 16", "2048"), {
    board: [
      [1, 2],
      [3, 4],
    ],
    warnings: [],
  });
  assert.equal(readBoards("AB\nAB\n\nAA\nBB", "samegame").length, 2);
  const tetris = make("tetris", { board: [[9, 9, 0, 0, 0, 0, 0, 0, 1, 1]] });
  assert.deepEqual(readBoard(fumen(tetris), "tetris").board, tetris.board);
  const replay = makeReplay("tetris", { board: tetris.board });
  assert.deepEqual(readBoard(fumen(replay), "tetris").board, tetris.board);
  assert.equal(
    gameId(
      make("samegame", {
        board: [
          [1, 1],
          [2, 3],
        ],
      }),
    ).split(":")[1],
    "1,1,2,3",
  );
});

test("a game that is dropped frees its memory", async () => {
  const dropMany = async () => {
    for (let count = 0; count < 20_000; count++) make("crossclear");
    for (let turn = 0; turn < 5; turn++) {
      gc();
      await new Promise((resolve) => setTimeout(resolve, 5));
    }
  };
  await dropMany();
  const before = loader.heap.byteLength;
  // Kept, these would take over 200 MB.
  for (let round = 0; round < 10; round++) await dropMany();
  assert(loader.heap.byteLength < before + 20e6);
});

test("a clearable deal is won by its line", () => {
  for (const name of ["samegame", "crossclear"]) {
    const game = make(name, { colors: 7, clearable: true, seed: 3 });
    for (const action of game.clearingLine()) game.step(action);
    assert.ok(game.isWon);
    assert.throws(() => make(name).clearingLine(), /option clearable/);
  }
});
