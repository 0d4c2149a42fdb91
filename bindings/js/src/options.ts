import type { Seed } from "./check.js";

/** A game's options, as the rules list them. They replace those in the spec's text. */
export interface GameOptions {
  seed?: Seed;
  episode?: Seed;
  /** The starting position, as rows. */
  board?: readonly ArrayLike<number>[];
  preset?: string;
  rows?: number;
  cols?: number;
  colors?: number;
  subtract?: number;
  level?: number;
  grow?: number;
  queue?: string;
  bag?: string;
  hold?: string;
  combo?: number;
  backToBack?: boolean;
  kicks?: string;
  halfTurns?: boolean;
  maxPieceMs?: number;
  reward?: string;
}
