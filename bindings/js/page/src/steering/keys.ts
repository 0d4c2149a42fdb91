// The games in which a key is an action.

import type { Game } from "gridrules";
import type { Command, Steering } from "./steering";

type Actions = Partial<Record<Command, number>>;

function keyed(actions: Actions, rest: Pick<Steering, "help" | "pad" | "repeating">): Steering {
  const command = (game: Game, given: Command) => {
    const action = actions[given];
    return action !== undefined && action < game.numActions ? action : undefined;
  };
  return { ...rest, command, marks: () => ({}) };
}

export const SLIDES = keyed(
  { left: 0, up: 1, right: 2, down: 3 },
  { help: "Arrows or a swipe slide the tiles.", pad: {}, repeating: [] },
);

export const BASIC_KEYS = keyed(
  { left: 0, right: 1, up: 2, back: 2, go: 3, down: 4 },
  {
    help: "Left and Right move, Up turns anticlockwise, Down lowers and Space drops.",
    pad: { left: "Left", down: "Down", right: "Right", up: "Turn", go: "Drop" },
    repeating: ["left", "right", "down"],
  },
);

export const MODERN_KEYS = keyed(
  { left: 0, right: 1, back: 2, go: 3, up: 5, hold: 6, down: 7, half: 8 },
  {
    help: "Left and Right move, Up or X turns clockwise, Z anticlockwise, Down lowers, Space drops and C holds.",
    pad: {
      left: "Left",
      down: "Down",
      right: "Right",
      hold: "Hold",
      back: "Back",
      up: "Turn",
      go: "Drop",
    },
    repeating: ["left", "right", "down"],
  },
);
