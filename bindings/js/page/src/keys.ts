// The keyboard. Keys go by their place, whatever letters a layout puts on them.

import type { Control } from "gridrules";
import { box, element, isDialogOpen } from "./dom";
import { canPlan } from "./plan";
import { SOLO_BUTTONS, type Table } from "./table";

/** The first of each is the one that the help shows. */
const CONTROL_KEYS: Record<Control, string[]> = {
  left: ["ArrowLeft"],
  right: ["ArrowRight"],
  up: ["ArrowUp", "KeyX"],
  down: ["ArrowDown"],
  go: ["Space", "Enter", "NumpadEnter"],
  back: ["KeyZ"],
  half: ["KeyA"],
  hold: ["KeyC"],
};
/** Those that stand for the buttons with these ids. */
const BUTTON_KEYS: Record<string, string[]> = {
  undo: ["KeyU", "Backspace"],
  redo: ["KeyR"],
  hint: ["KeyH"],
  perfect: ["KeyF"],
  bot: ["KeyB"],
  pause: ["KeyP"],
  new: ["KeyN"],
};
const REPEATING_BUTTONS = ["undo", "redo"];
/** For so long after a piece was dropped with Enter, another Enter was meant as a drop too. */
const RUN_ON_MS = 800;
const LIST_KEYS = ["ArrowUp", "ArrowDown", ...CONTROL_KEYS.go];
const CAPS: Record<string, string> = {
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
};

export function watchKeys(table: Table): void {
  /** What was clicked last. It has the focus, but the player's mind is on the board. */
  let clicked: Element | null = null;
  /** The list that a key is stepping through just now. */
  let browsed: HTMLSelectElement | undefined;

  const isForTarget = (target: Element, place: string) => {
    if (target instanceof HTMLInputElement) return place.startsWith("Arrow");
    if (target === clicked && !table.isAway) return place.endsWith("Enter");
    if (target instanceof HTMLSelectElement) return LIST_KEYS.includes(place);
    return target instanceof HTMLButtonElement && CONTROL_KEYS.go.includes(place);
  };

  addEventListener("pointerdown", ({ target }) => {
    document.body.classList.remove("tabbing");
    // A dialog gives the focus back to what opened it.
    if (target instanceof Element && !target.closest("dialog"))
      clicked = target.closest("button, select");
  });
  addEventListener("keydown", (event) => {
    const [place, { target }] = [placeOf(event), event];
    if (place === "Tab") {
      document.body.classList.add("tabbing");
      clicked = null;
    }
    // The focus can be outside an open dialog, as when the button that had it is removed.
    if (isDialogOpen() || event.altKey) return;
    if (event.ctrlKey || event.metaKey) {
      obeyChord(event);
    } else if (!(target instanceof Element && isForTarget(target, place))) {
      obey(table, event);
    } else if (target instanceof HTMLSelectElement && place.startsWith("Arrow")) {
      browsed = target;
      setTimeout(() => (browsed = undefined));
    }
  });
  // A new variant gives the board the focus, but arrows must be able to go on through the list.
  addEventListener("change", () => browsed?.focus());
  addEventListener("keyup", (event) => {
    browsed = undefined;
    const control = ownerOf(CONTROL_KEYS, event);
    if (control) table.session.release(control);
  });
  addEventListener("blur", () => table.session.release());
}

/** An item for each key that does something in this game. */
export function keyHelp({ session, game, play }: Table): HTMLElement[] {
  const item = ([place = ""]: string[], label: string) =>
    element("li", "", element("kbd", "", CAPS[place] ?? place.replace("Key", "")), ` ${label}`);
  const absent = [...(game.hasClock ? [] : ["pause"]), ...(play.match ? SOLO_BUTTONS : [])];
  if (!canPlan(play)) absent.push("perfect");
  const buttons = Object.entries(BUTTON_KEYS).filter(([id]) => !absent.includes(id));
  return [
    ...[...session.controls()].map(([control, label]) => item(CONTROL_KEYS[control], label)),
    ...buttons.map(([id, places]) => item(places, id)),
  ];
}

/** Undo and redo, as in other programs: by their letters, where the layout has those. */
function obeyChord(event: KeyboardEvent): void {
  const place = /^[a-z]$/i.test(event.key) ? `Key${event.key.toUpperCase()}` : placeOf(event);
  if (place !== "KeyZ" && place !== "KeyY") return;
  event.preventDefault();
  box(place === "KeyY" || event.shiftKey ? "redo" : "undo").click();
}

let lastDropByEnter = -Infinity;

function obey(table: Table, event: KeyboardEvent): void {
  const [control, id] = [ownerOf(CONTROL_KEYS, event), ownerOf(BUTTON_KEYS, event)];
  if (control ?? id) event.preventDefault();
  if (id && (!event.repeat || REPEATING_BUTTONS.includes(id))) box(id).click();
  if (control && !event.repeat) {
    table.board.root.focus({ preventScroll: true });
    if (placeOf(event).endsWith("Enter")) enter(table);
    else table.press(control, true);
  }
}

/** At the end it presses the banner's button, which Space must not: that is often still dropping. */
function enter(table: Table): void {
  if (table.isAway) return;
  if (!table.play.isOver) {
    if (table.game.name === "tetris") lastDropByEnter = performance.now();
    table.press("go");
  } else if (performance.now() - lastDropByEnter > RUN_ON_MS) {
    box("banner-action").click();
  }
}

function ownerOf<Name extends string>(keys: Record<Name, string[]>, event: KeyboardEvent) {
  return (Object.keys(keys) as Name[]).find((name) => keys[name].includes(placeOf(event)));
}

/** A keyboard on the screen gives no place, and a number pad's arrows are arrows. */
function placeOf({ code, key }: KeyboardEvent): string {
  if (code && !key.startsWith("Arrow")) return code;
  if (key === " ") return "Space";
  return key.length === 1 ? `Key${key.toUpperCase()}` : key;
}
