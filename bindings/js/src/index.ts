export { init as default, init } from "./rules.js";
export type { Seed } from "./check.js";
export type { Source } from "./loader.js";
export { Game, load, make } from "./game.js";
export type { Input } from "./input.js";
export type { GameOptions } from "./options.js";
export { Afterstate, Position } from "./position.js";
export type * from "./records.js";
export { loadReplay, makeReplay, Replay } from "./replay.js";
