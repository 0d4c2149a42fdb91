import type { Game, Replay } from "gridrules";
import type { Board } from "./board";
import { box, button, byId, say, setText } from "./dom";
import { drawPanel } from "./panel";

const STEP_MS = 140;
const LONGEST_WAIT_MS = 500;

/** Shows a replay at any of its inputs. */
export class Viewer {
  readonly #slider = byId("scrub", HTMLInputElement);
  readonly #board: Board;
  #shown: { replay: Replay; game: Game; count: number } | undefined;
  #timer: number | undefined;

  /** `resume` is given the replay up to the place that is shown. */
  constructor(board: Board, resume: (replay: Replay) => void) {
    this.#board = board;
    this.#slider.oninput = () => {
      this.#stop();
      this.#seek(this.#slider.valueAsNumber);
    };
    button("scrub-play").onclick = () => (this.#timer === undefined ? this.#run() : this.#stop());
    button("scrub-resume").onclick = () => {
      if (this.#shown) resume(this.#shown.replay.upTo(this.#shown.count));
    };
  }

  open(replay: Replay): void {
    this.close();
    this.#shown = { replay, game: replay.upTo(0).game(), count: 0 };
    this.#slider.max = String(replay.length);
    box("scrubber").hidden = false;
    this.#seek(0);
    this.#slider.focus();
  }

  close(): void {
    this.#stop();
    this.#shown = undefined;
    box("scrubber").hidden = true;
  }

  #seek(count: number): void {
    const shown = this.#shown;
    if (!shown) return;
    const input = count === shown.count + 1 ? shown.replay.input(shown.count) : undefined;
    const before = String(shown.game.cells);
    if (input) {
      shown.game.play(input);
    } else {
      const start = shown.replay.upTo(count);
      shown.game = start.game();
      start.free();
    }
    this.#slider.valueAsNumber = shown.count = count;
    const hasMoved = input && before !== String(shown.game.cells);
    this.#board.draw(shown.game, {}, hasMoved ? shown.game.lastStep : undefined);
    drawPanel(shown.game, undefined);
    say(`Replay: input ${count} of ${shown.replay.length}.`);
  }

  #run(): void {
    if (this.#shown?.count === this.#shown?.replay.length) this.#seek(0);
    setText(button("scrub-play"), "Stop");
    const next = () => {
      const input = this.#shown?.replay.input(this.#shown.count);
      if (!input) {
        this.#stop();
        return;
      }
      this.#timer = setTimeout(
        () => {
          this.#seek(this.#slider.valueAsNumber + 1);
          next();
        },
        input.type === "advance" ? Math.min(input.ms, LONGEST_WAIT_MS) : STEP_MS,
      );
    };
    next();
  }

  #stop(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    setText(button("scrub-play"), "Play");
  }
}
