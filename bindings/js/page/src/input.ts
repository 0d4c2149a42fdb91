// Keys, the pointer and the touch pad.

import type { Control } from "gridrules";
import { box, element, setText } from "./dom";
import type { Table } from "./table";

const CONTROLS: Record<string, Control> = {
  arrowleft: "left",
  arrowright: "right",
  arrowup: "up",
  arrowdown: "down",
  " ": "go",
  enter: "go",
  x: "up",
  z: "back",
  a: "half",
  c: "hold",
};
const KEY_NAMES: Record<Control, string> = {
  left: "←",
  right: "→",
  up: "↑",
  down: "↓",
  go: "Space",
  back: "Z",
  half: "A",
  hold: "C",
};
/** The letters that stand for the buttons with these ids. */
const SHORTCUTS: Record<string, string> = {
  u: "undo",
  backspace: "undo",
  h: "hint",
  b: "bot",
  p: "pause",
  n: "new",
};
const SHORTCUT_HELP = "U undoes, H hints, B lets the bot play, P pauses and N deals anew.";

const SWIPE_PIXELS = 24;

export class Controls {
  readonly #table: Table;

  constructor(table: Table) {
    this.#table = table;
    addEventListener("keydown", (event) => this.#keyDown(event));
    addEventListener("keyup", ({ key }) => this.#release(CONTROLS[key.toLowerCase()]));
    addEventListener("blur", () => table.session.release());
    this.#watchPointer();
  }

  /** Names the game's controls, in the help and on the pad. */
  draw(): void {
    const { session, game } = this.#table;
    const controls = [...session.controls()];
    const keys = controls.map(([control, label]) => `${KEY_NAMES[control]}\u00a0${label}`);
    setText(box("keys"), `${keys.join(", ")}. ${SHORTCUT_HELP}`);
    const onPad = game.name === "tetris" ? controls : [];
    box("pad").replaceChildren(...onPad.map(([control, label]) => this.#padButton(control, label)));
  }

  #padButton(control: Control, label: string): HTMLElement {
    const made = element("button", "", label.charAt(0).toUpperCase() + label.slice(1));
    made.onpointerdown = () => this.#table.press(control, true);
    made.onpointerup = made.onpointercancel = made.onpointerleave = () => this.#release(control);
    made.onkeydown = ({ key }) => {
      if (CONTROLS[key.toLowerCase()] === "go") this.#table.press(control);
    };
    made.oncontextmenu = (event) => event.preventDefault();
    return made;
  }

  #keyDown(event: KeyboardEvent): void {
    const key = event.key.toLowerCase();
    const [control, shortcut] = [CONTROLS[key], SHORTCUTS[key]];
    const owners = `dialog, input, select${control === "go" ? ", button" : ""}`;
    const isTaken = event.target instanceof Element && event.target.closest(owners);
    if (isTaken || event.ctrlKey || event.metaKey || event.altKey || !(control ?? shortcut)) return;
    event.preventDefault();
    if (event.repeat) {
      // A held key takes back moves, but must not run on into the game before.
      if (shortcut === "undo") this.#table.undo();
      return;
    }
    if (shortcut) box(shortcut).click();
    if (control) {
      this.#table.board.root.focus({ preventScroll: true });
      this.#table.press(control, true);
    }
  }

  #release(control: Control | undefined): void {
    if (control) this.#table.session.release(control);
  }

  #watchPointer(): void {
    const [table, surface] = [this.#table, box("cells")];
    let drag: { x: number; y: number; hasMoved: boolean; isSpent: boolean } | undefined;
    const hasCursor = () => table.session.cursor !== undefined;
    const point = ({ clientX, clientY }: PointerEvent) =>
      table.point(table.board.cellAt(clientX, clientY));

    surface.onpointerdown = (event) => {
      if (event.button !== 0) return;
      surface.setPointerCapture(event.pointerId);
      drag = { x: event.clientX, y: event.clientY, hasMoved: false, isSpent: false };
      point(event);
    };
    surface.onpointermove = (event) => {
      point(event);
      if (!drag || drag.isSpent || hasCursor()) return;
      const isTetris = table.game.name === "tetris";
      const [across, down] = [event.clientX - drag.x, event.clientY - drag.y];
      const isSideways = Math.abs(across) > Math.abs(down);
      const needed = isTetris ? table.board.cellPixels * (isSideways ? 1 : 3) : SWIPE_PIXELS;
      if (Math.max(Math.abs(across), Math.abs(down)) < needed) return;
      const upright = isTetris ? (down > 0 ? "go" : "hold") : down > 0 ? "down" : "up";
      table.press(isSideways ? (across > 0 ? "right" : "left") : upright);
      // A Tetris piece follows the finger sideways. Any other swipe is one move.
      const x = drag.x + Math.sign(across) * needed;
      drag = { x, y: event.clientY, hasMoved: true, isSpent: !(isTetris && isSideways) };
    };
    surface.onpointerup = (event) => {
      const isOnBoard = table.board.cellAt(event.clientX, event.clientY) !== undefined;
      if (drag && !drag.hasMoved && isOnBoard) {
        if (hasCursor()) table.press("go");
        else if (table.game.name === "tetris") table.press("up");
      }
      drag = undefined;
    };
    surface.onpointercancel = surface.onpointerleave = () => {
      drag = undefined;
      table.point(undefined);
    };
  }
}
