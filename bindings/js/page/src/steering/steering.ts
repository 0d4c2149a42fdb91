import type { Game } from "gridrules";
import type { Marks } from "../board";

/** What a key, a swipe or a button of the pad asks for. */
export type Command = "left" | "right" | "up" | "down" | "go" | "back" | "half" | "hold";

/** Turns commands into one kind of game's actions. */
export interface Steering {
  /** The keys, in words. */
  readonly help: string;
  /** The buttons for a touch screen. */
  readonly pad: Partial<Record<Command, string>>;
  /** The commands that repeat while their key is held. */
  readonly repeating: readonly Command[];
  /** Gives the action to play, if the command does more than aim. */
  command(game: Game, command: Command): number | undefined;
  /** In a game that is played by pointing, aims at a cell or at none. */
  point?(cell: number | undefined): void;
  marks(game: Game): Marks;
  /** Where it aims, for a screen reader. */
  describe?(game: Game): string;
}
