import ownFile from "../wasm/own/bots.js";
import ownNetwork from "../wasm/own/network.js";
import * as native from "../wasm/bots.js";
import type { Advice, Grade, OptionRow, Placement, Review, Solution } from "../wasm/records.js";
import type { Batch } from "./batch.js";
import * as check from "./check.js";
import { download, once, type Source } from "./loader.js";
import { saved, type Game } from "./game.js";
import { Handle } from "./handle.js";
import type { BotOptions } from "./generated.js";
import { encodePlace, type Place } from "./input.js";
import { loader } from "./players.js";
import { Reviewer, type Reviewable, type ReviewOptions } from "./review.js";
import { Versus } from "./versus.js";

export type { Advice, Garbage, Landing, Move, Solution } from "../wasm/records.js";
export type { Grade, Review, Reviewed, ShownMove, Side, Skipped } from "../wasm/records.js";
export type { Chance, PerfectClear } from "../wasm/records.js";
export type { ChanceOptions, ClearOptions, ClearRules } from "./perfect.js";
export type { BotOptions, Reviewable, ReviewOptions };
export { Reviewer };
export { perfectClearChance, perfectClears, whyNoClear } from "./perfect.js";
export { loadVersus, makeVersus, Versus, type Pair, type VersusOptions } from "./versus.js";

const MAX_WEIGHTS = 2 ** 30;
/** `play` makes so many moves at a time, which bounds the module's memory. */
const MOVES_A_CALL = 10_000;

const supply = once(async (source) => {
  const [file] = await Promise.all([download(source), init()]);
  native.supply_network(check.bytes("the network", file, MAX_WEIGHTS));
});

/** Loads the bots, from the package unless you give a source. Await it before any other call. */
export default function init(source?: Source): Promise<void> {
  return loader.load(source ?? ownFile);
}

export { init };

/** Loads the 8 MB network by which `hint`, and `ntuple` without weights, play 2048 on 4 × 4. */
export function loadNetwork(source?: Source): Promise<void> {
  return supply(source ?? ownNetwork);
}

/** Makes a bot from a name or a spec, such as `"expectimax(depth=3)"`. */
export function makeBot(spec: string, options: BotOptions = {}): Bot {
  const { weights, ...others } = check.record("options", options);
  const file = weights === undefined ? undefined : check.bytes("weights", weights, MAX_WEIGHTS);
  return new Bot(loader.exports.Bot.make(check.request(spec, others), file));
}

/** The options of the bot that a spec names. */
export function botOptions(spec: string): OptionRow[] {
  return JSON.parse(loader.exports.options(check.request(spec, {}))) as OptionRow[];
}

/** A player. It thinks on the calling thread, so a page should keep it in a worker. */
export class Bot extends Handle<native.Bot> {
  /** The name and every option. */
  get spec(): string {
    return this.native.spec();
  }

  /** Chooses an action without playing it. */
  act(game: Game): number {
    return this.native.act(saved(game));
  }

  /** Chooses where a Tetris piece goes, without playing it. */
  placement(game: Game): Placement {
    return JSON.parse(this.native.placement(saved(game))) as Placement;
  }

  /** Chooses the placement of player 0 or 1 in a match, where it sees the garbage and both boards. */
  placementIn(versus: Versus, player: number): Placement {
    if (!(versus instanceof Versus)) check.refuse("versus", "a Versus", versus);
    const json = this.native.placement_in(versus.native, check.whole("a player", player, 1));
    return JSON.parse(json) as Placement;
  }

  /** Plays to the end or for `maxMoves`, and gives the actions. Tetris can last for hours. */
  play(game: Game, maxMoves = Infinity): number[] {
    if (maxMoves !== Infinity) check.whole("maxMoves", maxMoves, Number.MAX_SAFE_INTEGER);
    const played: number[] = [];
    do {
      const count = Math.min(MOVES_A_CALL, maxMoves - played.length);
      for (const action of this.native.play(saved(game), count)) {
        game.step(action);
        played.push(action);
      }
    } while (!game.isOver && played.length < maxMoves);
    return played;
  }

  /** Its value for each action. One that is not legal has minus infinity. */
  values(game: Game): Float64Array {
    return this.native.values(saved(game));
  }

  /**
   * Compares a legal action, or a Tetris placement, with its own move. For a placement,
   * `knownPieces` is as in `advise`.
   */
  grade(game: Game, move: number | Place, knownPieces?: number): Grade {
    if (knownPieces !== undefined) check.whole("knownPieces", knownPieces);
    if (typeof move === "object") {
      const json = this.native.grade_placement(saved(game), encodePlace(move), knownPieces);
      return JSON.parse(json) as Grade;
    }
    if (knownPieces !== undefined) throw new TypeError("knownPieces is only for a placement");
    return JSON.parse(this.native.grade(saved(game), check.whole("an action", move))) as Grade;
  }

  /** Grades a placement of player 0 or 1 in a match, where it sees the garbage and both boards. */
  gradeIn(versus: Versus, player: number, place: Place): Grade {
    if (!(versus instanceof Versus)) check.refuse("versus", "a Versus", versus);
    const own = check.whole("a player", player, 1);
    return JSON.parse(this.native.grade_in(versus.native, own, encodePlace(place))) as Grade;
  }

  /** Grades an action in each slot. One whose episode has ended, or whose action is not legal, has none. */
  gradeInBatch(batch: Batch, actions: ArrayLike<number>): (Grade | undefined)[] {
    // Importing the class would add the batches' module to every bundle that has the bots.
    if (!(batch instanceof Handle && "terminated" in batch))
      check.refuse("batch", "a Batch", batch);
    const listed = check.list("actions", actions, batch.size);
    if (listed.length < batch.size) throw new RangeError(`the batch needs ${batch.size} actions`);
    const checked = listed.map((action) => check.whole("an action", action, batch.numActions - 1));
    return checked.map((action, slot) => {
      if (batch.terminated[slot] || batch.truncated[slot]) return undefined;
      const game = batch.game(slot);
      try {
        return game.legalActions().includes(action) ? this.grade(game, action) : undefined;
      } finally {
        game.free();
      }
    });
  }

  /** Grades every move of a replay, a match or a fumen. In Tetris a move is a whole piece. */
  review(record: Reviewable, options: ReviewOptions = {}): Review {
    const reviewer = this.reviewer(record, options);
    try {
      reviewer.grade(reviewer.total);
      return reviewer.review();
    } finally {
      reviewer.free();
    }
  }

  /** Starts a `review` that goes move by move. */
  reviewer(record: Reviewable, options: ReviewOptions = {}): Reviewer {
    return Reviewer.start(this.native, record, options);
  }

  /**
   * Ranks the moves. `knownPieces` is how many Tetris pieces were given, the falling one included:
   * no other changes the advice, and 0 is an error. Without it, all that the game shows are known.
   */
  advise(game: Game, knownPieces?: number): Advice {
    if (knownPieces !== undefined) check.whole("knownPieces", knownPieces);
    return JSON.parse(this.native.advise(saved(game), knownPieces)) as Advice;
  }

  /** The actions of its next move, for a session to `suggest`. In Tetris they are the best advice's. */
  nextMove(game: Game, knownPieces?: number): number[] {
    if (knownPieces !== undefined) check.whole("knownPieces", knownPieces);
    return Array.from(this.native.next_move(saved(game), knownPieces));
  }

  /** The whole line of `beam` or `hint`, in SameGame or Cross Clear. */
  solve(game: Game): Solution {
    return JSON.parse(this.native.solve(saved(game))) as Solution;
  }
}
