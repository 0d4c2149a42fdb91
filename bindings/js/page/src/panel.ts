import type { Game, Placement, Values } from "gridrules";
import { element } from "./dom";
import type { Match } from "./match";
import { lookOf } from "./pieces";

/** What is shown beside the game's own values. */
interface Extras {
  best?: number;
  aimed?: Placement;
  match?: Match;
}

/** The figures and the trays of pieces beside one board. */
export class Panel {
  readonly #figures: HTMLElement;
  readonly #trays: HTMLElement;
  #shown = "";

  constructor(figures: HTMLElement, trays: HTMLElement) {
    [this.#figures, this.#trays] = [figures, trays];
  }

  draw(game: Game, { best, aimed, match }: Extras = {}): void {
    const values = game.values();
    const named = match ? matchFigures(values, match) : figuresOf(game, values, best);
    const figures = Object.entries(named).flatMap(([name, value]): [string, string][] =>
      value === undefined ? [] : [[name, value.toLocaleString("en")]],
    );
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
  // The aim can be taken back, so the preview that a first hold brings must stay unknown.
  return { held: piece, next: heldPiece === null ? [...next.slice(1), undefined] : next };
}

type Figures = Record<string, number | undefined>;

function figuresOf(game: Game, values: Values, best: number | undefined): Figures {
  const { level, lines, winningScore, timeLeftMs, attack, chain } = values;
  // Only the league's rules have a chain, and they are played for attack.
  if (chain !== undefined) return { Score: game.score, Best: best, Attack: attack, Chain: chain };
  return {
    Score: game.score,
    Goal: winningScore,
    Best: best,
    Level: level,
    Rows: lines,
    Seconds: timeLeftMs === undefined ? undefined : Math.ceil(timeLeftMs / 1000),
    Moves: level === undefined ? game.moves : undefined,
  };
}

function matchFigures({ attack, chain, level }: Values, { waiting }: Match): Figures {
  return { Attack: attack, Waiting: waiting[0], Chain: chain, Level: level };
}

function cardOf([name, value]: [string, string]): HTMLElement {
  const card = element("div", "", element("dt", "", name), element("dd", "", value));
  card.style.setProperty("--length", String(value.length));
  return card;
}

function tray(title: string, pieces: (number | undefined)[]): HTMLElement {
  const shapes = element("div", "shapes", ...pieces.map(shapeOf));
  return element("div", title.toLowerCase(), element("span", "", title), shapes);
}

function shapeOf(piece: number | undefined): HTMLElement {
  if (piece === undefined)
    return Object.assign(element("div", "shape unknown", "?"), { role: "img", ariaLabel: "?" });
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
