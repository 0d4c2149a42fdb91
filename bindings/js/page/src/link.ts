// A link's fragment holds a game's spec, any given board, and any bot to play against. No server sees it.

import { optionOf } from "./catalog";
import { strengthOf } from "./match";
import { Play } from "./play";

export const LINK_ADVICE =
  "Check that all of it was copied. A link ends like #game=samegame(rows=5,seed=7).";

/** Deals this game again, or in Cross Clear this level. A game from a save has none. */
export function linkTo({ opening, game, match }: Play): string | undefined {
  if (!opening) return undefined;
  // Each new level is a random deal of the next episode.
  const isFirst = optionOf(game.spec, "episode") === optionOf(opening.spec, "episode");
  const fields = new URLSearchParams({ game: isFirst ? opening.spec : game.spec });
  const board = isFirst && opening.givenBoard;
  if (board) fields.set("board", JSON.stringify(board));
  if (match) fields.set("bot", match.state.bot);
  return new URL(`#${fields.toString()}`, location.href).href;
}

/**
 * The game of the address's link, if it has one. The link then leaves the address, so that a reload
 * keeps the moves made since. One that cannot be dealt in full throws, and stays to be mended.
 */
export function takeLink(): Play | undefined {
  const { hash, search, pathname } = location;
  const isInQuery = !hash && fieldsOf(search).has("game");
  const fields = fieldsOf(isInQuery ? search : hash);
  if (fields.size === 0) return undefined;
  const play = dealt(fields);
  history.replaceState(null, "", pathname + (isInQuery ? "" : search));
  return play;
}

/** In a query, a plus is a space. Nobody who types the kicks `srs+` means that. */
function fieldsOf(part: string): URLSearchParams {
  return new URLSearchParams(part.slice(1).replace(/(srs)\+/gi, "$1%2B"));
}

function dealt(fields: URLSearchParams): Play {
  const [spec, board, bot] = [fields.get("game"), fields.get("board"), fields.get("bot")];
  if (spec === null) throw new Error("it names no game");
  for (const key of fields.keys()) {
    if (!["game", "board", "bot"].includes(key))
      throw new Error(`"${key}" is outside the game's brackets`);
    if (fields.getAll(key).length > 1) throw new Error(`it has more than one ${key}`);
  }
  const options = board === null ? {} : { board: rowsOf(board) };
  return Play.deal(spec, options, bot === null ? undefined : strengthOf(bot));
}

function rowsOf(json: string): number[][] {
  try {
    const rows: unknown = JSON.parse(json);
    if (Array.isArray(rows)) return rows as number[][];
  } catch {
    // The parser's own words would not help.
  }
  throw new Error("its board is not a list of rows, such as [[1,1],[2,2]]");
}
