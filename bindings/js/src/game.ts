import type * as native from "../wasm/rules.js";
import * as check from "./check.js";
import { Handle } from "./handle.js";
import { encode, type Input, type Place } from "./input.js";
import type { GameOptions, Values } from "./generated.js";
import { loader } from "./rules.js";
import { Position } from "./position.js";
import type { LastStep, OptionRow, Placement, Step, Tile } from "./records.js";

const MAX_SAVE = 2 ** 20;

/** Deals a game from a name or a spec, such as `"samegame(colors=4)"`. */
export function make(spec: string, options: GameOptions = {}): Game {
  return new Game(loader.exports.Game.make(check.request(spec, options)));
}

/** Opens a save, from any binding. */
export function load(text: string): Game {
  return new Game(loader.exports.Game.load(check.text("a save", text, MAX_SAVE)));
}

/** The options of the game that a spec names. Its preset decides which there are. */
export function options(spec: string, given: GameOptions = {}): OptionRow[] {
  return JSON.parse(loader.exports.options(check.request(spec, given))) as OptionRow[];
}

/** One game, from `make` or `load`. A call that throws changes nothing. */
export class Game extends Handle<native.Game> {
  /** `2048`, `samegame`, `tetris` or `crossclear`. */
  get name(): string {
    return this.native.name();
  }

  /** The name and every option, the seed among them. */
  get spec(): string {
    return this.native.spec();
  }

  get seed(): bigint {
    return this.native.seed();
  }

  get episode(): bigint {
    return this.native.episode();
  }

  get rows(): number {
    return this.native.rows();
  }

  get cols(): number {
    return this.native.cols();
  }

  /** The rows at the top that players do not see. */
  get hiddenRows(): number {
    return this.native.hidden_rows();
  }

  /** A copy of the rows, from the top. 0 is empty, and a falling piece is left out. */
  get board(): number[][] {
    return JSON.parse(this.native.board()) as number[][];
  }

  /** The same, row after row in one array, which is quicker. */
  get cells(): Uint8Array {
    return this.native.cells();
  }

  get score(): number {
    return this.native.score();
  }

  /** How many legal steps were played. */
  get moves(): number {
    return this.native.moves();
  }

  get isOver(): boolean {
    return this.native.is_over();
  }

  get isWon(): boolean {
    return this.native.is_won();
  }

  /** Whether time does anything in it. */
  get hasClock(): boolean {
    return this.native.has_clock();
  }

  /** The actions are 0 up to this, legal or not. */
  get numActions(): number {
    return this.native.num_actions();
  }

  /** What the last legal step did, or the last lock that the clock made. */
  get lastStep(): LastStep | undefined {
    const json = this.native.last_step();
    return json === undefined ? undefined : (JSON.parse(json) as LastStep);
  }

  /** What the game shows beside its board. */
  values(): Values {
    return Object.fromEntries(JSON.parse(this.native.values()) as [string, unknown][]);
  }

  /** How each cell looks, by its index. */
  tiles(): Tile[] {
    return JSON.parse(this.native.tiles()) as Tile[];
  }

  /** The position alone, for search. */
  position(): Position {
    return new Position(this.native.position());
  }

  legalActions(): number[] {
    return Array.from(this.native.legal_actions());
  }

  /** An action in words, such as "left" or "row 3, column 5". */
  actionName(action: number): string {
    return this.native.action_name(check.whole("an action", action));
  }

  /**
   * The action that an answer names, legal or not. It takes a language model's whole answer, and
   * throws on one with no move or with two different unmarked ones.
   */
  parseAction(answer: string): number {
    return this.native.parse_action(check.text("an answer", answer, check.MAX_ANSWER));
  }

  /** Why an action is not legal, or undefined if it is. One out of range throws. */
  whyIllegal(action: number): string | undefined {
    return this.native.why_illegal(check.whole("an action", action));
  }

  /** The rules under this game's options and the form of an answer, for a prompt. */
  rulesText(): string {
    return this.native.rules_text();
  }

  /** The board as text, with rows and columns numbered as in moves' names, and any piece to place. */
  labelled(): string {
    return this.native.labelled();
  }

  /** The cells that a click would remove. */
  wouldRemove(action: number): number[] {
    return Array.from(this.native.would_remove(check.whole("an action", action)));
  }

  /**
   * The actions that win a game with `clearable`, from its deal, whatever has been played since. It
   * throws without the option, on a given board, or after a reseed.
   */
  clearingLine(): number[] {
    return Array.from(this.native.clearing_line());
  }

  /** Every place where the piece can lock, with hold or without, in any preset of Tetris. */
  placements(): Placement[] {
    return JSON.parse(this.native.placements()) as Placement[];
  }

  /** Plays an action. One that is not legal changes nothing, and one out of range throws. */
  step(action: number): Step {
    const reward = this.native.step(check.whole("an action", action));
    return { reward: reward ?? 0, legal: reward !== undefined, isOver: this.isOver };
  }

  /** Plays a placement as one move, with no points for its drop. One that it does not have throws. */
  place(placement: Place): Step {
    check.record("a placement", placement);
    const reward = this.play({ ...placement, type: "place" });
    return { reward, legal: true, isOver: this.isOver };
  }

  /** Passes whole milliseconds, and gives the points scored in them. */
  advance(ms: number): number {
    return this.play({ type: "advance", ms });
  }

  /** Applies any input, and gives its points. */
  play(input: Input): number {
    return this.native.play(encode(input));
  }

  clone(): Game {
    return new Game(this.native.copy());
  }

  /** A copy of a game of Tetris `guideline` or `placements`, in either of those presets. */
  toPreset(preset: "guideline" | "placements" | `placements(reward=${string})`): Game {
    return new Game(this.native.to_preset(check.text("a preset", preset, check.MAX_SPEC)));
  }

  /** JSON that `load` opens, here and in the other bindings. */
  save(): string {
    return this.native.save();
  }

  /** The board as text, with its score. */
  override toString(): string {
    return this.native.text();
  }
}

/** @internal A game crosses to another module as its save. */
export function saved(game: Game): string {
  return game instanceof Game ? game.save() : check.refuse("game", "a Game", game);
}
