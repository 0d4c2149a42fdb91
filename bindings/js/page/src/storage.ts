// What survives a reload. Games are kept in the formats that every binding reads.

import { kindOf } from "./catalog";
import { Session } from "./session";

const PREFIX = "gridrules.";

/** A browser may refuse storage, and then the page plays on without it. */
function storage(): Storage | undefined {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}

const read = (key: string) => storage()?.getItem(PREFIX + key) ?? undefined;
const write = (key: string, value: string) => storage()?.setItem(PREFIX + key, value);

export const lastName = (): string | undefined => read("last");

/** Throws if it is damaged. */
export function storedSession(name: string): Session | undefined {
  const text = read(`game.${name}`);
  return text === undefined ? undefined : Session.ofText(text, read(`aided.${name}`) === "true");
}

/** Throws if there is no room. */
export function store(session: Session): void {
  const { name } = session.game;
  write(`game.${name}`, session.stored());
  write(`aided.${name}`, String(session.isAided));
  write("last", name);
  const best = bestScore(session);
  if (best !== 0) write(bestKey(session), String(best));
}

/** The best of this kind of game, the one in play included. */
export function bestScore(session: Session): number {
  const stored = Number(read(bestKey(session)));
  return Math.max(
    Number.isSafeInteger(stored) ? stored : 0,
    session.isAided ? 0 : session.game.score,
  );
}

function bestKey(session: Session): string {
  return `best.${kindOf(session.game.spec)}`;
}
