// What stands over the board while play does not go on.

import type { Game } from "gridrules";
import { box, button, setText } from "./dom";
import type { Play } from "./play";
import { inOneLine, matchResult, resultOf, type Result } from "./result";

export interface Banner extends Result {
  /** What its button says. */
  action: string;
}

/** The one win that does not end its game. */
export const MADE_2048: Banner = {
  title: "You made 2048!",
  detail: "That wins. Play on for a higher score.",
  action: "Keep going",
};

export const SEARCHING: Banner = {
  title: "Searching…",
  detail: "for a perfect clear",
  action: "Cancel",
};

export function endBanner({ game, match }: Play): Banner {
  if (match) return { ...matchResult(match, game), action: "Rematch" };
  const again = game.isWon ? "Next level" : "Try again";
  return { ...resultOf(game), action: game.name === "crossclear" ? again : "New game" };
}

export function haltBanner(game: Game): Banner {
  if (game.moves > 0) return { title: "Paused", detail: "", action: "Play" };
  const detail = game.name === "crossclear" ? `Level ${game.values().level}` : "";
  return { title: "Ready?", detail, action: "Play" };
}

let announced = "";

/** Tells a screen reader of it too. */
export function drawBanner(banner: Banner | undefined): void {
  box("banner").hidden = !banner;
  setText(box("banner-text"), banner?.title ?? "");
  setText(box("banner-detail"), banner?.detail ?? "");
  setText(button("banner-action"), banner?.action ?? "");

  const line = banner ? inOneLine(banner) : "";
  const announcer = box("announcer");
  if (line || announcer.textContent === announced) setText(announcer, line);
  announced = line;
}
