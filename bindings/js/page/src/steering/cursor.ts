import type { Game } from "gridrules";
import type { Marks } from "../board";
import type { Command, Steering } from "./steering";

/** SameGame and Cross Clear, in which an action is a cell. */
export class Cursor implements Steering {
  readonly help = "Click a cell, or reach it with the arrows and press Space.";
  readonly pad = {};
  readonly repeating = ["left", "right", "up", "down"] as const;
  #cell: number | undefined;
  /** The pointer needs no outline to show where it is. */
  #isByKeys = false;

  point(cell: number | undefined): void {
    [this.#cell, this.#isByKeys] = [cell, false];
  }

  command(game: Game, command: Command): number | undefined {
    const { rows, cols } = game;
    const cell = this.#within(game);
    if (command === "go" && cell !== undefined) return cell;
    const from = cell ?? Math.floor(rows / 2) * cols + Math.floor(cols / 2);
    const moved = (at: number, less: Command, more: Command, count: number) =>
      Math.max(0, Math.min(count - 1, at + Number(command === more) - Number(command === less)));
    const row = moved(Math.floor(from / cols), "up", "down", rows);
    [this.#cell, this.#isByKeys] = [row * cols + moved(from % cols, "left", "right", cols), true];
    return undefined;
  }

  marks(game: Game): Marks {
    const cell = this.#within(game);
    if (cell === undefined) return {};
    return { lit: game.wouldRemove(cell), cursor: this.#isByKeys ? cell : undefined };
  }

  describe(game: Game): string {
    const cell = this.#within(game);
    if (cell === undefined || !this.#isByKeys) return "";
    const label = game.tiles()[cell]?.label || "empty";
    return `${game.actionName(cell)}: ${label}, removes ${game.wouldRemove(cell).length}`;
  }

  #within(game: Game): number | undefined {
    return this.#cell !== undefined && this.#cell < game.numActions ? this.#cell : undefined;
  }
}
