import type { Game, LastStep, Tile } from "gridrules";
import { element, setText } from "./dom";
import { lookOf } from "./pieces";

/** A tile, or the outline of where one would land. */
export type Face = Tile & { isGhost?: boolean };

/** What is drawn over the game, by cell index. */
export interface Marks {
  faces?: Map<number, Face>;
  lit?: number[];
  hinted?: number[];
  /** The cell that a hint says to choose. */
  target?: number;
  cursor?: number;
  arrow?: string;
}

/** The elements that one board draws in. */
export interface BoardParts {
  root: HTMLElement;
  cells: HTMLElement;
  effects: HTMLElement;
  arrow?: HTMLElement;
}

const EMPTY: Face = { label: "", fill: "", ink: "" };
const SLIDE_MS = 110;
const FADE_MS = 220;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** The grid of tiles, and their motion. */
export class Board {
  readonly root: HTMLElement;
  readonly #parts: BoardParts;
  #cells: HTMLElement[] = [];
  #faces: Face[] = [];
  #cols = 0;
  /** The index of the first cell that is shown. */
  #first = 0;

  constructor(parts: BoardParts) {
    [this.root, this.#parts] = [parts.root, parts];
  }

  /** The cell under a point of the screen. */
  cellAt(x: number, y: number): number | undefined {
    const { left, top, width, height } = this.#parts.cells.getBoundingClientRect();
    if (x < left || y < top || x >= left + width || y >= top + height) return undefined;
    const count = (pixels: number) => Math.floor((pixels * this.#cols) / width);
    return this.#first + count(y - top) * this.#cols + count(x - left);
  }

  get cellPixels(): number {
    return this.#parts.cells.clientWidth / this.#cols;
  }

  /** With `step`, tiles move as they did in it. */
  draw(game: Game, marks: Marks, step?: LastStep): void {
    const isSameSize = this.#fit(game);
    const before = this.#faces;
    this.#faces = facesOf(game, marks);
    this.#cells.forEach((cell, index) => {
      const face = this.#faces[index] ?? EMPTY;
      if (!isSameSize || !looksAlike(face, before[index])) cell.replaceChildren(tileOf(face));
      cell.classList.toggle("lit", marks.lit?.includes(index) ?? false);
      cell.classList.toggle("hinted", marks.hinted?.includes(index) ?? false);
      cell.classList.toggle("target", marks.target === index);
      cell.classList.toggle("cursor", marks.cursor === index);
    });
    this.root.classList.toggle("pointing", Boolean(marks.lit?.length));
    if (this.#parts.arrow) setText(this.#parts.arrow, marks.arrow ?? "");
    if (step && isSameSize && !reducedMotion.matches) this.#animate(step, before);
  }

  /** Gives whether the grid was already right. */
  #fit({ rows, cols, hiddenRows }: Game): boolean {
    const first = hiddenRows * cols;
    if (this.#cells.length === rows * cols && this.#cols === cols && this.#first === first)
      return true;
    [this.#cols, this.#first] = [cols, first];
    this.#cells = Array.from({ length: rows * cols }, () => element("div", "cell"));
    this.#parts.cells.replaceChildren(...this.#cells.slice(first));
    this.root.style.setProperty("--rows", String(rows - hiddenRows));
    this.root.style.setProperty("--cols", String(cols));
    return false;
  }

  #animate(step: LastStep, before: Face[]): void {
    for (const running of this.root.getAnimations({ subtree: true })) running.finish();
    const tile = (index: number) => this.#cells[index]?.firstElementChild;
    const slide = { duration: SLIDE_MS, easing: "ease-out", fill: "backwards" } as const;
    const afterwards = { ...slide, delay: SLIDE_MS };

    for (const [from, to] of step.moved) {
      const path = { translate: [this.#offset(from, to), "0 0"] };
      if (step.merged.includes(to)) this.#effect(this.#copy(before[from], to), path, SLIDE_MS);
      else tile(to)?.animate(path, step.clearedCells.length > 0 ? afterwards : slide);
    }
    for (const index of step.merged) {
      const stayed = before[index]?.label && !step.moved.some(([from]) => from === index);
      if (stayed) this.#effect(this.#copy(before[index], index), {}, SLIDE_MS);
      tile(index)?.animate({ scale: [0, 1.18, 1], offset: [0, 0.01, 1] }, afterwards);
    }
    for (const index of step.spawned) tile(index)?.animate({ scale: [0, 1] }, afterwards);

    if (step.clearedRows.length > 0) {
      for (const row of step.clearedRows) {
        const flash = this.#placed(element("div", "flash"), row * this.#cols);
        this.#effect(flash, { opacity: [1, 0.9, 0], scale: ["1", "1", "1 0.1"] }, 1.5 * FADE_MS);
      }
      return;
    }
    for (const index of step.locked)
      tile(index)?.animate({ filter: ["brightness(1.8)", "none"] }, FADE_MS);
    for (const index of step.clearedCells) {
      this.#effect(this.#copy(before[index], index), { scale: [1, 0.2], opacity: [1, 0] }, FADE_MS);
    }
  }

  /** Shows an element only while it is animated. */
  #effect(target: HTMLElement, frames: PropertyIndexedKeyframes, duration: number): void {
    this.#parts.effects.append(target);
    const animation = target.animate(frames, { duration, easing: "ease-out", fill: "forwards" });
    animation.onfinish = () => target.remove();
  }

  #copy(face: Face | undefined, index: number): HTMLElement {
    return this.#placed(element("div", "cell", tileOf(face ?? EMPTY)), index);
  }

  #placed(target: HTMLElement, index: number): HTMLElement {
    [target.style.left, target.style.top] = this.#distance(index, this.#first);
    return target;
  }

  #offset(index: number, origin: number): string {
    return this.#distance(index, origin).join(" ");
  }

  #distance(index: number, origin: number): [x: string, y: string] {
    const cols = this.#cols;
    const across = (index % cols) - (origin % cols);
    const down = Math.floor(index / cols) - Math.floor(origin / cols);
    return [`calc(var(--cell) * ${across})`, `calc(var(--cell) * ${down})`];
  }
}

function facesOf(game: Game, marks: Marks): Face[] {
  const { piece } = game.values();
  return game.tiles().map((tile, index) => {
    const marked = marks.faces?.get(index);
    if (typeof piece !== "number" || !["@", ":"].includes(tile.label)) return marked ?? tile;
    // A piece that is being aimed is drawn by the marks alone.
    if (marks.faces) return marked ?? EMPTY;
    const { letter, fill, ink } = lookOf(piece);
    return { label: letter, fill, ink, isGhost: tile.label === ":" };
  });
}

function looksAlike(face: Face, other: Face | undefined): boolean {
  return face.label === other?.label && face.fill === other.fill && face.isGhost === other.isGhost;
}

function tileOf({ label, fill, ink, isGhost }: Face): HTMLElement {
  const tile = element("div", isGhost ? "tile ghost" : "tile");
  tile.textContent = label;
  tile.style.setProperty("--fill", fill);
  tile.style.setProperty("--label", ink);
  tile.style.setProperty("--length", String(label.length));
  return tile;
}
