// How a game ended, in words.

import type { Game } from "gridrules";
import { optionOf } from "./catalog";

export interface Result {
  title: string;
  detail: string;
}

const figure = (value: number) => value.toLocaleString("en");

/** That of a game which is over. */
export function resultOf(game: Game): Result {
  const title = game.isWon ? "You win!" : "Game over";
  return { title, detail: `${whyOver(game)} Score ${figure(game.score)}.` };
}

/** For a line of text, or a screen reader. */
export function inOneLine({ title, detail }: Result): string {
  return `${title.replace(/\w$/, "$&.")} ${detail}`.trim();
}

function whyOver(game: Game): string {
  switch (game.name) {
    case "2048":
      return game.isWon ? "You made 2048, and now no tile can move." : "No tile can move.";
    case "samegame":
      return whySameGameIsOver(game);
    case "crossclear":
      return whyCrossClearIsOver(game);
    default:
      return "The stack reached the top.";
  }
}

function whyCrossClearIsOver(game: Game): string {
  const { level, timeLeftMs, winningScore = 0 } = game.values();
  if (game.isWon) return `Level ${level} is cleared.`;
  const cause = timeLeftMs === 0 ? "Time ran out" : "No click is left that removes a tile";
  return `${cause}, ${figure(winningScore - game.score)} short of the goal.`;
}

function whySameGameIsOver({ spec, moves, cells }: Game): string {
  // The points for ending come with the last move, so a board that was stuck at once has none.
  const isScored = optionOf(spec, "preset") === "standard" && moves > 0;
  const left = cells.filter((color) => color > 0);
  if (left.length === 0) return `The board is empty${isScored ? ", for a bonus of 1,000" : ""}.`;

  const counts = [...new Set(left)].map((color) => left.filter((one) => one === color).length);
  const penalty = counts.reduce((sum, count) => sum + Math.max(0, count - 2) ** 2, 0);
  if (!isScored || penalty === 0) return "No group is left.";
  return (
    `No group is left. The last ${left.length} tiles bring a penalty of ${figure(penalty)}: ` +
    "a colour with n left, if over 2, costs (n\u00a0−\u00a02)²."
  );
}
