import type * as native from "../wasm/bots.js";
import type { Review } from "../wasm/records.js";
import * as check from "./check.js";
import { Handle } from "./handle.js";
import { loader } from "./players.js";
import { Replay } from "./replay.js";
import { Versus } from "./versus.js";

const MAX_TEXT = 64 * 2 ** 20;

/** A replay or a match, or the text of one, or of a fumen of several pages. */
export type Reviewable = Replay | Versus | string;

export interface ReviewOptions {
  /** How many of each player's worst moves to list. It is 5 by default. */
  worst?: number;
  /** The spec of the Tetris that a fumen was played in. Its preset is `guideline` by default. */
  game?: string;
}

/** A review under way, for a program that shows progress or has other work between moves. */
export class Reviewer extends Handle<native.Reviewer> {
  readonly #worst: number;

  /** @internal */
  constructor(native: native.Reviewer, worst: number) {
    super(native);
    this.#worst = worst;
  }

  /** @internal */
  static start(bot: native.Bot, record: Reviewable, options: ReviewOptions): Reviewer {
    const { worst = 5, game } = check.record("options", options);
    const count = check.whole("worst", worst);
    const spec = game === undefined ? undefined : check.text("game", game, MAX_TEXT);
    const given = record instanceof Replay || record instanceof Versus ? record.save() : record;
    if (typeof given !== "string") check.refuse("a record", "a Replay, a Versus or text", given);
    const text = check.text("a record", given, MAX_TEXT);
    return new Reviewer(loader.exports.Reviewer.make(bot, text, spec), count);
  }

  /** How many moves there are to grade. */
  get total(): number {
    return this.native.total();
  }

  /** How many have been graded. */
  get graded(): number {
    return this.native.graded();
  }

  /** Grades up to so many more moves, and tells whether any are left. */
  grade(count = 1): boolean {
    this.native.grade(check.whole("count", count));
    return this.graded < this.total;
  }

  /** The review of the moves so far. */
  review(): Review {
    return JSON.parse(this.native.review(this.#worst)) as Review;
  }
}
