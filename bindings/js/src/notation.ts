import ownFile from "../wasm/own/notation.js";
import instantiate, * as native from "../wasm/notation.js";
import * as check from "./check.js";
import { Loader, type Source } from "./loader.js";
import { saved, type Game } from "./game.js";
import type { GameOptions } from "./options.js";
import { Replay } from "./replay.js";

/** The game's options, and what the numbers mean where that is in doubt. */
export interface ReadOptions extends GameOptions {
  cells?: "exponents" | "tiles" | "from-0" | "from-1";
}

/** A board that was read from text. */
export interface Reading {
  /** Ready for the option `board`. */
  board: number[][];
  /** What had to be guessed. Show these to whoever gave the text. */
  warnings: string[];
}

const MAX_TEXT = 2 ** 20;

const loader = new Loader("gridrules/notation", instantiate, native);

/** Loads the notations, from the package unless you give a source. Await it before any other call. */
export default function init(source?: Source): Promise<void> {
  return loader.load(source ?? ownFile);
}

export { init };

/** A Tetris position as a fumen, or a replay as one with a page for each piece. */
export function fumen(from: Game | Replay): string {
  const { exports } = loader;
  return from instanceof Replay ? exports.replay_fumen(from.save()) : exports.fumen(saved(from));
}

/** A SameGame board as a game ID of Simon Tatham's Same Game. */
export function gameId(game: Game): string {
  return loader.exports.game_id(saved(game));
}

/** Reads one board of a game, in any notation that people and other programs use. */
export function readBoard(text: string, spec: string, options: ReadOptions = {}): Reading {
  return read(text, spec, options, false)[0] as Reading;
}

/** Reads each board of a text that has several. */
export function readBoards(text: string, spec: string, options: ReadOptions = {}): Reading[] {
  return read(text, spec, options, true);
}

function read(text: string, spec: string, options: ReadOptions, many: boolean): Reading[] {
  const { cells, ...others } = check.record("options", options);
  const meaning = cells === undefined ? undefined : check.text("cells", cells, check.MAX_SPEC);
  check.text("a board's text", text, MAX_TEXT);
  return JSON.parse(
    loader.exports.read(check.request(spec, others), text, meaning, many),
  ) as Reading[];
}
