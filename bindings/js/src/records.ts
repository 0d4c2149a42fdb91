// The plain data that games give. The build writes the types of those that Rust declares.

export type { Hint, LastStep, OptionRow, Outcome, Placement, Tile } from "../wasm/records.js";

/** A row and a column. A row above the board is negative. */
export type Cell = [row: number, col: number];

/** The result of a step. */
export interface Step {
  /** The change of the score. */
  reward: number;
  /** If not, nothing changed. */
  legal: boolean;
  isOver: boolean;
}

/**
 * What the rules and the bots throw. Its message is for people, and may change. An argument of the
 * wrong type or size throws a plain `TypeError` or `RangeError` before they see it.
 */
export interface GridrulesError extends Error {
  /** What was refused, such as `unknown_option`, `bad_option`, `board`, `action` or `save`. */
  kind: string;
  /** The option that is unknown, or whose value was refused, in camel case. */
  option?: string;
}
