import ownFile from "../wasm/own/notation.js";
import instantiate, * as native from "../wasm/notation.js";
import type { Reading } from "../wasm/records.js";
import * as check from "./check.js";
import { Loader, type Source } from "./loader.js";
import { load, saved, type Game } from "./game.js";
import type { GameOptions } from "./generated.js";
import { Replay } from "./replay.js";

/** The game's options, and what the numbers mean where that is in doubt. */
export interface ReadOptions extends GameOptions {
  cells?: "exponents" | "tiles" | "reversed" | "from-0" | "from-1";
  /** The page of a fumen, from 1. */
  page?: number;
}

export type { Reading };

const MAX_TEXT = 2 ** 20;

const loader = new Loader("gridrules/notation", instantiate, native);

/** Loads the notations, from the package unless you give a source. Await it before any other call. */
export default function init(source?: Source): Promise<void> {
  return loader.load(source ?? ownFile);
}

export { init };

/**
 * A Tetris position as a fumen, with at most so many `pieces` in its quiz, or a replay as one with
 * a page for each piece.
 */
export function fumen(from: Game | Replay, pieces?: number): string {
  const { exports } = loader;
  if (from instanceof Replay) return exports.replay_fumen(from.save());
  const most = pieces === undefined ? undefined : check.whole("pieces", pieces);
  return exports.fumen(saved(from), most);
}

/** A SameGame board as a game ID of Simon Tatham's Same Game. */
export function gameId(game: Game): string {
  return loader.exports.game_id(saved(game));
}

/**
 * Reads a position in any notation that people and other programs use: the board, with any pieces,
 * hold and scoring that the text names and the options do not. It needs `gridrules` loaded too.
 */
export function readGame(text: string, spec: string, options: ReadOptions = {}): Game {
  return load(loader.exports.read_game(...request(text, spec, options)));
}

/** Reads only the board, for a game of this spec. */
export function readBoard(text: string, spec: string, options: ReadOptions = {}): Reading {
  return JSON.parse(loader.exports.read_board(...request(text, spec, options))) as Reading;
}

/** Reads each board of a text that has several. */
export function readBoards(
  text: string,
  spec: string,
  options: Omit<ReadOptions, "page"> = {},
): Reading[] {
  const [game, checked, cells] = request(text, spec, options);
  return JSON.parse(loader.exports.read_boards(game, checked, cells)) as Reading[];
}

function request(text: string, spec: string, options: unknown) {
  const { cells, page, ...others } = check.record("options", options);
  return [
    check.request(spec, others),
    check.text("a board's text", text, MAX_TEXT),
    cells === undefined ? undefined : check.text("cells", cells, check.MAX_SPEC),
    page === undefined ? undefined : check.whole("page", page),
  ] as const;
}
