import type { Game, Place, Placement } from "gridrules";
import type { Versus } from "gridrules/bots";
import { NO_DOWNLOAD } from "./faults";

export interface Question {
  /** A game's, or with `bot` a match's. */
  save: string;
  /** How many Tetris pieces were given, if the game shows others too. */
  knownPieces?: number | undefined;
  /** The spec of the match's player 1. */
  bot?: string;
  /** Whether a perfect clear is wanted, and no bot's move. */
  seeksClear?: boolean;
}

/** A perfect clear, or why there is none. */
export type Clearing = Placement[] | string;
export type Move = number[] | Place | Clearing;
export type Answer = { id: number; move: Move } | { id: number; cause: string };

export function startWorker(): Worker {
  return new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
}

/** Asks the bot, which thinks in a worker. That starts with the first question. */
export class Adviser {
  #worker: Worker | undefined;
  #asked = 0;
  #seeksClear = false;
  #waiting: { resolve(move?: Move): void; reject(error: Error): void } | undefined;

  get isThinking(): boolean {
    return this.#waiting !== undefined;
  }

  get isSeekingClear(): boolean {
    return this.isThinking && this.#seeksClear;
  }

  /** Gives the actions of its next move, or `undefined` if the question is cancelled. */
  ask(game: Game, knownPieces?: number): Promise<number[] | undefined> {
    return this.#post({ save: game.save(), knownPieces }) as Promise<number[] | undefined>;
  }

  /** The same for a bot's placement as player 1 of a match. */
  askIn(versus: Versus, bot: string): Promise<Place | undefined> {
    return this.#post({ save: versus.save(), bot }) as Promise<Place | undefined>;
  }

  /** The same for a perfect clear. */
  askForClear(game: Game, knownPieces?: number): Promise<Clearing | undefined> {
    const question = { save: game.save(), knownPieces, seeksClear: true };
    return this.#post(question) as Promise<Clearing | undefined>;
  }

  cancel(): void {
    // That search can take minutes, where a bot's soon ends.
    if (this.isSeekingClear) {
      this.#worker?.terminate();
      this.#worker = undefined;
    }
    this.#asked += 1;
    this.#waiting?.resolve();
    this.#waiting = undefined;
  }

  #post(question: Question): Promise<Move | undefined> {
    this.cancel();
    this.#seeksClear = question.seeksClear ?? false;
    this.#worker ??= this.#start();
    this.#worker.postMessage({ ...question, id: this.#asked });
    return new Promise((resolve, reject) => (this.#waiting = { resolve, reject }));
  }

  #start(): Worker {
    const worker = startWorker();
    worker.onmessage = ({ data }: MessageEvent<Answer>) => this.#settle(data);
    worker.onerror = () => {
      this.#worker = undefined;
      this.#settle({ id: this.#asked, cause: NO_DOWNLOAD });
    };
    return worker;
  }

  #settle(answer: Answer): void {
    if (answer.id !== this.#asked) return;
    if ("move" in answer) this.#waiting?.resolve(answer.move);
    else this.#waiting?.reject(new Error(answer.cause));
    this.#waiting = undefined;
  }
}
