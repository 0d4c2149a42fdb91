import type { Game, Placement, Session } from "gridrules";
import { optionOf } from "./catalog";
import type { Play } from "./play";

export const CLEARED = "Perfect clear!";
export const STRAYED = "That leaves the perfect clear. Undo goes back to it.";

/** Whether it is Tetris with hold and kicks. */
export function isModern({ spec }: Game): boolean {
  return ["guideline", "placements"].includes(optionOf(spec, "preset") ?? "");
}

/** In a match, garbage would spoil a plan. */
export const canPlan = ({ game, match }: Play): boolean => isModern(game) && !match;

/** A perfect clear, which the player is shown piece by piece. */
export class Plan {
  /** Each with the stack that it is made on, by which it is found again after an undo. */
  readonly #steps: { stack: string; placement: Placement }[];
  #shown = 0;

  constructor(session: Session, placements: Placement[]) {
    const game = session.game();
    this.#steps = placements.map((placement) => {
      const stack = String(game.cells);
      game.place(placement);
      return { stack, placement };
    });
  }

  /** What to call the hint that it gave last. */
  get title(): string {
    return `Perfect clear, piece ${this.#shown + 1} of ${this.#steps.length}`;
  }

  /** Makes its step from this position the session's hint, if it has one. */
  suggestTo(session: Session): void {
    const game = session.game();
    const present = String(game.cells);
    this.#shown = this.#steps.findIndex(({ stack }) => stack === present);
    const wanted = this.#steps[this.#shown]?.placement;
    if (!wanted) return;
    const there = game.placements().filter(({ cells }) => String(cells) === String(wanted.cells));
    const found = there.find(({ hold }) => hold === wanted.hold) ?? there[0];
    if (found) session.suggest(found.actions);
  }
}
