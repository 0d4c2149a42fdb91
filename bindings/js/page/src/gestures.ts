// Taps, drags and swipes, on the board and the room around it.

import type { Control } from "gridrules";
import { box } from "./dom";
import type { Table } from "./table";

/** A finger that strays further has not tapped. */
const TAP_PIXELS = 10;
const SWIPE_PIXELS = 24;
/** A drop cannot be steered, so it takes a long swipe. */
const DROP_PIXELS = 56;

/** What a pointer does while it is down. Distances are from where it went down. */
interface Gesture {
  move?(across: number, down: number): void;
  end(across: number, down: number, isTap: boolean, isOnBoard: boolean): void;
}

export function gestureHelp({ game, session }: Table): string {
  if (game.name === "2048") return "Swipe up, down, left or right.";
  if (game.name !== "tetris") return "Tap to choose, or press and slide to look first.";
  const hold = session.controls().has("hold") ? ", up to hold" : "";
  return `Drag to move, tap to turn, swipe down to drop${hold}.`;
}

export function watchGestures(table: Table): void {
  const stage = box("stage");
  let drag: { start: PointerEvent; gesture: Gesture; isTap: boolean } | undefined;
  const cellAt = ({ clientX, clientY }: PointerEvent) => table.board.cellAt(clientX, clientY);
  const isOnBanner = ({ target }: Event) => box("banner").contains(target as Node);
  const follow = (event: PointerEvent) => {
    if (drag?.start.pointerId !== event.pointerId) return undefined;
    const [across, down] = [event.clientX - drag.start.clientX, event.clientY - drag.start.clientY];
    drag.isTap &&= Math.hypot(across, down) < TAP_PIXELS;
    drag.gesture.move?.(across, down);
    return { ...drag, across, down };
  };

  stage.onpointerdown = (event) => {
    const isBeside = event.pointerType === "mouse" && cellAt(event) === undefined;
    if (event.button !== 0 || isBeside || isOnBanner(event)) return;
    stage.setPointerCapture(event.pointerId);
    drag = { start: event, gesture: gestureOf(table), isTap: true };
    table.point(cellAt(event));
  };
  stage.onpointermove = (event) => {
    table.point(isOnBanner(event) ? undefined : cellAt(event));
    follow(event);
  };
  stage.onpointerup = (event) => {
    const ended = follow(event);
    if (!ended) return;
    drag = undefined;
    table.point(cellAt(event));
    ended.gesture.end(ended.across, ended.down, ended.isTap, cellAt(event) !== undefined);
  };
  stage.onpointercancel = stage.onpointerleave = ({ pointerId }) => {
    if (drag?.start.pointerId === pointerId) drag = undefined;
    table.point(undefined);
  };
  // Otherwise a quick swipe starts an unseen fling, and the next tap only stops that.
  stage.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
}

function gestureOf(table: Table): Gesture {
  if (table.session.cursor !== undefined) return choosing(table);
  return table.game.name === "tetris" ? steering(table) : sliding(table);
}

function choosing(table: Table): Gesture {
  return {
    end(_across, _down, _isTap, isOnBoard) {
      if (isOnBoard) table.press("go");
    },
  };
}

/** One move for each swipe, however long. */
function sliding(table: Table): Gesture {
  let isSpent = false;
  const slide = (across: number, down: number, pixels: number) => {
    if (isSpent || Math.hypot(across, down) < pixels) return;
    isSpent = true;
    table.press(directionOf(across, down));
  };
  return {
    move: (across, down) => slide(across, down, SWIPE_PIXELS),
    end: (across, down) => slide(across, down, TAP_PIXELS),
  };
}

/** The piece follows the finger sideways. A short swipe down lowers it, and a long one drops it. */
function steering(table: Table): Gesture {
  const cell = Math.max(table.board.cellPixels, TAP_PIXELS);
  /** Where the finger was when the piece last followed it. */
  let from: { across: number; down: number } | undefined;
  let isSpent = false;
  const press = (control: Control, times = 1) => {
    for (let count = 0; count < times; count++) table.press(control);
  };
  return {
    move(allAcross, allDown) {
      if (isSpent) return;
      const [across, down] = [allAcross - (from?.across ?? 0), allDown - (from?.down ?? 0)];
      const columns = Math.trunc(across / cell);
      if (columns !== 0 && Math.abs(across) > Math.abs(down)) {
        press(directionOf(across, 0), Math.abs(columns));
        from = { across: (from?.across ?? 0) + columns * cell, down: allDown };
      } else if (Math.abs(down) >= Math.max(DROP_PIXELS, 2 * cell)) {
        isSpent = true;
        press(down > 0 ? "go" : "hold");
      }
    },
    end(across, down, isTap) {
      if (isSpent || from) return;
      if (isTap) press("up");
      if (Math.hypot(across, down) < TAP_PIXELS) return;
      const direction = directionOf(across, down);
      if (direction === "up") press("hold");
      else press(direction, direction === "down" ? Math.max(1, Math.trunc(down / cell)) : 1);
    },
  };
}

function directionOf(across: number, down: number): Control {
  if (Math.abs(across) > Math.abs(down)) return across > 0 ? "right" : "left";
  return down > 0 ? "down" : "up";
}
