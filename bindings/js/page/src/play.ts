import { makeSession, openSession } from "gridrules";
import type { Game, GameOptions, Replay, Session } from "gridrules";
import type { Versus } from "gridrules/bots";
import { optionOf } from "./catalog";
import { Match, strengthOf, type MatchState, type Strength } from "./match";

/** How the text of a stored match begins. */
const MATCH_LABEL = '{"format":"gridrules-page-match","version":1,';

/** A session, with what the page keeps beside it. */
export class Play {
  readonly session: Session;
  /** With no inputs. A game that came from a save has none. */
  readonly opening: Replay | undefined;
  /** That in which the session is the player's side. */
  readonly match: Match | undefined;
  /** Whether a bot, a save, or a given board or queue had a part, so that the score is no record. */
  isAided: boolean;

  private constructor(session: Session, isAided: boolean, match?: MatchState) {
    this.session = session;
    const replay = session.hasReplay ? session.replay() : undefined;
    const opening = (this.opening = replay?.upTo(0));
    replay?.free();
    const isDealt = opening && !opening.givenBoard && !optionOf(opening.spec, "queue");
    this.isAided = isAided || !isDealt;
    if (!match) return;
    if (!opening || optionOf(opening.spec, "preset") !== "guideline")
      throw new Error("the bot plays matches only of tetris(preset=guideline)");
    this.match = new Match(match, opening);
  }

  /** With a bot, it is a match. */
  static deal(spec: string, options: GameOptions = {}, bot?: Strength): Play {
    return new Play(makeSession(spec, options), false, bot && { bot });
  }

  /** A text is a save, a replay, or what `save` gave. */
  static open(source: Game | Replay | string, isAided: boolean): Play {
    if (typeof source !== "string" || !source.startsWith(MATCH_LABEL))
      return new Play(openSession(source), isAided);
    const { session, match } = JSON.parse(source) as { session: string; match: MatchState };
    return new Play(openSession(session), isAided, { ...match, bot: strengthOf(match.bot) });
  }

  static ofMatch(versus: Versus): Play {
    return new Play(openSession(versus.replay(0)), true, Match.stateOf(versus));
  }

  /** A copy. */
  get game(): Game {
    return this.session.game();
  }

  get moves(): number {
    return this.session.length;
  }

  /** A match can end while the player's game could go on. */
  get isOver(): boolean {
    return this.match ? this.match.state.outcome !== undefined : this.game.isOver;
  }

  /** Whether the player has made their move in a match, and the bot has not. */
  get isAhead(): boolean {
    return this.match?.state.move !== undefined;
  }

  /** The text to store. */
  save(): string {
    const session = this.session.save();
    if (!this.match) return session;
    return MATCH_LABEL + JSON.stringify({ match: this.match.state, session }).slice(1);
  }
}
