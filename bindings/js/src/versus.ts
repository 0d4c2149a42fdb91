import type * as native from "../wasm/bots.js";
import type { Garbage } from "../wasm/records.js";
import * as check from "./check.js";
import { load, type Game } from "./game.js";
import type { GameOptions } from "./generated.js";
import { Handle } from "./handle.js";
import { decodeStored, encodePlace, type Input, type Place, type Stored } from "./input.js";
import { loader } from "./players.js";
import { loadReplay, type Replay } from "./replay.js";

const MAX_MATCH = 32 * 2 ** 20;

/** One value for each player. */
export type Pair<T> = [first: T, second: T];

/** Those of Tetris `guideline`, and the match's own. */
export interface VersusOptions extends GameOptions {
  /** The turns after which the match is a draw. */
  maxTurns?: number;
}

/** Deals a match from a spec, such as `"versus(rules=league)"`. */
export function makeVersus(spec = "versus", options: VersusOptions = {}): Versus {
  return new Versus(loader.exports.Versus.make(check.request(spec, options)));
}

/** Opens a match, from any binding, and plays it through to check it. */
export function loadVersus(text: string): Versus {
  return new Versus(loader.exports.Versus.load(check.text("a match", text, MAX_MATCH)));
}

/**
 * Two games of Tetris `guideline` with the same pieces, whose players place one each a turn and send
 * each other garbage. A call that throws changes nothing.
 */
export class Versus extends Handle<native.Versus> {
  /** A copy of each player's game. */
  games(): Pair<Game> {
    return [load(this.native.game(0)), load(this.native.game(1))];
  }

  /** The garbage that waits for each player, the oldest first. */
  get waiting(): Pair<Garbage[]> {
    return JSON.parse(this.native.waiting()) as Pair<Garbage[]>;
  }

  /** How many have been played. */
  get turns(): number {
    return this.native.turns();
  }

  get isOver(): boolean {
    return this.native.is_over();
  }

  /** The player, 0 or 1, whose opponent alone has lost. A match that is over without one is a draw. */
  get winner(): number | undefined {
    return this.native.winner();
  }

  /** Plays a turn, and gives the rows that each player sent. A placement that is not legal throws. */
  play(placements: Pair<Place>): Pair<number> {
    const [first, second] = pair(placements);
    return JSON.parse(this.native.play(encodePlace(first), encodePlace(second))) as Pair<number>;
  }

  /**
   * Plays a turn in which a player loses who has no placement, or one that is not legal. Gives the
   * garbage that each player's game then took, as inputs for the session in which a person plays.
   */
  playOrLose(placements: Pair<Place | undefined>): Pair<Input[]> {
    const [first, second] = pair(placements).map((one) =>
      one === undefined ? undefined : encodePlace(one),
    );
    const taken = JSON.parse(this.native.play_or_lose(first, second)) as Pair<Stored[]>;
    return [taken[0].map(decodeStored), taken[1].map(decodeStored)];
  }

  /** A player's game as an ordinary replay, in which garbage arrives as inputs. */
  replay(player: number): Replay {
    return loadReplay(this.native.replay(check.whole("a player", player, 1)));
  }

  /** JSON that `loadVersus` opens, here and in the other bindings. */
  save(): string {
    return this.native.save();
  }
}

function pair(placements: unknown): unknown[] {
  const listed = check.list("placements", placements, 2);
  if (listed.length < 2) throw new RangeError("a turn has a placement for each of two players");
  return listed;
}
