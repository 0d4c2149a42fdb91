import type { Garbage } from "../wasm/records.js";
import * as check from "./check.js";
import type { Cell, Placement } from "./records.js";

/** What tells a placement from the others. */
export type Place = Pick<Placement, "cells" | "spin" | "hold">;

/**
 * Anything that changes a game, as a replay records it. `place` is for Tetris, and `garbage` for its
 * presets `guideline` and `placements`. `rise` is garbage after which the piece spawns again, as in a match.
 */
export type Input =
  | { type: "step"; action: number }
  | { type: "advance"; ms: number }
  | { type: "reseed"; seed: check.Seed; episode: check.Seed }
  | { type: "nextLevel" }
  | ({ type: "place" } & Place)
  | { type: "garbage" | "rise"; rows: number; hole: number };

/** @internal An input as a replay's file has it, which is how it crosses to a module. */
export type Stored =
  | number
  | "next_level"
  | { advance: number }
  | { reseed: { seed: string; episode: string } }
  | { place: Place }
  | { garbage: Garbage }
  | { rise: Garbage };

const SPINS = ["none", "mini", "full"] as const;

export function encode(input: Input): string {
  return JSON.stringify(stored(check.record("an input", input)));
}

export function encodePlace(place: unknown): string {
  return JSON.stringify({ place: placement(check.record("a placement", place)) });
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
      return { garbage: garbage(input) };
    case "rise":
      return { rise: garbage(input) };
  }
  const types = "step, advance, reseed, nextLevel, place, garbage or rise";
  check.refuse("an input's type", types, input.type);
}

function garbage({ rows, hole }: check.OptionValues): Garbage {
  return { rows: check.whole("rows", rows), hole: check.whole("hole", hole) };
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
  return decodeStored(JSON.parse(json) as Stored);
}

/** @internal */
export function decodeStored(input: Stored): Input {
  if (typeof input === "number") return { type: "step", action: input };
  if (input === "next_level") return { type: "nextLevel" };
  if ("advance" in input) return { type: "advance", ms: input.advance };
  if ("place" in input) return { type: "place", ...input.place };
  if ("garbage" in input) return { type: "garbage", ...input.garbage };
  if ("rise" in input) return { type: "rise", ...input.rise };
  return { type: "reseed", seed: BigInt(input.reseed.seed), episode: BigInt(input.reseed.episode) };
}
