import type * as native from "../wasm/rules.js";
import * as check from "./check.js";
import { Game, load } from "./game.js";
import { Handle } from "./handle.js";
import { decode, encode, type Input } from "./input.js";
import type { GameOptions } from "./generated.js";
import { loader } from "./rules.js";

const MAX_REPLAY = 64 * 2 ** 20;

/** Starts a replay with no inputs, from what `make` takes. */
export function makeReplay(spec: string, options: GameOptions = {}): Replay {
  return new Replay(loader.exports.Replay.make(check.request(spec, options)));
}

/** Opens a replay, from any binding, and plays it through to check it. */
export function loadReplay(text: string): Replay {
  return new Replay(loader.exports.Replay.load(check.text("a replay", text, MAX_REPLAY)));
}

/** Opens a save or a replay, whichever the text holds. */
export function open(text: string): Game | Replay {
  const isReplay = loader.exports.is_replay(check.text("a save or a replay", text, MAX_REPLAY));
  return isReplay ? loadReplay(text) : load(text);
}

/** The deal's options, as `make` takes them. */
export interface VerifyOptions extends GameOptions {
  /** Lets whole placements pass, though they skip the clock. */
  allowPlace?: boolean;
}

/** A game that records its inputs. */
export class Replay extends Handle<native.Replay> {
  /**
   * Opens a replay only if a player could have made it from the deal that `spec` names: by steps,
   * time and next levels alone.
   */
  static verify(text: string, spec: string, options: VerifyOptions = {}): Replay {
    const { allowPlace = false, ...deal } = check.record("options", options);
    const isAllowed = check.flag("allowPlace", allowPlace);
    const replay = check.text("a replay", text, MAX_REPLAY);
    return new Replay(loader.exports.Replay.verify(replay, check.request(spec, deal), isAllowed));
  }

  /** That of the game before the first input. */
  get spec(): string {
    return this.native.spec();
  }

  /** The board that it began with, unless that was dealt. */
  get givenBoard(): number[][] | undefined {
    const json = this.native.given_board();
    return json === undefined ? undefined : (JSON.parse(json) as number[][]);
  }

  /** How many inputs it has. */
  get length(): number {
    return this.native.length();
  }

  /** One input, or `undefined` past the last. */
  input(index: number): Input | undefined {
    const json = this.native.input(check.whole("an index", index));
    return json === undefined ? undefined : decode(json);
  }

  *[Symbol.iterator](): Generator<Input> {
    for (let index = 0, input; (input = this.input(index)); index++) yield input;
  }

  /** A copy of the game after the last input. */
  game(): Game {
    return new Game(this.native.game());
  }

  /** Applies an input and records it. Gives its points. */
  play(input: Input): number {
    return this.native.play(encode(input));
  }

  /** A new replay of the first `count` inputs. */
  upTo(count: number): Replay {
    return new Replay(this.native.up_to(check.whole("count", count, this.length)));
  }

  /** JSON that `loadReplay` opens, here and in the other bindings. */
  save(): string {
    return this.native.save();
  }
}
