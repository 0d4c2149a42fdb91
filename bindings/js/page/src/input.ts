// Sets up every way to play, and tells the player of them.

import { box, setText } from "./dom";
import { ignoreStrayPresses } from "./double";
import { gestureHelp, watchGestures } from "./gestures";
import { keyHelp, watchKeys } from "./keys";
import { drawPad } from "./pad";
import { applyRepeat, watchRepeat } from "./repeat";
import type { Table } from "./table";

export class Controls {
  readonly #table: Table;

  constructor(table: Table) {
    this.#table = table;
    ignoreStrayPresses();
    watchKeys(table);
    watchGestures(table);
    watchRepeat(table);
  }

  /** Fits the layout, the help and the pad to a new game. */
  draw(): void {
    const table = this.#table;
    document.body.dataset.game = table.game.name;
    setText(box("gestures"), gestureHelp(table));
    box("keys").replaceChildren(...keyHelp(table));
    drawPad(table);
    applyRepeat(table);
  }
}
