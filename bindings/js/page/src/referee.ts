import type { Control, Place } from "gridrules";
import { Adviser } from "./adviser";
import { causeOf, say } from "./dom";
import { STRENGTHS } from "./match";
import type { Play } from "./play";

/** A key that has waited longer was not meant for the board that comes. */
const LONGEST_DEFERRAL_MS = 500;

/**
 * Runs a match's turns. The bot chooses while the player steers, so its move is nearly always there
 * first. If not, the player's keys are kept until it is.
 */
export class Referee {
  readonly #adviser = new Adviser();
  readonly #changed: (deferred: Control[]) => void;
  #play: Play | undefined;
  /** Stands for the question that is out. */
  #question: symbol | undefined;
  #answer: Place | undefined;
  #deferred: { control: Control; time: number }[] = [];

  /** `changed` is called when the match has loaded, or a turn was played late. */
  constructor(changed: (deferred: Control[]) => void) {
    this.#changed = changed;
  }

  /** Leaves any other match. */
  attend(play: Play): void {
    this.#adviser.cancel();
    [this.#play, this.#question, this.#answer, this.#deferred] = [play, undefined, undefined, []];
    void this.#ask();
  }

  /** Takes the move that the player has just finished. */
  takeMove(): void {
    const play = this.#play;
    if (!play?.match) return;
    play.match.state.move = { place: play.session.lastPlacement };
    this.#playTurn(play);
  }

  /** Keeps a key that came while the player's move waits. */
  defer(control: Control): void {
    this.#deferred.push({ control, time: performance.now() });
    void this.#ask();
  }

  #playTurn({ match, session }: Play): void {
    if (this.#answer) match?.playTurn(session, this.#answer);
    this.#answer = undefined;
    void this.#ask();
  }

  async #ask(): Promise<void> {
    const [play, match] = [this.#play, this.#play?.match];
    if (!play || !match || this.#question) return;
    const question = (this.#question = Symbol());
    try {
      const versus = match.versus ?? (await match.open().finally(() => this.#changed([])));
      if (this.#question !== question || versus.isOver) return;
      const answer = await this.#adviser.askIn(versus, STRENGTHS[match.state.bot]);
      if (this.#question !== question) return;
      [this.#question, this.#answer] = [undefined, answer];
    } catch (error) {
      if (this.#question !== question) return;
      this.#question = undefined;
      say(`The bot cannot play: ${causeOf(error)}`);
      return;
    }
    if (!match.state.move) return;
    this.#playTurn(play);
    const since = performance.now() - LONGEST_DEFERRAL_MS;
    const fresh = this.#deferred.splice(0).filter(({ time }) => time >= since);
    this.#changed(play.session.isPaused ? [] : fresh.map(({ control }) => control));
  }
}
