export { init as default, init } from "./rules.js";
export type { Seed } from "./check.js";
export type { Source } from "./loader.js";
export { Game, load, make, options } from "./game.js";
export type { Input, Place } from "./input.js";
export { FEATURE_NAMES, type GameOptions, type Values } from "./generated.js";
export { Afterstate, Position } from "./position.js";
export type * from "./records.js";
export { loadReplay, makeReplay, open, Replay } from "./replay.js";
