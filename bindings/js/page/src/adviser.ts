import type { Game } from "gridrules";
import { NO_DOWNLOAD } from "./faults";

export interface Question {
  id: number;
  save: string;
  /** How many Tetris pieces were given, if the game shows others too. */
  knownPieces?: number | undefined;
}

export type Answer = { id: number; actions: number[] } | { id: number; cause: string };

/** Asks the bot, which thinks in a worker. That starts with the first question. */
export class Adviser {
  #worker: Worker | undefined;
  #asked = 0;
  #waiting: { resolve(actions?: number[]): void; reject(error: Error): void } | undefined;

  get isThinking(): boolean {
    return this.#waiting !== undefined;
  }

  /** Gives the actions of its next move, or `undefined` if the question is cancelled. */
  ask(game: Game, knownPieces?: number): Promise<number[] | undefined> {
    this.cancel();
    this.#worker ??= this.#start();
    const question: Question = { id: this.#asked, save: game.save(), knownPieces };
    this.#worker.postMessage(question);
    return new Promise((resolve, reject) => (this.#waiting = { resolve, reject }));
  }

  cancel(): void {
    this.#asked += 1;
    this.#waiting?.resolve();
    this.#waiting = undefined;
  }

  #start(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Answer>) => this.#settle(data);
    worker.onerror = () => {
      this.#worker = undefined;
      this.#settle({ id: this.#asked, cause: NO_DOWNLOAD });
    };
    return worker;
  }

  #settle(answer: Answer): void {
    if (answer.id !== this.#asked) return;
    if ("actions" in answer) this.#waiting?.resolve(answer.actions);
    else this.#waiting?.reject(new Error(answer.cause));
    this.#waiting = undefined;
  }
}
