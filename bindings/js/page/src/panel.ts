import type { Game, Placement, Values } from "gridrules";
import { element } from "./dom";
import { lookOf } from "./pieces";

/** The figures and the trays of pieces beside one board. */
export class Panel {
  readonly #figures: HTMLElement;
  readonly #trays: HTMLElement;
  #shown = "";

  constructor(figures: HTMLElement, trays: HTMLElement) {
    [this.#figures, this.#trays] = [figures, trays];
  }

  draw(game: Game, { best, aimed }: { best?: number; aimed?: Placement } = {}): void {
    const values = game.values();
    const figures = figuresOf(game, values, best);
    const { held, next } = piecesOf(values, aimed);
    const wanted = JSON.stringify({ figures, held, next });
    if (wanted === this.#shown) return;
    this.#shown = wanted;

    this.#figures.replaceChildren(...figures.map(cardOf));
    this.#trays.replaceChildren(
      ...(held === undefined ? [] : [tray("Hold", held === null ? [] : [held])]),
      ...(next.length > 0 ? [tray("Next", next)] : []),
    );
  }
}

/** An aim that holds has not done so yet in the game, but to the player it has. */
function piecesOf(values: Values, aimed: Placement | undefined) {
  const { piece, heldPiece, nextPiece, pieceQueue } = values;
  const next = pieceQueue ?? (nextPiece === undefined ? [] : [nextPiece]);
  if (!aimed?.hold) return { held: heldPiece, next };
  return { held: piece, next: heldPiece === null ? next.slice(1) : next };
}

function figuresOf(game: Game, values: Values, best: number | undefined): [string, string][] {
  const { level, lines, winningScore, timeLeftMs } = values;
  const figures = {
    Score: game.score,
    Goal: winningScore,
    Best: best,
    Level: level,
    Rows: lines,
    Seconds: timeLeftMs === undefined ? undefined : Math.ceil(timeLeftMs / 1000),
    Moves: level === undefined ? game.moves : undefined,
  };
  return Object.entries(figures).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, value.toLocaleString("en")]],
  );
}

function cardOf([name, value]: [string, string]): HTMLElement {
  const card = element("div", "", element("dt", "", name), element("dd", "", value));
  card.style.setProperty("--length", String(value.length));
  return card;
}

function tray(title: string, pieces: number[]): HTMLElement {
  const shapes = element("div", "shapes", ...pieces.map(shapeOf));
  return element("div", title.toLowerCase(), element("span", "", title), shapes);
}

function shapeOf(piece: number): HTMLElement {
  const { letter, fill, shape } = lookOf(piece);
  const blocks = shape.map(([row, col]) => {
    const block = element("i");
    block.style.gridArea = `${row + 1} / ${col + 1}`;
    return block;
  });
  const whole = element("div", "shape", ...blocks);
  whole.style.setProperty("--fill", fill);
  return Object.assign(whole, { role: "img", ariaLabel: letter });
}
