// Tetris's buttons for the two thumbs.

import type { Control } from "gridrules";
import { box, element } from "./dom";
import type { Table } from "./table";

const THUMBS: Record<string, Control[]> = {
  "left-thumb": ["hold", "left", "down", "right"],
  "right-thumb": ["half", "back", "up", "go"],
};

export function drawPad(table: Table): void {
  const labels = table.game.name === "tetris" ? table.session.controls() : undefined;
  for (const [id, controls] of Object.entries(THUMBS)) {
    const buttons = controls.flatMap((control) => {
      const label = labels?.get(control);
      return label ? [padButton(table, control, label)] : [];
    });
    box(id).replaceChildren(...buttons);
  }
}

function padButton(table: Table, control: Control, label: string): HTMLElement {
  const made = element("button", "pictured", label.charAt(0).toUpperCase() + label.slice(1));
  const release = () => table.session.release(control);
  made.dataset.control = control;
  made.onpointerdown = ({ button }) => {
    if (button === 0) table.press(control, true);
  };
  made.onpointerup = made.onpointercancel = made.onpointerleave = release;
  // A key or a screen reader clicks with no pointer.
  made.onclick = ({ detail }) => {
    if (detail === 0) table.press(control);
  };
  made.oncontextmenu = (event) => event.preventDefault();
  return made;
}
