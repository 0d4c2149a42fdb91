import { readdirSync, readFileSync } from "node:fs";
import init from "gridrules";
import initBatch from "gridrules/batch";
import initNotation from "gridrules/notation";

await Promise.all([init(), initBatch(), initNotation()]);

const ROOT = new URL("../../../", import.meta.url);

export const bytesOf = (path) => readFileSync(new URL(path, ROOT));
export const textOf = (path) => bytesOf(path).toString();

export function filesIn(folder, pattern) {
  const names = readdirSync(new URL(folder, ROOT)).filter((name) => pattern.test(name));
  if (names.length === 0) throw new Error(`${folder} has no such files`);
  return names;
}

/** The records of a file of `vectors/`, with seeds as text so that they keep their bits. */
export function workedGames(name) {
  const lines = textOf(`vectors/${name}.jsonl`).trim().split("\n");
  return lines.map((line) => JSON.parse(line.replace(/"(seed|episode)":(\d+)/g, '"$1":"$2"')));
}

export function checksum(game) {
  const mask = new Uint8Array(game.numActions);
  for (const action of game.legalActions()) mask[action] = 1;
  return [...game.cells, ...mask].reduce((sum, byte) => (sum * 31 + byte) % 65521, 0);
}

export function inputOf(given) {
  if (typeof given === "number") return { type: "step", action: given };
  if ("advance" in given) return { type: "advance", ms: given.advance };
  if ("garbage" in given)
    return { type: "garbage", rows: given.garbage[0], hole: given.garbage[1] };
  const cells = given.place.slice(0, 4).map((index) => [Math.floor(index / 10), index % 10]);
  const [spin, hold] = given.place.slice(4);
  return { type: "place", cells, spin: ["none", "mini", "full"][spin], hold: Boolean(hold) };
}
