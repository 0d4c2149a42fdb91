import type * as native from "../wasm/rules.js";
import * as check from "./check.js";
import { Handle } from "./handle.js";
import type { Outcome, Placement } from "./records.js";

/** All that decides the legal actions, with no generator, score or clock. It never changes. */
export class Position extends Handle<native.Position> {
  get board(): number[][] {
    return JSON.parse(this.native.board()) as number[][];
  }

  get cells(): Uint8Array {
    return this.native.cells();
  }

  /** All but the board, as numbers. 2048 and SameGame have none. */
  get state(): Uint32Array {
    return this.native.state();
  }

  get isOver(): boolean {
    return this.native.is_over();
  }

  get isWon(): boolean {
    return this.native.is_won();
  }

  equals(other: Position): boolean {
    return other instanceof Position && this.native.equals(other.native);
  }

  legalActions(): number[] {
    return Array.from(this.native.legal_actions());
  }

  /** One action for each different move, such as one tile of each group. */
  distinctActions(): number[] {
    return Array.from(this.native.distinct_actions());
  }

  /** Every place where the piece can lock, with hold or without, in any preset of Tetris. */
  placements(): Placement[] {
    return JSON.parse(this.native.placements()) as Placement[];
  }

  /** What an action leads to before chance, or `undefined` if it is not legal. */
  afterstate(action: number): Afterstate | undefined {
    const after = this.native.afterstate(check.whole("an action", action));
    return after && new Afterstate(after);
  }
}

/** A move that has been made, and waits for its chance. */
export class Afterstate extends Handle<native.Afterstate> {
  get reward(): number {
    return this.native.reward();
  }

  get board(): number[][] {
    return JSON.parse(this.native.board()) as number[][];
  }

  get cells(): Uint8Array {
    return this.native.cells();
  }

  /** All but the board, as numbers. 2048 and SameGame have none. */
  get state(): Uint32Array {
    return this.native.state();
  }

  /** All that chance can do. A game without chance has one outcome. */
  outcomes(): Outcome[] {
    return JSON.parse(this.native.outcomes()) as Outcome[];
  }

  /** The position after one of the outcomes. */
  apply(outcome: Outcome): Position {
    const { cell, value, probability } = check.record("an outcome", outcome);
    if (typeof probability !== "number") check.refuse("probability", "a number", probability);
    const part = (name: string, given: unknown) =>
      given === null ? null : check.whole(name, given, 255);
    return new Position(this.native.apply(part("cell", cell), part("value", value), probability));
  }
}
