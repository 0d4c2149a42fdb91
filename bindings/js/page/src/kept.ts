// How games are laid out in storage. Their text is in the formats that every binding reads.

import { causeOf } from "./dom";
import { Play } from "./play";
import { keysFrom, read, type Changes } from "./storage";

/** What can be told of a game without playing it through. */
export interface Summary {
  score: number;
  moves: number;
  isFinished: boolean;
  isAided: boolean;
}

/** A game that is not on the board. */
export interface Kept extends Summary {
  /** When it was put aside, in milliseconds since 1970. */
  time: number;
  text: string;
  /** Where it is: under a key of the storage, or only in memory. */
  place: string | Play;
  /** Why it cannot be opened, if that is known. */
  fault?: string;
}

export function summaryOf({ game, moves, isAided, isOver }: Play): Summary {
  // Another level of Cross Clear always follows.
  const isFinished = isOver && game.name !== "crossclear";
  return { score: game.score, moves, isFinished, isAided };
}

export const currentKey = (name: string): string => `game.${name}`;

export function asCurrent(name: string, text: string, isAided: boolean): Changes {
  return { [currentKey(name)]: text, [`aided.${name}`]: String(isAided) };
}

/** Playing a long game through is slow, so the last one is remembered. */
let examined: Kept | undefined;

/** The game that a reload would open. */
export function currentGame(name: string): Kept | undefined {
  const place = currentKey(name);
  const [text, isAided] = [read(place), read(`aided.${name}`) === "true"];
  if (text === undefined) return undefined;
  if (examined?.text !== text || examined.place !== place) {
    examined = { score: 0, moves: 0, isFinished: false, isAided, time: 0, text, place };
    try {
      Object.assign(examined, summaryOf(Play.open(text, isAided)));
    } catch (error) {
      examined.fault = causeOf(error);
    }
  }
  return { ...examined, isAided: isAided || examined.isAided, time: Date.now() };
}

/** Each has a key of its own, so that tabs never write over each other. */
export function asEarlier(name: string, text: string, summary: Summary): Changes {
  const { score, moves, isFinished, isAided } = summary;
  const header = JSON.stringify({ time: Date.now(), score, moves, isFinished, isAided });
  const [id = 0n] = crypto.getRandomValues(new BigUint64Array(1));
  return { [`earlier.${name}.${id.toString(36)}`]: `${header}\n${text}` };
}

export function earlierGames(name: string): Kept[] {
  return keysFrom(`earlier.${name}.`).map((place) => {
    const value = read(place) ?? "";
    const [header = ""] = value.split("\n", 1);
    const figures = figuresOf(header);
    if (figures) return { ...figures, text: value.slice(header.length + 1), place };
    const unknown = { score: 0, moves: 0, isFinished: false, isAided: true, time: 0 };
    return { ...unknown, text: value, place, fault: "its first line cannot be read" };
  });
}

function figuresOf(header: string): (Summary & { time: number }) | undefined {
  try {
    const { time, score, moves, isFinished, isAided } = JSON.parse(header) as Kept;
    const isSound = [time, score, moves].every(Number.isSafeInteger);
    return isSound ? { time, score, moves, isFinished, isAided } : undefined;
  } catch {
    return undefined;
  }
}
