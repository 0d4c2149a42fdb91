import type * as native from "../wasm/rules.js";
import * as check from "./check.js";
import { Game } from "./game.js";
import type { GameOptions } from "./generated.js";
import { Handle } from "./handle.js";
import { encode, type Input, type Place } from "./input.js";
import type { Hint, Placement } from "./records.js";
import { makeReplay, open, Replay } from "./replay.js";
import { loader } from "./rules.js";

/** What a key, a swipe or a button asks for. `controls()` says what each does in a game. */
export type Control = "left" | "right" | "up" | "down" | "go" | "back" | "half" | "hold";

const MAX_ACTIONS = 4096;

/** Deals a game to play, from what `make` takes. */
export function makeSession(spec: string, options: GameOptions = {}): Session {
  return consume(makeReplay(spec, options));
}

/** Goes on from a copy of a game or a replay, or from the text of either. */
export function openSession(source: Game | Replay | string): Session {
  if (typeof source === "string") return consume(open(source));
  if (source instanceof Game) return new Session(loader.exports.Session.of_game(source.native));
  if (source instanceof Replay) return new Session(loader.exports.Session.of_replay(source.native));
  check.refuse("a session's source", "a Game, a Replay or the text of one", source);
}

function consume(source: Game | Replay): Session {
  try {
    return openSession(source);
  } finally {
    source.free();
  }
}

const named = (control: Control) => check.text("a control", control, check.MAX_SPEC);

/**
 * A game in play. Pass it controls and time, and draw it whenever its `revision` changes.
 *
 * A move is a step, or in Tetris all that is done with one piece. The clock stands during a pause,
 * under a hint, and after an undo, a redo or a new level until the next control.
 */
export class Session extends Handle<native.Session> {
  /** A copy of the game as it stands. */
  game(): Game {
    return new Game(this.native.game());
  }

  /** One that began with a game or a save has none. */
  get hasReplay(): boolean {
    return this.native.has_replay();
  }

  /** A copy of all that was not undone. Throws unless `hasReplay`. */
  replay(): Replay {
    return new Replay(this.native.replay());
  }

  /** JSON that `openSession` goes on from: the replay, or the game's save if there is none. */
  save(): string {
    return this.native.save();
  }

  /** Differs from when it was last read if there is something new to draw. */
  get revision(): number {
    return this.native.revision();
  }

  /** The steps, placements and new levels so far, with the moves that a save came with. */
  get length(): number {
    return this.native.length();
  }

  /** How many moves can be undone. */
  get undos(): number {
    return this.native.undos();
  }

  /** How many can be made again. Finishing another move forgets them. */
  get redos(): number {
    return this.native.redos();
  }

  /** Applies an input, unless paused. Gives whether that finished a move. */
  play(input: Input): boolean {
    return this.native.play(encode(input));
  }

  /** Passes time while the clock runs, and repeats held controls. Gives whether a move was finished. */
  advance(ms: number): boolean {
    return this.native.advance(check.whole("ms", ms, Number.MAX_SAFE_INTEGER));
  }

  /** `advance` by up to ten seconds, but only as far as the end of a move, as a match needs. */
  advanceMove(ms: number): boolean {
    return this.native.advance_move(check.whole("ms", ms, Number.MAX_SAFE_INTEGER));
  }

  /** In `guideline`, where the move that has just been finished locked its piece, if it did. */
  get lastPlacement(): Place | undefined {
    const json = this.native.last_placement();
    return json === undefined ? undefined : (JSON.parse(json) as { place: Place }).place;
  }

  /** Takes back a move. Gives whether there was one. */
  undo(): boolean {
    return this.native.undo();
  }

  /** Makes an undone move again. Gives whether there was one. */
  redo(): boolean {
    return this.native.redo();
  }

  /** Stops or resumes play. A pause ignores controls, inputs and time. */
  setPaused(isPaused: boolean): void {
    this.native.set_paused(check.flag("isPaused", isPaused));
  }

  get isPaused(): boolean {
    return this.native.is_paused();
  }

  /** Has the clock wait for the next control, as when a bot hands the game back. */
  wait(): void {
    this.native.wait();
  }

  /** Whether there is a clock that waits for the next control. */
  get isWaiting(): boolean {
    return this.native.is_waiting();
  }

  /** Whether time counts just now. */
  get isRunning(): boolean {
    return this.native.is_running();
  }

  /** The game's controls, each with what it is called there and in hints. */
  controls(): Map<Control, string> {
    return new Map(JSON.parse(this.native.controls()) as [Control, string][]);
  }

  /** Obeys a control once. Gives whether that finished a move. */
  press(control: Control): boolean {
    return this.native.press(named(control));
  }

  /** As `press`. A control that moves a piece or the cursor then repeats until it is released. */
  holdDown(control: Control): boolean {
    return this.native.hold_down(named(control));
  }

  /** Ends the repeat of a control, or of all. */
  release(control?: Control): void {
    this.native.release(control === undefined ? undefined : named(control));
  }

  /** The wait before a held control repeats, and between repeats: 1 to 10,000, at first 170 and 45. */
  setRepeat(delayMs: number, intervalMs: number): void {
    this.native.set_repeat(check.whole("delayMs", delayMs), check.whole("intervalMs", intervalMs));
  }

  /** The cell that `go` would click, in SameGame and Cross Clear. */
  get cursor(): number | undefined {
    return this.native.cursor();
  }

  /** The placement that `go` would play, in the presets of Tetris where nothing falls. */
  get aimed(): Placement | undefined {
    const json = this.native.aimed();
    return json === undefined ? undefined : (JSON.parse(json) as Placement);
  }

  /** Moves the cursor or the aim to an action. */
  pointAt(action: number): void {
    this.native.point_at(check.whole("an action", action));
  }

  /**
   * Shows a move, given as the actions of a bot's `nextMove` or advice, and points at it. The hint
   * stays until a move is finished, and follows a piece that is steered another way.
   */
  suggest(actions: ArrayLike<number>): void {
    const listed = check.list("actions", actions, MAX_ACTIONS);
    this.native.suggest(Uint32Array.from(listed, (action) => check.whole("an action", action)));
  }

  /** What is left of the move that was suggested. */
  get hint(): Hint | undefined {
    const json = this.native.hint();
    return json === undefined ? undefined : (JSON.parse(json) as Hint);
  }

  /** Takes the hint away. The clock then waits for the next control. */
  dropHint(): void {
    this.native.drop_hint();
  }

  /** For a bot's advice: until the first move in a given Tetris position, how many pieces were given. */
  get knownPieces(): number | undefined {
    return this.native.known_pieces();
  }
}
