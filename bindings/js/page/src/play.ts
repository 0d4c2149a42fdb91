import { makeSession, openSession } from "gridrules";
import type { Game, GameOptions, Replay, Session } from "gridrules";
import { optionOf } from "./catalog";

/** A session, with what the page keeps beside it. */
export class Play {
  readonly session: Session;
  /** With no inputs. A game that came from a save has none. */
  readonly opening: Replay | undefined;
  /** Whether a bot, a save, or a given board or queue had a part, so that the score is no record. */
  isAided: boolean;

  private constructor(session: Session, isAided: boolean) {
    this.session = session;
    const replay = session.hasReplay ? session.replay() : undefined;
    const opening = (this.opening = replay?.upTo(0));
    replay?.free();
    const isDealt = opening && !opening.givenBoard && !optionOf(opening.spec, "queue");
    this.isAided = isAided || !isDealt;
  }

  static deal(spec: string, options: GameOptions = {}): Play {
    return new Play(makeSession(spec, options), false);
  }

  static open(source: Game | Replay | string, isAided: boolean): Play {
    return new Play(openSession(source), isAided);
  }

  /** A copy. */
  get game(): Game {
    return this.session.game();
  }

  get moves(): number {
    return this.session.length;
  }
}
