import { asCurrent, asEarlier, currentGame, currentKey, earlierGames, summaryOf } from "./kept";
import type { Kept, Summary } from "./kept";
import { Session } from "./session";
import { read, write, type Changes } from "./storage";

/** Of each game's earlier ones, so many of the latest stay, and so many of the longest others. */
export const [LATEST, LONGEST] = [10, 5];

/** How storing a game went, with what the player is told. */
const NOTICES = {
  stored: "",
  replaced: "The game that you had is kept under Earlier games.",
  outdone: "Another tab has a longer game, so a reload puts this one under Earlier games.",
  unsaved:
    "This game will not survive a reload: storage is full or off. " +
    "Download it under More, or delete earlier games.",
};
type Outcome = keyof typeof NOTICES;

/**
 * Keeps every game that has been played. A session only ever writes over the text that it last
 * read or wrote itself. Any other game in its way is put aside, or left alone if it cannot be read.
 */
export class Shelf {
  readonly #texts = new WeakMap<Session, string>();
  /** Of the sessions that have been stored since the player chose them. */
  readonly #outcomes = new WeakMap<Session, Outcome>();
  /** The games that storage would not take, with the time of the last try. */
  readonly #unsaved = new Map<Session, number>();
  /** The last game of each name on this tab's board. */
  readonly #played = new Map<string, Session>();

  /** The game to go on with, and whether that is because the stored one cannot be read. */
  resume(name: string): { session?: Session; isUnread?: boolean } {
    const played = this.#played.get(name);
    if (played && this.#isOffCurrent(played)) return { session: played };
    const text = read(currentKey(name));
    try {
      if (text === undefined) return {};
      return { session: this.#opened(text, read(`aided.${name}`) === "true") };
    } catch {
      const latest = earlierGames(name).sort(byTime).find(opens);
      return { session: latest && this.open(latest), isUnread: true };
    }
  }

  /** Throws if it is damaged or of a later version. */
  open({ place, text, isAided }: Kept): Session {
    const session = place instanceof Session ? place : this.#opened(text, isAided);
    this.#outcomes.delete(session);
    return session;
  }

  /** Stores the game on the board. Gives anything that the player should know. */
  store(session: Session): string {
    const { name } = session.game;
    const isNew = this.#played.get(name) !== session;
    this.#played.set(name, session);
    const [before, outcome] = [this.#outcomes.get(session), this.#write(session, true)];
    write({ last: name });
    if (isNew || outcome === "replaced") this.#prune(session);
    if (outcome === "unsaved") return isWorthKeeping(session) ? NOTICES.unsaved : "";
    this.#outcomes.set(session, outcome);
    return outcome === before ? "" : NOTICES[outcome];
  }

  /** The other games with the name of this one, from the latest. */
  beside(session: Session): Kept[] {
    const { name } = session.game;
    const unsaved = [...this.#unsaved].filter(([one]) => one !== session && one.game.name === name);
    const outdated = [session, ...unsaved.map(([one]) => one)].map((one) => this.#texts.get(one));
    const current = outdated.includes(read(currentKey(name))) ? undefined : currentGame(name);
    return [
      ...(current ? [current] : []),
      ...earlierGames(name).filter(({ text }) => !outdated.includes(text)),
      ...unsaved.map(([place, time]) => ({
        ...summaryOf(place),
        time,
        text: place.stored(),
        place,
      })),
    ]
      .filter((kept: Kept) => kept.fault !== undefined || isWorthKeeping(kept))
      .sort(byTime);
  }

  /** The room that this makes goes to the games that had none. */
  delete(kept: Kept, name: string): void {
    this.#remove(kept);
    const waiting = new Set(this.#unsaved.keys());
    const played = this.#played.get(name);
    if (kept.fault && played) waiting.add(played);
    for (const one of waiting) this.#write(one, this.#played.get(one.game.name) === one);
  }

  #opened(text: string, isAided: boolean): Session {
    const session = Session.ofText(text, isAided);
    this.#texts.set(session, text);
    return session;
  }

  #isOffCurrent(session: Session): boolean {
    return this.#unsaved.has(session) || this.#outcomes.get(session) === "outdone";
  }

  #write(session: Session, isInPlay: boolean): Outcome {
    const [{ name }, text, own] = [session.game, session.stored(), this.#texts.get(session)];
    const isOwn = own !== undefined && read(currentKey(name)) === own;
    const other = isOwn ? undefined : currentGame(name);
    // A key in a forgotten tab should not change what a reload shows.
    const isOutdone = this.#outcomes.has(session) && (other?.moves ?? 0) > session.moves;
    const isAside = !isOwn && (!isInPlay || isOutdone || other?.fault !== undefined);
    const replaced = !isAside && other && isWorthKeeping(other) && other.text !== text && other;

    const changes: Changes = {};
    for (const copy of isOwn ? [] : earlierGames(name)) {
      if (copy.text === own && typeof copy.place === "string") changes[copy.place] = undefined;
    }
    if (replaced) Object.assign(changes, asEarlier(name, replaced.text, replaced));
    if (!isAside) Object.assign(changes, asCurrent(name, text, session.isAided));
    else Object.assign(changes, asEarlier(name, text, summaryOf(session)));

    if (!write(changes)) {
      this.#unsaved.set(session, Date.now());
      return "unsaved";
    }
    this.#unsaved.delete(session);
    this.#texts.set(session, text);
    if (isOutdone) return "outdone";
    return replaced && !replaced.isFinished ? "replaced" : "stored";
  }

  #prune(session: Session): void {
    const { name } = session.game;
    for (const one of this.#unsaved.keys()) {
      if (this.#played.get(one.game.name) !== one && !isWorthKeeping(one))
        this.#unsaved.delete(one);
    }
    const own = this.#texts.get(session);
    const unplayed = earlierGames(name).filter((one) => !isWorthKeeping(one) && one.text !== own);
    const older = this.beside(session).slice(LATEST);
    const surplus = older.sort(byWorth).slice(LONGEST);
    for (const kept of [...unplayed, ...surplus].filter(opens)) this.#remove(kept);
  }

  #remove({ place, text }: Kept): void {
    if (place instanceof Session) this.#unsaved.delete(place);
    // Another tab may have stored something else there since.
    else if (read(place)?.endsWith(text)) write({ [place]: undefined });
  }
}

/** A deal that nobody has touched is not, but a given board or a file is. */
function isWorthKeeping({ moves, isAided }: Pick<Summary, "moves" | "isAided">): boolean {
  return moves > 0 || isAided;
}

function opens({ text, isAided }: Kept): boolean {
  try {
    Session.ofText(text, isAided);
    return true;
  } catch {
    return false;
  }
}

const byTime = (one: Kept, other: Kept) => other.time - one.time;
const byWorth = (one: Kept, other: Kept) =>
  Number(one.isFinished) - Number(other.isFinished) || other.moves - one.moves;
