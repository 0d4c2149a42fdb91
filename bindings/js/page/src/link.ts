// A link's fragment holds a game's spec and any given board. No server sees it.

import type { Replay } from "gridrules";
import { Play } from "./play";

export function linkTo(opening: Replay): string {
  const fields = new URLSearchParams({ game: opening.spec });
  const board = opening.givenBoard;
  if (board) fields.set("board", JSON.stringify(board));
  return new URL(`#${fields.toString()}`, location.href).href;
}

/** Throws if the link names a game that cannot be dealt. */
export function linkedPlay(fragment: string): Play | undefined {
  const fields = new URLSearchParams(fragment.slice(1));
  const [spec, board] = [fields.get("game"), fields.get("board")];
  if (spec === null) return undefined;
  return Play.deal(spec, board === null ? {} : { board: JSON.parse(board) as number[][] });
}
