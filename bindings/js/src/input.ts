import * as check from "./check.js";
import type { Cell, Placement } from "./records.js";

/** What tells a placement from the others. */
export type Place = Pick<Placement, "cells" | "spin" | "hold">;

/**
 * Anything that changes a game, as a replay records it. `place` is for Tetris, and `garbage` for its
 * presets `guideline` and `placements`.
 */
export type Input =
  | { type: "step"; action: number }
  | { type: "advance"; ms: number }
  | { type: "reseed"; seed: check.Seed; episode: check.Seed }
  | { type: "nextLevel" }
  | ({ type: "place" } & Place)
  | { type: "garbage"; rows: number; hole: number };

/** An input as a replay's file has it, which is how it crosses to the module. */
type Stored =
  | number
  | "next_level"
  | { advance: number }
  | { reseed: { seed: string; episode: string } }
  | { place: Place }
  | { garbage: { rows: number; hole: number } };

const SPINS = ["none", "mini", "full"] as const;

export function encode(input: Input): string {
  return JSON.stringify(stored(check.record("an input", input)));
}

function stored(input: check.OptionValues): Stored {
  switch (input.type) {
    case "step":
      return check.whole("an action", input.action);
    case "advance":
      return { advance: check.whole("ms", input.ms, Number.MAX_SAFE_INTEGER) };
    case "reseed": {
      const digits = (name: string) => String(check.seed(name, input[name]));
      return { reseed: { seed: digits("seed"), episode: digits("episode") } };
    }
    case "nextLevel":
      return "next_level";
    case "place":
      return { place: placement(input) };
    case "garbage":
      return {
        garbage: { rows: check.whole("rows", input.rows), hole: check.whole("hole", input.hole) },
      };
  }
  const types = "step, advance, reseed, nextLevel, place or garbage";
  check.refuse("an input's type", types, input.type);
}

function placement({ cells, spin, hold }: check.OptionValues): Place {
  const cell = (pair: unknown): Cell => {
    const [row, col] = check.list("a cell", pair, 2);
    return [check.whole("a row", row, 127, -128), check.whole("a column", col, 127)];
  };
  const four = check.list("cells", cells, 4).map(cell);
  if (four.length < 4) throw new RangeError("a placement has four [row, col] cells");
  const known = SPINS.find((name) => name === spin) ?? check.refuse("spin", SPINS.join(", "), spin);
  return { cells: four, spin: known, hold: check.flag("hold", hold) };
}

export function decode(json: string): Input {
  const input = JSON.parse(json) as Stored;
  if (typeof input === "number") return { type: "step", action: input };
  if (input === "next_level") return { type: "nextLevel" };
  if ("advance" in input) return { type: "advance", ms: input.advance };
  if ("place" in input) return { type: "place", ...input.place };
  if ("garbage" in input) return { type: "garbage", ...input.garbage };
  return { type: "reseed", seed: BigInt(input.reseed.seed), episode: BigInt(input.reseed.episode) };
}
