// WebAssembly would silently wrap or round a wrong number, so every argument is checked here.

/** A whole number below 2^64. A `number` must be exact, and so below 2^53. */
export type Seed = bigint | string | number;

/** Options by their names in camel case, such as `halfTurns`. */
export type OptionValues = Record<string, unknown>;

export const MAX_UINT32 = 2 ** 32 - 1;
const MAX_SHOWN = 40;
const MAX_OPTIONS = 64;
const MAX_SIDE = 64;
/** No value in a spec, which has this limit too, is longer. */
export const MAX_SPEC = 4096;
export const MAX_ANSWER = 2 ** 20;

export function refuse(name: string, expected: string, value: unknown, Kind = TypeError): never {
  throw new Kind(`${name} must be ${expected}, not ${shown(value)}`);
}

function shown(value: unknown): string {
  switch (typeof value) {
    case "string":
      return JSON.stringify(value.length > MAX_SHOWN ? `${value.slice(0, MAX_SHOWN)}…` : value);
    case "object":
      return value === null ? "null" : Array.isArray(value) ? "an array" : "an object";
    case "function":
      return "a function";
    default:
      return String(value).slice(0, MAX_SHOWN);
  }
}

export function whole(name: string, value: unknown, most = MAX_UINT32, least = 0): number {
  if (typeof value !== "number") refuse(name, "a number", value);
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  refuse(name, `a whole number from ${least} to ${most}`, value, RangeError);
}

export function flag(name: string, value: unknown): boolean {
  return typeof value === "boolean" ? value : refuse(name, "a boolean", value);
}

/** The limit keeps a text that the core would refuse from filling the module's memory first. */
export function text(name: string, value: unknown, longest: number): string {
  if (typeof value !== "string") refuse(name, "a string", value);
  if (value.length > longest) throw new RangeError(`${name} has at most ${longest} characters`);
  return value;
}

export function record(name: string, value: unknown): OptionValues {
  const isRecord = typeof value === "object" && value !== null && !Array.isArray(value);
  return isRecord ? (value as OptionValues) : refuse(name, "an object", value);
}

export function list(name: string, value: unknown, longest: number): unknown[] {
  if (!Array.isArray(value) && !(ArrayBuffer.isView(value) && "length" in value)) {
    refuse(name, "an array", value);
  }
  const items = value as ArrayLike<unknown>;
  if (items.length > longest) throw new RangeError(`${name} has at most ${longest} entries`);
  return Array.from(items);
}

export function bytes(name: string, value: unknown, longest: number): Uint8Array {
  const view = value instanceof ArrayBuffer ? new Uint8Array(value) : value;
  if (!(view instanceof Uint8Array)) refuse(name, "a Uint8Array or an ArrayBuffer", value);
  if (view.length > longest) throw new RangeError(`${name} has at most ${longest} bytes`);
  return view;
}

export function seed(name: string, value: unknown): bigint {
  if (typeof value === "number" && value > Number.MAX_SAFE_INTEGER) {
    throw new RangeError(`${name} ${value} has lost digits: give it as a bigint or as text`);
  }
  const isScalar = ["bigint", "string", "number"].includes(typeof value);
  const digits = isScalar ? String(value).trim() : "";
  if (/^\d{1,20}$/.test(digits) && BigInt(digits) < 2n ** 64n) return BigInt(digits);
  refuse(name, "a whole number from 0 to 2^64 - 1", value, isScalar ? RangeError : TypeError);
}

/** A spec, with options and any board, as the modules read it. */
export function request(spec: unknown, options: unknown): string {
  const { board: rows, ...others } = record("options", options);
  const given = rows === undefined ? undefined : board(rows);
  return JSON.stringify({
    spec: text("a spec", spec, MAX_SPEC),
    options: pairs(others),
    board: given,
  });
}

/** Options as the core names them. */
function pairs(options: OptionValues): [string, string][] {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  const pair = ([name, value]: [string, unknown]): [string, string] => {
    if (!["bigint", "boolean", "number", "string"].includes(typeof value)) {
      refuse(`the option ${shown(name)}`, "a number, a string or a boolean", value);
    }
    const spelt = String(name === "seed" || name === "episode" ? seed(name, value) : value);
    const key = text("an option's name", name, MAX_SPEC).replace(/(?<=[a-z])[A-Z]/g, "_$&");
    return [key, text(name, spelt, MAX_SPEC)];
  };
  if (given.length > MAX_OPTIONS) throw new RangeError(`there are at most ${MAX_OPTIONS} options`);
  return given.map(pair);
}

function board(value: unknown): number[][] {
  const row = (cells: unknown) =>
    list("a board's row", cells, MAX_SIDE).map((cell) => whole("a cell", cell, 255));
  return list("a board", value, MAX_SIDE).map(row);
}
