import type * as native from "../wasm/bots.js";
import type { Chance, PerfectClear } from "../wasm/records.js";
import * as check from "./check.js";
import { saved, type Game } from "./game.js";
import { loader } from "./players.js";

const MAX_PATTERN = 2 ** 20;

export interface ClearRules {
  /** The most rows to clear, from 1 to 12. It is 4 by default. */
  rows?: number;
  /** Whether hold may be used, as it may by default. */
  hold?: boolean;
}

export interface ChanceOptions extends ClearRules {
  /**
   * Asked often, with the share of a chance's work that is done. Once it gives `false`, the call
   * throws an error of the kind `interrupted`.
   */
  keepGoing?: (share: number) => boolean;
}

export interface ClearOptions extends ChanceOptions {
  /** The most solutions to give. It is 1 by default, and `Infinity` for all. */
  limit?: number;
  /** How many pieces may be used, the falling one first. Without it, all that are given or on show. */
  knownPieces?: number;
}

/** Ways to empty the board of modern Tetris, the lowest first. It searches on the calling thread. */
export function perfectClears(game: Game, options: ClearOptions = {}): PerfectClear[] {
  const { limit = 1, knownPieces, ...others } = check.record("options", options);
  const most = limit === Infinity ? undefined : check.whole("limit", limit);
  const known = knownPieces === undefined ? undefined : check.whole("knownPieces", knownPieces);
  const json = watched(game, others, (search, watcher) => search.clears(most, known, watcher));
  return JSON.parse(json) as PerfectClear[];
}

/**
 * Counts the queues of a pattern, such as `"I,*p4"`, that can empty the board. Each takes the place
 * of the falling piece and all after it, and a held piece stays.
 */
export function perfectClearChance(
  game: Game,
  pattern: string,
  options: ChanceOptions = {},
): Chance {
  const text = check.text("a pattern", pattern, MAX_PATTERN);
  const given = check.record("options", options);
  const json = watched(game, given, (search, watcher) => search.chance(text, watcher));
  return JSON.parse(json) as Chance;
}

/** Says why no queue of so many pieces, beside any held one, could empty the board, if that is so. */
export function whyNoClear(
  game: Game,
  pieces: number,
  options: ClearRules = {},
): string | undefined {
  const count = check.whole("pieces", pieces);
  return searching(game, check.record("options", options), (search) => search.why_not(count));
}

function searching<T>(
  game: Game,
  { rows, hold = true, ...others }: check.OptionValues,
  work: (search: native.ClearSearch) => T,
): T {
  const [unknown] = Object.keys(others);
  if (unknown !== undefined) check.refuse("an option", "one that this call takes", unknown);
  const most = rows === undefined ? undefined : check.whole("rows", rows);
  const search = loader.exports.ClearSearch.make(saved(game), most, check.flag("hold", hold));
  try {
    return work(search);
  } finally {
    search.free();
  }
}

function watched(
  game: Game,
  { keepGoing = () => true, ...rules }: check.OptionValues,
  work: (search: native.ClearSearch, watcher: { keepGoing(share: number): boolean }) => string,
): string {
  if (typeof keepGoing !== "function") check.refuse("keepGoing", "a function", keepGoing);
  // An exception that went through the module would leave its stack as it was.
  const thrown: unknown[] = [];
  const ask = (share: number) => {
    try {
      return (keepGoing as (share: number) => unknown)(share) !== false;
    } catch (error) {
      thrown.push(error);
      return false;
    }
  };
  try {
    return searching(game, rules, (search) => work(search, { keepGoing: ask }));
  } catch (error) {
    throw thrown.length > 0 ? thrown[0] : error;
  }
}
