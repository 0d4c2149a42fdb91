// How a game ended, in words.

import type { Game } from "gridrules";
import { optionOf } from "./catalog";
import type { Match } from "./match";
import type { Play } from "./play";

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

/** That of a match which is over, from the player's game. */
export function matchResult({ state, versus }: Match, game: Game): Result {
  const attacks = versus?.games().map((one) => one.values().attack);
  const tally = attacks ? ` Attack ${attacks.join(" to ")}.` : "";
  if (state.outcome === "won") return { title: "You win!", detail: `The bot topped out.${tally}` };
  if (state.outcome === "lost") return { title: "The bot wins", detail: `You topped out.${tally}` };
  const cause = game.isOver ? "You both topped out." : "The turns ran out.";
  return { title: "A draw", detail: cause + tally };
}

/** What a screen reader is told after a move. */
export function standingOf({ game, match }: Play): string {
  if (!match) return `Score ${game.score}`;
  return `Attack ${game.values().attack}, waiting ${match.waiting[0]}`;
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

function whySameGameIsOver({ spec, cells, lastStep }: Game): string {
  const left = cells.filter((color) => color > 0).length;
  const cause = left === 0 ? "The board is empty." : "No group is left.";
  // The points for ending come with the last move, so a board that was stuck at once has none.
  if (optionOf(spec, "preset") !== "standard" || !lastStep) return cause;
  const ending = left === 0 ? "the bonus for that" : `any penalty for the ${left} left over`;
  return `${cause} With ${ending}, the last move scored ${figure(lastStep.points)}.`;
}
