// What a session's cursor, aim and hint look like on the board.

import type { Game, Placement, Session } from "gridrules";
import type { ShownMove } from "gridrules/bots";
import type { Face, Marks } from "./board";
import { lookOf, topOf } from "./pieces";

/** What moved the cursor last. The pointer needs no outline to show where it is. */
export type Pointing = "keys" | "pointer" | undefined;

const ARROWS = ["←", "↑", "→", "↓"];

export function marksOf(session: Session, game: Game, pointing: Pointing): Marks {
  const { aimed, cursor, hint } = session;
  const marks = hintMarks(hint, game);
  if (aimed) marks.faces = aimedFaces(aimed, game);
  if (cursor !== undefined && pointing) marks.lit = game.wouldRemove(cursor);
  if (pointing === "keys") marks.cursor = cursor;
  return marks;
}

/** Those of a move that the bot suggests. */
export function hintMarks(hint: ShownMove | undefined, { name }: Game): Marks {
  const action = hint?.actions[0];
  if (action === undefined) return {};
  if (name === "2048") return { hinted: hint?.cells, arrow: ARROWS[action] };
  return { hinted: hint?.cells, target: name === "tetris" ? undefined : action };
}

/** What is left of the hint, or nothing. */
export function hintText({ hint, aimed }: Session, title = "Best move"): string {
  if (!hint) return "";
  // The words of an aimed move are its place, and a hold in them is already made.
  const isAimed = aimed && aimed.actions[0] === hint.actions[0];
  return `${title}: ${hint.words}.${isAimed ? " It is lined up: just drop." : ""}`;
}

/** Where the cursor or the aim is, for a screen reader. */
export function spoken(session: Session, game: Game): string {
  const { aimed, cursor } = session;
  const action = cursor ?? aimed?.actions[0];
  if (action === undefined) return "";
  if (aimed) return game.actionName(action);
  const label = game.tiles()[action]?.label || "empty";
  return `${game.actionName(action)}: ${label}, removes ${game.wouldRemove(action).length}`;
}

/** The piece at the top, over its outline where it would lock. */
export function aimedFaces(aimed: Placement, { cells, cols, hiddenRows }: Game): Map<number, Face> {
  const { letter, fill, ink } = lookOf(aimed.piece);
  const faces = new Map<number, Face>();
  const draw = (rise: number, isGhost: boolean) => {
    for (const [row, col] of aimed.cells) {
      const index = (row - rise) * cols + col;
      if (!cells[index]) faces.set(index, { label: letter, fill, ink, isGhost });
    }
  };
  draw(0, true);
  draw(Math.max(0, topOf(aimed.cells) - hiddenRows), false);
  return faces;
}
