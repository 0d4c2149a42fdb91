// The best score of each kind of game.

import { kindOf } from "./catalog";
import type { Session } from "./session";
import { read, write } from "./storage";

/** Those of this visit, which storage may not have taken. */
const recent = new Map<string, number>();

const keyOf = ({ game }: Session) => `best.${kindOf(game.spec)}`;

/** The best of this kind of game, the one in play included. */
export function bestScore(session: Session): number {
  const key = keyOf(session);
  const scores = [Number(read(key)), recent.get(key), countedScore(session)];
  const known = scores.filter((score): score is number => Number.isSafeInteger(score));
  return known.length > 0 ? Math.max(...known) : 0;
}

export function storeBest(session: Session): void {
  if (countedScore(session) === undefined) return;
  const [key, best] = [keyOf(session), bestScore(session)];
  recent.set(key, best);
  write({ [key]: String(best) });
}

/** SameGame's score can fall at the end, so it counts only then. */
function countedScore({ game, isAided }: Session): number | undefined {
  const counts = game.name === "samegame" ? game.isOver : game.score > 0;
  return counts && !isAided ? game.score : undefined;
}
