import { asCurrent, asEarlier, currentGame, currentKey, earlierGames, summaryOf } from "./kept";
import type { Kept, Summary } from "./kept";
import { Play } from "./play";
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
 * Keeps every game that has been played. A play only ever writes over the text that it last
 * read or wrote itself. Any other game in its way is put aside, or left alone if it cannot be read.
 */
export class Shelf {
  readonly #texts = new WeakMap<Play, string>();
  /** Of the plays that have been stored since the player chose them. */
  readonly #outcomes = new WeakMap<Play, Outcome>();
  /** The games that storage would not take, with the time of the last try. */
  readonly #unsaved = new Map<Play, number>();
  /** The last game of each name on this tab's board. */
  readonly #played = new Map<string, Play>();

  /** The game to go on with, and whether that is because the stored one cannot be read. */
  resume(name: string): { play?: Play; isUnread?: boolean } {
    const played = this.#played.get(name);
    if (played && this.#isOffCurrent(played)) return { play: played };
    const text = read(currentKey(name));
    try {
      if (text === undefined) return {};
      // The play itself still has the moves that were undone.
      if (played && this.#texts.get(played) === text) return { play: played };
      return { play: this.#opened(text, read(`aided.${name}`) === "true") };
    } catch {
      const latest = earlierGames(name).sort(byTime).find(opens);
      return { play: latest && this.open(latest), isUnread: true };
    }
  }

  /** Throws if it is damaged or of a later version. */
  open({ place, text, isAided }: Kept): Play {
    const play = place instanceof Play ? place : this.#opened(text, isAided);
    this.#outcomes.delete(play);
    return play;
  }

  /** Stores the game on the board. Gives anything that the player should know. */
  store(play: Play): string {
    const { name } = play.game;
    const isNew = this.#played.get(name) !== play;
    this.#played.set(name, play);
    const [before, outcome] = [this.#outcomes.get(play), this.#write(play, true)];
    write({ last: name });
    if (isNew || outcome === "replaced") this.#prune(play);
    if (outcome === "unsaved") return isWorthKeeping(play) ? NOTICES.unsaved : "";
    this.#outcomes.set(play, outcome);
    return outcome === before ? "" : NOTICES[outcome];
  }

  /** The other games with the name of this one, from the latest. */
  beside(play: Play): Kept[] {
    const { name } = play.game;
    const unsaved = [...this.#unsaved].filter(([one]) => one !== play && one.game.name === name);
    const outdated = [play, ...unsaved.map(([one]) => one)].map((one) => this.#texts.get(one));
    const current = outdated.includes(read(currentKey(name))) ? undefined : currentGame(name);
    return [
      ...(current ? [current] : []),
      ...earlierGames(name).filter(({ text }) => !outdated.includes(text)),
      ...unsaved.map(([place, time]) => ({
        ...summaryOf(place),
        time,
        text: place.save(),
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

  #opened(text: string, isAided: boolean): Play {
    const play = Play.open(text, isAided);
    this.#texts.set(play, text);
    return play;
  }

  #isOffCurrent(play: Play): boolean {
    return this.#unsaved.has(play) || this.#outcomes.get(play) === "outdone";
  }

  #write(play: Play, isInPlay: boolean): Outcome {
    const [{ name }, text, own] = [play.game, play.save(), this.#texts.get(play)];
    const isOwn = own !== undefined && read(currentKey(name)) === own;
    const other = isOwn ? undefined : currentGame(name);
    // A key in a forgotten tab should not change what a reload shows.
    const isOutdone = this.#outcomes.has(play) && (other?.moves ?? 0) > play.moves;
    const isAside = !isOwn && (!isInPlay || isOutdone || other?.fault !== undefined);
    const replaced = !isAside && other && isWorthKeeping(other) && other.text !== text && other;

    const changes: Changes = {};
    for (const copy of isOwn ? [] : earlierGames(name)) {
      if (copy.text === own && typeof copy.place === "string") changes[copy.place] = undefined;
    }
    if (replaced) Object.assign(changes, asEarlier(name, replaced.text, replaced));
    if (!isAside) Object.assign(changes, asCurrent(name, text, play.isAided));
    else Object.assign(changes, asEarlier(name, text, summaryOf(play)));

    if (!write(changes)) {
      this.#unsaved.set(play, Date.now());
      return "unsaved";
    }
    this.#unsaved.delete(play);
    this.#texts.set(play, text);
    if (isOutdone) return "outdone";
    return replaced && !replaced.isFinished ? "replaced" : "stored";
  }

  #prune(play: Play): void {
    const { name } = play.game;
    for (const one of this.#unsaved.keys()) {
      if (this.#played.get(one.game.name) !== one && !isWorthKeeping(one))
        this.#unsaved.delete(one);
    }
    const own = this.#texts.get(play);
    const unplayed = earlierGames(name).filter((one) => !isWorthKeeping(one) && one.text !== own);
    const older = this.beside(play).slice(LATEST);
    const surplus = older.sort(byWorth).slice(LONGEST);
    for (const kept of [...unplayed, ...surplus].filter(opens)) this.#remove(kept);
  }

  #remove({ place, text }: Kept): void {
    if (place instanceof Play) this.#unsaved.delete(place);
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
    Play.open(text, isAided);
    return true;
  } catch {
    return false;
  }
}

const byTime = (one: Kept, other: Kept) => other.time - one.time;
const byWorth = (one: Kept, other: Kept) =>
  Number(one.isFinished) - Number(other.isFinished) || other.moves - one.moves;
