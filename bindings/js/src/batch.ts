import ownFile from "../wasm/own/batch.js";
import instantiate, * as native from "../wasm/batch.js";
import * as check from "./check.js";
import { Loader, type Source } from "./loader.js";
import { load, saved, type Game } from "./game.js";
import { Handle } from "./handle.js";
import type { GameOptions } from "./generated.js";

/** A game's options, and how its batch steps. */
export interface BatchOptions extends GameOptions {
  /** The game time that passes with each step. It is 0 by default. */
  stepMs?: number;
  /** Truncates an episode after so many steps. */
  maxEpisodeSteps?: number;
  /** Truncates it after so many in a row that are not legal: 1,000 by default, and `null` for never. */
  maxIdleSteps?: number | null;
}

/** The distinct legal moves of a batch, in the order of their slots and actions. */
export interface Children {
  /** The slot of each move. */
  parents: Uint32Array;
  actions: Uint32Array;
  rewards: Float64Array;
  /** Empty, but in Tetris `research` and `placements`. */
  rowsCleared: Uint8Array;
  /** Each move's, in the order of `FEATURE_NAMES`. Empty where `rowsCleared` is. */
  features: Float32Array;
  /** The cells of each afterstate. Empty unless boards were asked for. */
  boards: Uint8Array;
  /** The `state` of each afterstate. Empty unless boards were asked for. */
  states: Uint32Array;
}

const MAX_SAVE = 512 * 2 ** 20;

const loader = new Loader("gridrules/batch", instantiate, native);

/** Loads the batches, from the package unless you give a source. Await it before any other call. */
export default function init(source?: Source): Promise<void> {
  return loader.load(source ?? ownFile);
}

export { init };

/** The kernels that step a batch, which are `simd128`. */
export function kernelName(): string {
  return loader.exports.kernel_name();
}

/** Deals `size` games that step together. */
export function makeBatch(spec: string, size: number, options: BatchOptions = {}): Batch {
  const given = check.record("options", options);
  const { stepMs = 0, maxEpisodeSteps = null, maxIdleSteps = 1000, ...others } = given;
  const limit = (name: string, value: unknown) =>
    value === null ? null : check.whole(name, value, check.MAX_UINT32, 1);
  const settings = [
    check.whole("size", size),
    check.whole("stepMs", stepMs),
    limit("maxEpisodeSteps", maxEpisodeSteps),
    limit("maxIdleSteps", maxIdleSteps),
  ] as const;
  return new Batch(loader.exports.Batch.make(check.request(spec, others), ...settings));
}

/** Opens a saved batch, from any binding. */
export function loadBatch(text: string): Batch {
  return new Batch(loader.exports.Batch.load(check.text("a saved batch", text, MAX_SAVE)));
}

/** Many games of one kind. Its arrays hold one slot after another, and each step overwrites them. */
export class Batch extends Handle<native.Batch> {
  readonly size: number;
  readonly rows: number;
  readonly cols: number;
  readonly numActions: number;
  /** The boards, with the cells of a falling piece as 8. */
  readonly observations: Uint8Array;
  /** The rest of each position. Only Tetris has any. */
  readonly states: Uint8Array;
  /** 1 for each legal action, and for all of them in a game that is over. */
  readonly masks: Uint8Array;
  readonly rewards: Float64Array;
  /** 1 where the game is over. */
  readonly terminated: Uint8Array;
  /** 1 where the episode has reached a limit on its steps. */
  readonly truncated: Uint8Array;
  /** Each array's bytes, and the address of the module's own. A view of those would not survive its growth. */
  readonly #copies: [Uint8Array, number][];

  /** @internal */
  constructor(native: native.Batch) {
    super(native);
    const [size = 0, rows = 0, cols = 0, entries = 0, numActions = 0] = native.shape();
    [this.size, this.rows, this.cols, this.numActions] = [size, rows, cols, numActions];
    const arrays = [
      (this.observations = new Uint8Array(size * rows * cols)),
      (this.states = new Uint8Array(size * entries)),
      (this.masks = new Uint8Array(size * numActions)),
      (this.rewards = new Float64Array(size)),
      (this.terminated = new Uint8Array(size)),
      (this.truncated = new Uint8Array(size)),
    ];
    const addresses = native.addresses();
    this.#copies = arrays.map(({ buffer }, at) => [new Uint8Array(buffer), addresses[at] ?? 0]);
    this.#copyOut();
  }

  #copyOut(): void {
    const memory = loader.heap;
    for (const [bytes, address] of this.#copies) {
      // An array that was transferred to another thread has no length.
      if (bytes.length > 0) bytes.set(new Uint8Array(memory, address, bytes.length));
    }
  }

  /** Plays an action in each slot. A slot whose episode has ended deals its next game instead. */
  step(actions: ArrayLike<number>): this {
    const isUnsigned = [Uint32Array, Uint16Array, Uint8Array].some(
      (Type) => actions instanceof Type,
    );
    const checked =
      isUnsigned && actions.length === this.size
        ? actions
        : check
            .list("actions", actions, this.size)
            .map((action) => check.whole("an action", action));
    this.native.step(checked as Uint32Array);
    this.#copyOut();
    return this;
  }

  /** Deals each slot's next game, or its first from a new seed. */
  reset(seed?: check.Seed): this {
    this.native.reset(seed === undefined ? undefined : check.seed("seed", seed));
    this.#copyOut();
    return this;
  }

  /** A legal action for each slot, from a generator that the seed decides. */
  randomActions(): Uint32Array {
    return this.native.random_actions();
  }

  /** What each slot's legal moves lead to before chance, in new arrays. */
  children(options: { boards?: boolean } = {}): Children {
    const { boards = false } = check.record("options", options);
    const children = this.native.children(check.flag("boards", boards));
    try {
      return {
        parents: children.parents(),
        actions: children.actions(),
        rewards: children.rewards(),
        rowsCleared: children.rows_cleared(),
        features: children.features(),
        boards: children.boards(),
        states: children.states(),
      };
    } finally {
      children.free();
    }
  }

  scores(): Float64Array {
    return this.native.scores();
  }

  /** A copy of a slot's game. It needs the rules to be loaded too. */
  game(slot: number): Game {
    return load(this.native.game(check.whole("a slot", slot)));
  }

  /** Puts a copy of a game with the same options into a slot. */
  setGame(slot: number, game: Game): void {
    this.native.set_game(check.whole("a slot", slot), saved(game));
    this.#copyOut();
  }

  /** Text that `loadBatch` opens. */
  save(): string {
    return this.native.save();
  }
}
