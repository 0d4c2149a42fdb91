import type { Command } from "./steering";

const DELAY_MS = 170;
const REPEAT_MS = 40;

/**
 * Repeats the latest of the commands that are held. The system's own key repeat is too slow for
 * Tetris, and stops for good when another key is pressed.
 */
export class Repeater {
  readonly #play: (command: Command) => void;
  #held: Command[] = [];
  #timer: number | undefined;

  constructor(play: (command: Command) => void) {
    this.#play = play;
  }

  hold(command: Command): void {
    this.#held = [...this.#held.filter((other) => other !== command), command];
    this.#repeatAfter(DELAY_MS);
  }

  release(command: Command): void {
    const wasRepeating = this.#held.at(-1) === command;
    this.#held = this.#held.filter((other) => other !== command);
    if (wasRepeating) this.#repeatAfter(DELAY_MS);
  }

  #repeatAfter(ms: number): void {
    clearTimeout(this.#timer);
    const command = this.#held.at(-1);
    if (!command) return;
    this.#timer = setTimeout(() => {
      this.#repeatAfter(REPEAT_MS);
      this.#play(command);
    }, ms);
  }
}
