// Times a 2048 batch on recorded actions. benches/peers/javascript.py starts this, and for each line
// that it writes gets the nanoseconds of a step and the total score.

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import init, { makeBatch } from "gridrules/batch";

await init();
const [path, size, seed] = process.argv.slice(2);
const batch = makeBatch("2048", Number(size));
const recorded = new Uint32Array(new Uint8Array(readFileSync(path)).buffer);

createInterface({ input: process.stdin }).on("line", () => {
  batch.reset(seed);
  const began = performance.now();
  for (let at = 0; at < recorded.length; at += batch.size)
    batch.step(recorded.subarray(at, at + batch.size));
  const elapsed = performance.now() - began;
  console.log(
    (elapsed * 1e6) / recorded.length,
    batch.scores().reduce((sum, score) => sum + score),
  );
});
