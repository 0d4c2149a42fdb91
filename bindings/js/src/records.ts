// The plain data that games give. A cell index is `row * cols + col`.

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

/** What a step did, for animation. Cells are indices. */
export interface LastStep {
  action: number;
  points: number;
  /** Each tile of 2048 or SameGame that changed cells. */
  moved: [from: number, to: number][];
  merged: number[];
  spawned: number[];
  /** Where a piece locked, before any row cleared. */
  locked: number[];
  /** Where they stood before anything fell. */
  clearedCells: number[];
  clearedRows: number[];
}

/** How a cell looks. */
export interface Tile {
  /** Tells it apart without colour. In Tetris, `@` is the falling piece and `:` where it would land. */
  label: string;
  /** A CSS colour. */
  fill: string;
  /** That of the label. */
  ink: string;
}

/** What a game shows beside its board. Pieces are numbered in the order I, L, J, T, Z, S, O. */
export interface Values {
  level?: number;
  winningScore?: number;
  timeLeftMs?: number;
  timeLimitMs?: number;
  piece?: number | null;
  pieceCells?: Cell[];
  pieceShape?: Cell[];
  landingCells?: Cell[];
  nextPiece?: number;
  nextPieceCells?: Cell[];
  pieceQueue?: number[];
  heldPiece?: number | null;
  canHold?: number;
  lines?: number;
  combo?: number;
  backToBack?: number;
  attack?: number;
  lastLockRows?: number | null;
  lastLockSpin?: number | null;
  lastLockBackToBack?: number | null;
  lastLockPerfect?: number | null;
  lastLockAttack?: number | null;
}

/** Where a Tetris piece can lock. */
export interface Placement {
  cells: Cell[];
  spin: "none" | "mini" | "full";
  /** Whether hold comes first. */
  hold: boolean;
  /** The steps that play it. */
  actions: number[];
}

/** What chance can do to an afterstate. */
export interface Outcome {
  /** Where a tile of 2048 spawns. */
  cell: number | null;
  /** Its exponent, or the piece that is drawn. */
  value: number | null;
  probability: number;
}
