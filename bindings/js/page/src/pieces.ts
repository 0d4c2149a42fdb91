import { make, type Cell } from "gridrules";

/** How a Tetris piece looks as it spawns. */
export interface Look {
  letter: string;
  fill: string;
  ink: string;
  shape: Cell[];
}

const LETTERS = "ILJTZSO";
const looks: Look[] = [];

/** A game that starts with the piece shows it. */
export function lookOf(piece: number): Look {
  return (looks[piece] ??= spawned(LETTERS.charAt(piece)));
}

function spawned(letter: string): Look {
  const game = make("tetris", { preset: "guideline", queue: letter });
  const { fill = "", ink = "" } = game.tiles().find(({ label }) => label === "@") ?? {};
  return { letter, fill, ink, shape: cornered(game.values().pieceCells ?? []) };
}

export const topOf = (cells: Cell[]): number => Math.min(...cells.map(([row]) => row));
export const leftOf = (cells: Cell[]): number => Math.min(...cells.map(([, col]) => col));

/** The cells moved to the top left corner. */
export function cornered(cells: Cell[]): Cell[] {
  return cells.map(([row, col]) => [row - topOf(cells), col - leftOf(cells)]);
}
