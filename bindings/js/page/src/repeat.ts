// The sliders for how a held key repeats in Tetris.

import { box, byId, setText } from "./dom";
import { read, write } from "./storage";
import type { Table } from "./table";

const slider = (name: string) => byId(`repeat-${name}`, HTMLInputElement);

export function watchRepeat(table: Table): void {
  for (const name of ["delay", "interval"]) {
    const [input, key] = [slider(name), `repeat.${name}`];
    const show = () => setText(box(`${input.id}-ms`), `${input.value} ms`);
    // The slider brings a stored number into its range.
    input.value = String(Number(read(key)) || input.defaultValue);
    show();
    input.oninput = () => {
      show();
      applyRepeat(table);
      write({ [key]: input.value });
    };
  }
}

export function applyRepeat({ game, session }: Table): void {
  box("repeat").hidden = game.name !== "tetris";
  if (game.name === "tetris")
    session.setRepeat(slider("delay").valueAsNumber, slider("interval").valueAsNumber);
}
