import { openSession, type Game, type Input, type Placement, type Replay } from "gridrules";
import type { Reviewed } from "gridrules/bots";
import type { Board } from "./board";
import { box, button, byId, isDialogOpen, say, setText } from "./dom";
import { aimedFaces, hintMarks } from "./marks";
import type { Panel } from "./panel";
import { inOneLine, resultOf } from "./result";
import { criticism, Review } from "./review";

const STEP_MS = 140;
const LONGEST_WAIT_MS = 500;

/** The ways out of the viewer. */
interface Exits {
  /** Is given the replay up to the place that is shown. */
  resume(replay: Replay): void;
  close(): void;
}

/** Shows a replay at any of its inputs. */
export class Viewer {
  readonly #slider = byId("scrub", HTMLInputElement);
  readonly #review = new Review((move) => {
    this.#stop();
    this.#seek(move.input, move);
  });
  readonly #board: Board;
  readonly #panel: Panel;
  #shown: { replay: Replay; game: Game; count: number; aimed?: Placement } | undefined;
  #timer: number | undefined;

  constructor(board: Board, panel: Panel, exits: Exits) {
    [this.#board, this.#panel] = [board, panel];
    this.#slider.oninput = () => {
      this.#stop();
      this.#seek(this.#slider.valueAsNumber);
    };
    button("scrub-play").onclick = () => (this.#timer === undefined ? this.#run() : this.#stop());
    button("scrub-resume").onclick = () => {
      if (this.#shown) exits.resume(this.#shown.replay.upTo(this.#shown.count));
    };
    button("scrub-close").onclick = () => exits.close();
    addEventListener("keydown", ({ key }) => {
      if (key === "Escape" && this.#shown && !isDialogOpen()) exits.close();
    });
  }

  open(replay: Replay): void {
    this.close();
    this.#shown = { replay, game: replay.upTo(0).game(), count: 0 };
    this.#review.reset(replay);
    this.#slider.max = String(replay.length);
    box("scrubber").hidden = false;
    this.#seek(0);
    this.#slider.focus();
  }

  close(): void {
    this.#stop();
    this.#review.reset();
    this.#shown = undefined;
    box("scrubber").hidden = true;
  }

  /** With one of the worst moves, it shows the better one. */
  #seek(count: number, worst: Reviewed | undefined = this.#review.at(count)): void {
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
    const { replay } = shown;
    // Its piece may have appeared part of the way through a wait.
    const game = worst?.waitMs ? shown.game.clone() : shown.game;
    if (worst?.waitMs) game.advance(worst.waitMs);
    const aimed = (shown.aimed = aimFor(game, replay.input(count)));
    const step = input && before !== String(game.cells) ? game.lastStep : undefined;
    const marks = { ...hintMarks(worst?.best, game), faces: aimed && aimedFaces(aimed, game) };
    this.#board.draw(game, marks, worst ? undefined : step);
    this.#review.select(worst);
    this.#panel.draw(game, { aimed });
    const result = game.isOver ? ` ${inOneLine(resultOf(game))}` : "";
    say(worst ? criticism(worst) : `Replay: input ${count} of ${replay.length}.${result}`);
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
      const isWholePiece = input.type === "place" || this.#shown?.aimed !== undefined;
      const stepMs = isWholePiece ? LONGEST_WAIT_MS : STEP_MS;
      this.#timer = setTimeout(
        () => {
          this.#seek(this.#slider.valueAsNumber + 1);
          next();
        },
        input.type === "advance" ? Math.min(input.ms, LONGEST_WAIT_MS) : stepMs,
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

/** In a game where no piece falls, the piece in hand, aimed as the next input will play it. */
function aimFor(game: Game, next: Input | undefined): Placement | undefined {
  if (game.name !== "tetris" || game.hasClock) return undefined;
  const isNext = ({ actions, cells, hold }: Placement) =>
    next?.type === "place"
      ? hold === next.hold && String([...cells].sort()) === String([...next.cells].sort())
      : next?.type === "step" && actions[0] === next.action;
  return game.placements().find(isNext) ?? openSession(game).aimed;
}
