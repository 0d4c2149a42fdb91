import instantiate, * as native from "../wasm/rules.js";
import * as check from "./check.js";
import { download, once, type Source } from "./download.js";

/** A game's options, as the rules list them. They replace those in the spec's text. */
export interface GameOptions {
  seed?: check.Seed;
  episode?: check.Seed;
  /** The starting position, as rows. */
  board?: readonly ArrayLike<number>[];
  preset?: string;
  rows?: number;
  cols?: number;
  colors?: number;
  level?: number;
  grow?: number;
  queue?: string;
  bag?: string;
  hold?: string;
  combo?: number;
  backToBack?: boolean;
  kicks?: string;
  halfTurns?: boolean;
  maxPieceMs?: number;
  reward?: string;
}

let memory: WebAssembly.Memory | undefined;

const start = once(async (source) => {
  ({ memory } = await instantiate({ module_or_path: await download(source) }));
});

/** Loads the rules, from beside the package unless you give a source. Await it before any other call. */
export function init(source?: Source): Promise<void> {
  return start(source ?? new URL("../wasm/rules_bg.wasm", import.meta.url));
}

export function heap(): ArrayBuffer {
  if (!memory) throw new Error("gridrules is not loaded: await init() first");
  return memory.buffer;
}

export function rules(): typeof native {
  heap();
  return native;
}

export function request(spec: string, options: unknown): native.Request {
  const { board, ...others } = check.record("options", options);
  const rows = board === undefined ? undefined : check.board(board);
  return new (rules().Request)(
    check.text("a spec", spec, check.MAX_SPEC),
    check.pairs(others),
    rows,
  );
}

/** The kernels in use, which are `simd128`. */
export function kernelName(): string {
  return rules().kernel_name();
}
