// The best score of each kind of game.

import { kindOf } from "./catalog";
import type { Play } from "./play";
import { read, write } from "./storage";

/** Those of this visit, which storage may not have taken. */
const recent = new Map<string, number>();

const keyOf = ({ game }: Play) => `best.${kindOf(game.spec)}`;

/** The best of this kind of game, the one in play included. */
export function bestScore(play: Play): number {
  const key = keyOf(play);
  const scores = [Number(read(key)), recent.get(key), countedScore(play)];
  const known = scores.filter((score): score is number => Number.isSafeInteger(score));
  return known.length > 0 ? Math.max(...known) : 0;
}

export function storeBest(play: Play): void {
  if (countedScore(play) === undefined) return;
  const [key, best] = [keyOf(play), bestScore(play)];
  recent.set(key, best);
  write({ [key]: String(best) });
}

/** SameGame's score can fall at the end, so it counts only then. */
function countedScore({ game, isAided, match }: Play): number | undefined {
  const counts = game.name === "samegame" ? game.isOver : game.score > 0;
  return counts && !isAided && !match ? game.score : undefined;
}
