import type { Game, Placement } from "gridrules";
import type { Face, Marks } from "../board";
import { cornered, leftOf, lookOf, topOf } from "../pieces";
import type { Command, Steering } from "./steering";

const shapeOf = ({ cells }: Placement) => String(cornered(cells).sort());
const colOf = ({ cells }: Placement) => leftOf(cells);
/** Actions count up through a piece's turns, and `placements()` promises no order. */
const byAction = (a: Placement, b: Placement) => (a.actions[0] ?? 0) - (b.actions[0] ?? 0);

/** The presets of Tetris in which nothing falls, and an action is a whole placement. */
export class Aim implements Steering {
  readonly help: string;
  readonly pad: Steering["pad"];
  readonly repeating = ["left", "right"] as const;
  #choices: Placement[] = [];
  #chosen: Placement | undefined;
  /** The save of the game that the choices are for. */
  #save = "";

  constructor(isModern: boolean) {
    const more = isModern ? " Down reaches under an overhang, and C holds." : "";
    this.help = `Left, Right and Up choose a place, and Space plays it.${more}`;
    const modern = isModern ? { down: "Under", hold: "Hold" } : {};
    this.pad = { left: "Left", right: "Right", ...modern, up: "Turn", go: "Place" };
  }

  command(game: Game, command: Command): number | undefined {
    const now = this.#current(game);
    if (!now || command === "go") return now?.actions[0];
    const ofPiece = this.#choices.filter(({ hold }) => hold === now.hold);
    const alike = ofPiece.filter((other) => shapeOf(other) === shapeOf(now));
    const col = colOf(now);
    const candidates = (): Placement[] => {
      switch (command) {
        case "left":
          return alike.filter((other) => colOf(other) < col);
        case "right":
          return alike.filter((other) => colOf(other) > col);
        case "down":
          return [
            after(
              alike.filter((other) => colOf(other) === col),
              now,
              1,
            ),
          ];
        case "hold":
          return this.#choices.filter(({ hold }) => hold !== now.hold);
        default: {
          const shapes = [...new Set(ofPiece.map(shapeOf))];
          const turned = after(shapes, shapeOf(now), command === "back" ? -1 : 1);
          return ofPiece.filter((other) => shapeOf(other) === turned);
        }
      }
    };
    this.#chosen = nearest(candidates(), col) ?? now;
    return undefined;
  }

  marks(game: Game): Marks {
    const chosen = this.#current(game);
    const { piece, heldPiece, nextPiece } = game.values();
    const aimed = chosen?.hold ? (heldPiece ?? nextPiece) : piece;
    const faces = new Map<number, Face>();
    if (!chosen || typeof aimed !== "number") return { faces };
    const { letter, fill, ink } = lookOf(aimed);
    const [cells, lift] = [game.cells, Math.max(0, topOf(chosen.cells) - game.hiddenRows)];
    for (const [rise, isGhost] of [
      [0, true],
      [lift, false],
    ] as const) {
      for (const [row, col] of chosen.cells) {
        const index = (row - rise) * game.cols + col;
        if (!cells[index]) faces.set(index, { label: letter, fill, ink, isGhost });
      }
    }
    return { faces };
  }

  describe(game: Game): string {
    const action = this.#current(game)?.actions[0];
    return action === undefined ? "" : game.actionName(action);
  }

  #current(game: Game): Placement | undefined {
    const save = game.save();
    if (save !== this.#save) {
      [this.#save, this.#choices] = [save, game.placements().sort(byAction)];
      const [first] = this.#choices;
      const isUpright = (other: Placement) =>
        first && !other.hold && shapeOf(other) === shapeOf(first);
      this.#chosen = nearest(this.#choices.filter(isUpright), game.cols / 2 - 2) ?? first;
    }
    return this.#chosen;
  }
}

/** Of those nearest to a column, the first. */
function nearest(placements: Placement[], col: number): Placement | undefined {
  const distance = (placement: Placement) => Math.abs(colOf(placement) - col);
  return placements.toSorted((a, b) => distance(a) - distance(b))[0];
}

function after<T>(ring: T[], item: T, step: number): T {
  return ring.at((ring.indexOf(item) + step) % ring.length) ?? item;
}
