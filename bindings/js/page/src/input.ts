// Keys, the pointer and the touch pad.

import { box, element } from "./dom";
import { Repeater } from "./repeat";
import type { Command } from "./steering";
import type { Table } from "./table";

const COMMANDS: Record<string, Command> = {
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
/** The letters that stand for the buttons with these ids. */
const SHORTCUTS: Record<string, string> = {
  u: "undo",
  backspace: "undo",
  h: "hint",
  b: "bot",
  p: "pause",
  n: "new",
};
export const SHORTCUT_HELP = "U undoes, H hints, B lets the bot play, P pauses and N deals anew.";

const SWIPE_PIXELS = 24;

export class Controls {
  readonly #table: Table;
  readonly #sideways = new Repeater((command) => this.#table.command(command));
  readonly #upright = new Repeater((command) => this.#table.command(command));

  constructor(table: Table) {
    this.#table = table;
    addEventListener("keydown", (event) => this.#keyDown(event));
    addEventListener("keyup", ({ key }) => this.#release(COMMANDS[key.toLowerCase()]));
    addEventListener("blur", () =>
      Object.values(COMMANDS).forEach((command) => this.#release(command)),
    );
    this.#watchPointer();
  }

  drawPad(): void {
    const buttons = Object.entries(this.#table.steering.pad).map(([name, label]) => {
      const [command, made] = [name as Command, element("button", "", label)];
      made.onpointerdown = () => this.#press(command);
      made.onpointerup = made.onpointercancel = made.onpointerleave = () => this.#release(command);
      made.onkeydown = ({ key }) => {
        if (COMMANDS[key.toLowerCase()] === "go") this.#table.command(command);
      };
      made.oncontextmenu = (event) => event.preventDefault();
      return made;
    });
    box("pad").replaceChildren(...buttons);
  }

  #keyDown(event: KeyboardEvent): void {
    const key = event.key.toLowerCase();
    const [command, shortcut] = [COMMANDS[key], SHORTCUTS[key]];
    const owners = `dialog, input, select${command === "go" ? ", button" : ""}`;
    const isTaken = event.target instanceof Element && event.target.closest(owners);
    if (isTaken || event.ctrlKey || event.metaKey || event.altKey || !(command ?? shortcut)) return;
    event.preventDefault();
    if (event.repeat) {
      // A held key takes back moves, but must not run on into the game before.
      if (shortcut === "undo") this.#table.undo();
      return;
    }
    if (shortcut) box(shortcut).click();
    if (command) {
      this.#table.board.root.focus({ preventScroll: true });
      this.#press(command);
    }
  }

  #press(command: Command): void {
    this.#table.command(command);
    if (this.#table.steering.repeating.includes(command)) this.#repeaterOf(command).hold(command);
  }

  #release(command: Command | undefined): void {
    if (command) this.#repeaterOf(command).release(command);
  }

  #repeaterOf(command: Command): Repeater {
    return command === "left" || command === "right" ? this.#sideways : this.#upright;
  }

  #watchPointer(): void {
    const [table, surface] = [this.#table, box("cells")];
    let drag: { x: number; y: number; hasMoved: boolean; isSpent: boolean } | undefined;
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
      if (!drag || drag.isSpent || table.steering.point) return;
      const isTetris = table.game.name === "tetris";
      const [across, down] = [event.clientX - drag.x, event.clientY - drag.y];
      const isSideways = Math.abs(across) > Math.abs(down);
      const needed = isTetris ? table.board.cellPixels * (isSideways ? 1 : 3) : SWIPE_PIXELS;
      if (Math.max(Math.abs(across), Math.abs(down)) < needed) return;
      const upright = isTetris ? (down > 0 ? "go" : "hold") : down > 0 ? "down" : "up";
      table.command(isSideways ? (across > 0 ? "right" : "left") : upright);
      // A Tetris piece follows the finger sideways. Any other swipe is one move.
      const x = drag.x + Math.sign(across) * needed;
      drag = { x, y: event.clientY, hasMoved: true, isSpent: !(isTetris && isSideways) };
    };
    surface.onpointerup = (event) => {
      const isOnBoard = table.board.cellAt(event.clientX, event.clientY) !== undefined;
      if (drag && !drag.hasMoved && isOnBoard) {
        if (table.steering.point) table.command("go");
        else if (table.game.name === "tetris") table.command("up");
      }
      drag = undefined;
    };
    surface.onpointercancel = surface.onpointerleave = () => {
      drag = undefined;
      table.point(undefined);
    };
  }
}
