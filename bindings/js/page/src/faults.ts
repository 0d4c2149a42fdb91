// What a player is told when something fails: the cause, and then what to do.

import { causeOf } from "./dom";

export const NO_DOWNLOAD = "A download failed. Check your connection, and try again.";
const NO_WASM = "This browser cannot run the games. Update it, and allow WebAssembly.";

/** The error's cause as a sentence, and then the advice. */
export function explained(error: unknown, advice: string): string {
  return `${causeOf(error).replace(/\.$/, "")}. ${advice}`;
}

/** Waits for parts of the library. Each browser has its own words for a failure, and none helps. */
export async function loading(...parts: Promise<void>[]): Promise<void> {
  try {
    await Promise.all(parts);
  } catch (cause) {
    throw new Error(canRun() ? NO_DOWNLOAD : NO_WASM, { cause });
  }
}

/** Tries a module whose one function type returns a `v128`. */
function canRun(): boolean {
  const module = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123);
  return "WebAssembly" in globalThis && WebAssembly.validate(module);
}
