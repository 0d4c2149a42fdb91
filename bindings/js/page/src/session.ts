import { makeReplay, open, Replay } from "gridrules";
import type { Game, GameOptions, Input } from "gridrules";
import { optionOf } from "./catalog";

/** A game in play, with its history. */
export class Session {
  #game: Game;
  readonly #start: Game;
  /** With no inputs. A game that came from a save has none. */
  readonly opening: Replay | undefined;
  readonly #inputs: Input[] = [];
  /** The count of inputs after each one that changed the board. Undo goes back to these. */
  readonly #marks: number[] = [];
  /** Whether a bot, or a given board or queue, had a part, so that the score is no record. */
  isAided: boolean;

  private constructor(start: Game, opening: Replay | undefined, isAided: boolean) {
    [this.#start, this.#game, this.opening] = [start, start.clone(), opening];
    this.isAided = isAided || (opening?.givenBoard ?? optionOf(start.spec, "queue")) !== undefined;
  }

  static deal(spec: string, options: GameOptions = {}): Session {
    return Session.ofReplay(makeReplay(spec, options), false);
  }

  static ofReplay(replay: Replay, isAided: boolean): Session {
    const opening = replay.upTo(0);
    const session = new Session(opening.game(), opening, isAided);
    for (const input of replay) session.play(input);
    return session;
  }

  static ofSave(game: Game): Session {
    return new Session(game, undefined, true);
  }

  /** Opens what `stored` gave. */
  static ofText(text: string, isAided: boolean): Session {
    const opened = open(text);
    return opened instanceof Replay ? Session.ofReplay(opened, isAided) : Session.ofSave(opened);
  }

  get game(): Game {
    return this.#game;
  }

  /** The moves of every level, and any that a save came with. */
  get moves(): number {
    return this.#start.moves + this.#inputs.filter(({ type }) => type !== "advance").length;
  }

  /** Until the first move in a given Tetris position, the later pieces are nobody's. */
  get knownPieces(): number | undefined {
    const isQuestion = this.moves === 0 && this.opening?.givenBoard !== undefined;
    return isQuestion ? optionOf(this.#start.spec, "queue")?.length : undefined;
  }

  get canUndo(): boolean {
    return this.#marks.length > 0;
  }

  /** Gives whether the board changed. */
  play(input: Input): boolean {
    const before = this.#game.cells;
    this.#game.play(input);
    const last = this.#inputs.at(-1);
    const isMarked = this.#marks.at(-1) === this.#inputs.length;
    // Time arrives a frame at a time, and how it is divided makes no difference.
    if (input.type === "advance" && last?.type === "advance" && !isMarked) last.ms += input.ms;
    else this.#inputs.push({ ...input });
    const hasChanged = this.#game.cells.some((cell, index) => cell !== before[index]);
    if (hasChanged) this.#marks.push(this.#inputs.length);
    return hasChanged;
  }

  /** Takes back a move, or in Tetris a piece, with its time. */
  undo(): void {
    this.#marks.pop();
    this.#inputs.length = this.#marks.at(-1) ?? 0;
    this.#game = this.#start.clone();
    for (const input of this.#inputs) this.#game.play(input);
  }

  replay(): string | undefined {
    const replay = this.opening?.upTo(0);
    for (const input of this.#inputs) replay?.play(input);
    const text = replay?.save();
    replay?.free();
    return text;
  }

  stored(): string {
    return this.replay() ?? this.#game.save();
  }
}
