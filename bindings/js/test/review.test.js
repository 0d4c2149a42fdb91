import assert from "node:assert/strict";
import { test } from "node:test";
import { make, makeReplay } from "gridrules";
import { makeBatch } from "gridrules/batch";
import initBots, { makeBot, makeVersus } from "gridrules/bots";
import "./support.js";

await initBots();

/** The middle pair first scores 2 + 8, and another 2 + 2 + 2. */
const PAIRS = { board: [[1, 1, 2, 2, 1, 1]] };

test("an action's grade has its regret in points", () => {
  const [bot, game] = [makeBot("hint"), make("samegame", PAIRS)];
  const { best, regret, unit, rank, bestPlacement } = bot.grade(game, 0);
  assert.deepEqual([best, regret, unit, rank, bestPlacement], [2, 4, "points", 2, null]);
  assert.equal(bot.grade(game, 2).quality, 1);
  assert.throws(() => bot.grade(make("samegame", { board: [[1, 2, 2]] }), 0), /not legal/);
  for (const move of ["0", null, undefined]) assert.throws(() => bot.grade(game, move), TypeError);
});

test("a placement is graded, alone or in a match", () => {
  const bot = makeBot("attacker(width=4)");
  const [game, versus] = [make("tetris(preset=guideline)"), makeVersus()];
  const own = bot.placement(game);
  assert.deepEqual(bot.grade(game, own).bestPlacement, own);
  assert(game.placements().some((other) => bot.grade(game, other).regret > 0));
  const held = game.placements().find(({ hold }) => hold);
  assert.throws(() => bot.grade(game, held, 1), /not known/);
  assert.equal(bot.gradeIn(versus, 1, bot.placementIn(versus, 1)).rank, 1);

  versus.play([bot.placementIn(versus, 0), bot.placementIn(versus, 1)]);
  assert.deepEqual(
    bot.review(versus).players.map(({ bestShare }) => bestShare),
    [1, 1],
  );
});

test("each slot of a batch has its game's grade, if its action is legal", () => {
  const [bot, batch] = [
    makeBot("hint"),
    makeBatch("samegame", 3, { board: [[1, 1, 2, 2, 1, 1, 3]] }),
  ];
  const grades = bot.gradeInBatch(batch, [0, 2, 6]);
  assert.deepEqual(
    grades.map((grade) => grade?.regret),
    [4, 0, undefined],
  );
  assert.throws(() => bot.gradeInBatch(batch, [0]), RangeError);
  assert.throws(() => bot.gradeInBatch(make("2048"), [0]), TypeError);
});

test("a review is the same whole or move by move", () => {
  const [bot, replay] = [makeBot("hint"), makeReplay("samegame", PAIRS)];
  for (let move = 0; move < 3; move++) replay.play({ type: "step", action: 0 });
  const review = bot.review(replay);
  const [{ label, best, regret }, ...others] = review.players[0].worst;
  assert.deepEqual([label, best.cells, regret, others], ["move 1", [2, 3], 4, []]);

  const [reviewer, counts] = [bot.reviewer(replay.save()), []];
  while (reviewer.grade()) counts.push(reviewer.graded);
  assert.deepEqual([counts, reviewer.total, reviewer.review()], [[1, 2], 3, review]);
  assert.equal(bot.review("v115@vhBxOJAAA").players[0].moves[0].label, "page 1");
  assert.throws(() => bot.review(replay.game()), TypeError);
  assert.throws(() => bot.review(replay.game().save()), /hint/);
});
