// The figures and pieces beside the board.

import type { Game, Values } from "gridrules";
import { box, element } from "./dom";
import { lookOf } from "./pieces";

let shown = "";

export function drawPanel(game: Game, best: number | undefined): void {
  const values = game.values();
  const figures = figuresOf(game, values, best);
  const next = values.pieceQueue ?? (values.nextPiece === undefined ? [] : [values.nextPiece]);
  const wanted = JSON.stringify([figures, next, values.heldPiece]);
  if (wanted === shown) return;
  shown = wanted;

  const figure = ([name, value]: [string, string]) =>
    element("div", "", element("dt", "", name), element("dd", "", value));
  box("figures").replaceChildren(...figures.map(figure));
  const held = values.heldPiece;
  box("pieces").replaceChildren(
    ...(held === undefined ? [] : [tray("Hold", held === null ? [] : [held])]),
    ...(next.length > 0 ? [tray("Next", next)] : []),
  );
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
