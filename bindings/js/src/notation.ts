import * as check from "./check.js";
import { request, rules, type GameOptions } from "./module.js";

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
  return JSON.parse(rules().read_boards(request(spec, others), text, meaning, many)) as Reading[];
}
