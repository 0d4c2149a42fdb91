import type { Place, Replay, Session } from "gridrules";
import initBots, { loadVersus, makeVersus, type Versus } from "gridrules/bots";
import { loading } from "./faults";

/** The bots to play against. Links and stored matches have these names. */
export const STRENGTHS = {
  easy: "stacker",
  medium: "attacker(width=10,previews=2)",
  hard: "attacker(width=200)",
};
export type Strength = keyof typeof STRENGTHS;

export function strengthOf(name: unknown): Strength {
  const names = Object.keys(STRENGTHS) as Strength[];
  const strength = names.find((one) => one === name);
  if (!strength) throw new Error(`the bot is one of ${names.join(", ")}`);
  return strength;
}

/** All that is stored of a match, beside the player's session. */
export interface MatchState {
  bot: Strength;
  /** The library's text. There is none before the first turn. */
  save?: string;
  /** The player's move, while it waits for the bot's. A hold that ends their game has no place. */
  move?: { place?: Place };
  outcome?: "won" | "lost" | "drawn";
}

/**
 * A match in which the player is 0 and the bot is 1. It can be stored, listed and begun before the
 * bots' module, which has its rules, has come.
 */
export class Match {
  readonly state: MatchState;
  readonly #opening: Replay;
  #versus: Versus | undefined;

  constructor(state: MatchState, opening: Replay) {
    [this.state, this.#opening] = [state, opening];
  }

  /** The state of a match from a file, for the bot of middle strength to go on with. */
  static stateOf(versus: Versus): MatchState {
    return { bot: "medium", save: versus.save(), outcome: outcomeOf(versus) };
  }

  /** Once it has been opened. */
  get versus(): Versus | undefined {
    return this.#versus;
  }

  /** The rows of garbage that wait for each player. */
  get waiting(): number[] {
    const waiting = this.#versus?.waiting ?? [[], []];
    return waiting.map((attacks) => attacks.reduce((sum, { rows }) => sum + rows, 0));
  }

  async open(): Promise<Versus> {
    await loading(initBots());
    const [{ save }, { spec, givenBoard: board }] = [this.state, this.#opening];
    return (this.#versus ??= save
      ? loadVersus(save)
      : makeVersus(spec.replace("tetris", "versus"), { board }));
  }

  /** Plays the move that waits beside the bot's, and raises the player's garbage in their session. */
  playTurn(session: Session, answer: Place): void {
    const [versus, { state }, { isPaused }] = [this.#versus, this, session];
    if (!versus || !state.move) return;
    const [garbage] = versus.playOrLose([state.move.place, answer]);
    Object.assign(state, { save: versus.save(), move: undefined, outcome: outcomeOf(versus) });
    // A pause would ignore the garbage.
    if (isPaused) session.setPaused(false);
    for (const input of garbage) if (!session.game().isOver) session.play(input);
    if (isPaused) session.setPaused(true);
  }
}

function outcomeOf({ isOver, winner }: Versus): MatchState["outcome"] {
  if (!isOver) return undefined;
  return winner === undefined ? "drawn" : winner === 0 ? "won" : "lost";
}
