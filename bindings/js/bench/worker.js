// The JavaScript worker of `cargo xtask compare`. benches/sweep/workers.py has the protocol.

import { createInterface } from "node:readline";
import { crc32 } from "node:zlib";
import { CALLS } from "./calls.js";
import { batches } from "./package.js";
import { freeAll, Scene } from "./scene.js";

const CHECKED_BYTES = 2 ** 16;
// Node compiles a function well only after it has run for a while.
const WARM_UP_NANOSECONDS = 3e6;
const STEP = ["observations", "states", "masks", "rewards", "terminated", "truncated"];

/** The bytes of each array, number and text in a result. */
function* outputs(value) {
  if (value === undefined || value === null) return;
  if (ArrayBuffer.isView(value))
    yield Buffer.from(value.buffer, value.byteOffset, value.byteLength);
  else if (typeof value === "string") yield Buffer.from(value);
  else if (typeof value !== "object") yield* outputs(Float64Array.of(Number(value)));
  else if (value.observations) yield* outputs(STEP.map((name) => value[name]));
  else if (value.free) yield* outputs(value.cells);
  else if (Array.isArray(value)) for (const part of value) yield* outputs(part);
  else for (const name of Object.keys(value).sort()) yield* outputs(value[name]);
}

function describe({ call, prepare, items }, slots) {
  const inputs = prepare();
  let [count, size, checksum] = [0, 0, 0];
  for (const input of inputs) {
    const result = call(input);
    count += items ? items(result) : slots;
    for (const bytes of outputs(result)) {
      size += bytes.length;
      checksum = crc32(bytes.subarray(0, CHECKED_BYTES), checksum);
    }
  }
  return [inputs.length, Math.max(count, 1), size, checksum];
}

function quickestPass({ call, prepare }, nanoseconds) {
  const end = performance.now() + nanoseconds / 1e6;
  let least = Infinity;
  do {
    const inputs = prepare();
    const began = performance.now();
    for (const input of inputs) call(input);
    least = Math.min(least, performance.now() - began);
  } while (performance.now() < end);
  return least * 1e6;
}

let work;

function answer(request, ...words) {
  if (request === "time") return [quickestPass(work, Number(words[0]))];
  const [call, spec, slots, steps, bot] = words;
  freeAll();
  work = CALLS[call](new Scene(spec, Number(slots), Number(steps), bot));
  const began = performance.now();
  const description = describe(work, Number(slots));
  const left = WARM_UP_NANOSECONDS - (performance.now() - began) * 1e6;
  if (left > 0) quickestPass(work, left);
  return description;
}

console.log([batches.kernelName(), ...Object.keys(CALLS)].join("\t"));
for await (const line of createInterface({ input: process.stdin })) {
  try {
    console.log(answer(...line.split("\t")).join("\t"));
  } catch (error) {
    console.log(`refused\t${error}`);
  }
}
