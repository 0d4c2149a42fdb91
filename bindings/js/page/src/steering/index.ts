import type { Game } from "gridrules";
import { optionOf } from "../catalog";
import { Aim } from "./aim";
import { Cursor } from "./cursor";
import { BASIC_KEYS, MODERN_KEYS, SLIDES } from "./keys";
import type { Steering } from "./steering";

export type { Command, Steering } from "./steering";

export function steeringFor(game: Game): Steering {
  if (game.name === "2048") return SLIDES;
  if (game.name !== "tetris") return new Cursor();
  const preset = optionOf(game.spec, "preset");
  if (preset === "basic") return BASIC_KEYS;
  return preset === "guideline" ? MODERN_KEYS : new Aim(preset === "placements");
}

export function hasClock(game: Game): boolean {
  return game.name === "crossclear" || [BASIC_KEYS, MODERN_KEYS].includes(steeringFor(game));
}
