import * as check from "./check.js";
import type { Placement } from "./records.js";

/** Anything that changes a game, as a replay records it. */
export type Input =
  | { type: "step"; action: number }
  | { type: "advance"; ms: number }
  | { type: "reseed"; seed: check.Seed; episode: check.Seed }
  | { type: "nextLevel" }
  | ({ type: "place" } & Omit<Placement, "actions">)
  | { type: "garbage"; rows: number; hole: number };

export function encode(input: Input): string {
  const given = check.record("an input", input);
  return JSON.stringify({ type: given.type, ...fields(given) });
}

function fields(input: check.OptionValues): object {
  switch (input.type) {
    case "step":
      return { action: check.whole("an action", input.action) };
    case "advance":
      return { ms: check.whole("ms", input.ms, Number.MAX_SAFE_INTEGER) };
    case "reseed":
      return {
        seed: String(check.seed("seed", input.seed)),
        episode: String(check.seed("episode", input.episode)),
      };
    case "nextLevel":
      return {};
    case "place": {
      const cell = (pair: unknown) =>
        check.list("a cell", pair, 2).map((part) => check.whole("a row or column", part, 255));
      const cells = check.list("cells", input.cells, 4).map(cell);
      if (cells.flat().length !== 8) throw new RangeError("a placement has four [row, col] cells");
      if (typeof input.hold !== "boolean") check.refuse("hold", "a boolean", input.hold);
      return { cells, spin: check.text("spin", input.spin, 8), hold: input.hold };
    }
    case "garbage":
      return { rows: check.whole("rows", input.rows), hole: check.whole("hole", input.hole) };
  }
  const types = "step, advance, reseed, nextLevel, place or garbage";
  check.refuse("an input's type", types, input.type);
}

export function decode(json: string): Input {
  const input = JSON.parse(json) as Input;
  if (input.type !== "reseed") return input;
  return { ...input, seed: BigInt(input.seed), episode: BigInt(input.episode) };
}
