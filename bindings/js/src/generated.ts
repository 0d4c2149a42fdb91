// Written by `cargo xtask generate` from the Rust source. Do not edit.

import type { Seed } from "./check.js";
import type { Cell } from "./records.js";

/** A game's options. They replace those in the spec's text. `options` tells which a game has. */
export interface GameOptions {
  /** Whether the first difficult clear is back-to-back. */
  backToBack?: boolean;
  /** What is left of the first bag, which follows any queue. */
  bag?: string;
  /** The board to start from, in place of a deal. */
  board?: readonly ArrayLike<number>[];
  /** The difficult clears in a row to start with. Only the rules `league` count past 1. */
  chain?: number;
  /** Whether every deal can be won. */
  clearable?: boolean;
  /** How many colours are dealt. */
  colors?: number;
  /** The board's width. */
  cols?: number;
  /** The combo to start with. */
  combo?: number;
  /** Which of the seed's games to deal. */
  episode?: Seed;
  /** How many new tiles in a hundred are a 4. */
  fourPercent?: number;
  /** How much each side of the board grows after a win. */
  grow?: number;
  /** Whether a key turns the piece by half. The rules `league` default to true. */
  halfTurns?: boolean;
  /** The piece that starts in hold. */
  hold?: string;
  /** Where a blocked turn may move the piece. The rules `league` default to srs+. */
  kicks?: "srs" | "srs+";
  /** The level to start at. */
  level?: number;
  /** A limit on the time between locks, at which the piece is dropped. */
  maxPieceMs?: number;
  /** The variant of the rules. */
  preset?: "basic" | "guideline" | "placements" | "research" | "standard" | "tatham";
  /** The first pieces, the falling one first. */
  queue?: string;
  /** What a step scores. */
  reward?: "attack" | "points" | "rows";
  /** The board's height. */
  rows?: number;
  /** Whose rules decide spins, attack and the end. */
  rules?: "guideline" | "league";
  /** The generator's key. */
  seed?: Seed;
  /** What is taken from a group's size before it is squared. */
  subtract?: number;
}

/** A bot's options. They replace those in the spec's text. `botOptions` tells which a bot has. */
export interface BotOptions {
  /** A line that is less likely than this goes no deeper. */
  cutoff?: number;
  /** The most slides in a line, the first included. */
  depth?: number;
  /** The most points, or the fewest tiles left. */
  goal?: "clear" | "score";
  /** The highest exponent that the main network is shown. Weights bring their own default. */
  highest?: number;
  /** The moves that it looks at: by default 10 million in SameGame, 12 million with goal=clear, and 500,000 in Cross Clear. */
  nodes?: number;
  /** How many previews it looks at. */
  previews?: number;
  /** The key of its own generator. */
  seed?: Seed;
  /** The most threads. They change no result. */
  threads?: number;
  /** What a trainer has learnt. */
  weights?: Uint8Array | ArrayBuffer;
  /** stacker: How many of a piece's best placements are tried with the next piece. attacker: The boards that the search keeps after each piece. */
  width?: number;
}

/** What a game shows beside its board. Pieces are numbered in the order I, L, J, T, Z, S, O. */
export interface Values {
  attack?: number;
  backToBack?: number;
  canHold?: number;
  chain?: number;
  combo?: number;
  heldPiece?: null | number;
  landingCells?: Cell[];
  lastLockAttack?: null | number;
  lastLockBackToBack?: null | number;
  lastLockPerfect?: null | number;
  lastLockRows?: null | number;
  lastLockSpin?: null | number;
  level?: number;
  lines?: number;
  nextPiece?: number;
  nextPieceCells?: Cell[];
  piece?: null | number;
  pieceCells?: Cell[];
  pieceQueue?: number[];
  pieceShape?: Cell[];
  timeLeftMs?: number;
  timeLimitMs?: number;
  winningScore?: number;
}

/** What each of a placement's features measures. */
export const FEATURE_NAMES = ["landingHeight", "erodedCells", "rowTransitions", "columnTransitions", "holes", "cumulativeWells", "holeDepth", "rowsWithHoles"] as const;
