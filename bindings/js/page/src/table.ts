import type { Game, Input, LastStep } from "gridrules";
import { Adviser, type Plan } from "./adviser";
import { bestScore, storeBest } from "./best";
import { Board, type Marks } from "./board";
import { box, button, causeOf, say, setText } from "./dom";
import { drawPanel } from "./panel";
import type { Session } from "./session";
import type { Shelf } from "./shelf";
import { hasClock, steeringFor, type Command, type Steering } from "./steering";

const ARROWS = ["←", "↑", "→", "↓"];
const STORE_DELAY_MS = 400;
/** A frame that took longer was a stall of the browser, for which the player should not pay. */
const LONGEST_FRAME_MS = 250;
/** The bot's wait after a move, so that the eye can follow. */
const BOT_PACE_MS: Record<string, number> = {
  "2048": 110,
  tetris: 45,
  samegame: 380,
  crossclear: 380,
};

/** The game in play: its clock, its hints and its bot. */
export class Table {
  readonly board = new Board();
  readonly #adviser = new Adviser();
  readonly #shelf: Shelf;
  #session: Session;
  #steering: Steering;
  #hasClock = false;
  #hint: Plan | undefined;
  #isPaused = false;
  #hasEarlier = false;
  /** Whether something else, such as a replay, has the board. */
  #isAway = false;
  /** Stands for the bot's present turn at the game. */
  #bot: symbol | undefined;
  #storeTimer: number | undefined;

  constructor(session: Session, shelf: Shelf) {
    this.#shelf = shelf;
    [this.#session, this.#steering] = [session, steeringFor(session.game)];
    let last = 0;
    const frame = (time: number) => {
      const now = Math.floor(time);
      this.#pass(Math.min(now - last, LONGEST_FRAME_MS));
      last = now;
      requestAnimationFrame(frame);
    };
    requestAnimationFrame(frame);
  }

  get session(): Session {
    return this.#session;
  }

  get steering(): Steering {
    return this.#steering;
  }

  get game(): Game {
    return this.#session.game;
  }

  /** A game with a clock waits for the first key. */
  begin(session: Session): void {
    this.store();
    this.#interrupt();
    [this.#session, this.#steering] = [session, steeringFor(session.game)];
    this.#isPaused = this.#hasClock = hasClock(session.game);
    this.#isAway = false;
    this.#changed();
  }

  /** Whether Undo has an earlier game to go back to, once it has no move left. */
  offerEarlier(hasEarlier: boolean): void {
    this.#hasEarlier = hasEarlier;
    this.#draw();
  }

  get isAway(): boolean {
    return this.#isAway;
  }

  /** Gives the board to a replay, which is not stored. */
  leave(): void {
    clearTimeout(this.#storeTimer);
    this.#storeTimer = undefined;
    this.#interrupt();
    this.#isAway = true;
    box("banner").hidden = true;
    for (const id of ["undo", "hint", "bot", "pause"]) button(id).disabled = true;
  }

  command(command: Command): void {
    if (this.#isAway || this.game.isOver) return;
    if (this.#bot) this.#interrupt();
    // The key that ends a pause should not also drop a piece.
    const isOnlyWaking = this.#isPaused && command === "go";
    this.#isPaused = false;
    const action = isOnlyWaking ? undefined : this.#steering.command(this.game, command);
    if (action !== undefined && this.game.legalActions().includes(action)) {
      // A hint's keys no longer fit, though its place does until the piece is held.
      if (this.#hint || this.#adviser.isThinking) say("");
      if (command === "hold") this.#hint = undefined;
      this.#adviser.cancel();
      this.#play({ type: "step", action });
    } else {
      this.#draw();
      setText(box("announcer"), this.#steering.describe?.(this.game) ?? "");
    }
  }

  point(cell: number | undefined): void {
    this.#steering.point?.(cell);
    if (this.#steering.point) this.#draw();
  }

  /** After a win or a loss in Cross Clear. The score starts again, so Best must see it first. */
  nextLevel(): void {
    this.store();
    this.#play({ type: "nextLevel" });
  }

  #play(input: Input): void {
    const hasChanged = this.#session.play(input);
    if (hasChanged) {
      if (this.#hint || this.game.isOver) say("");
      this.#hint = undefined;
      if (!this.#bot) setText(box("announcer"), `Score ${this.game.score}`);
    }
    this.#changed(hasChanged ? this.game.lastStep : undefined);
  }

  undo(): void {
    if (this.#isAway || !this.#session.canUndo) return;
    this.store();
    this.#interrupt();
    this.#session.undo();
    this.#changed();
  }

  setPaused(isPaused = !this.#isPaused): void {
    if (isPaused && this.#bot) this.#interrupt();
    this.#isPaused = isPaused && this.#hasClock;
    this.#draw();
  }

  /** The bot plays on unwatched. */
  lookAway(): void {
    if (!this.#bot) this.setPaused(true);
  }

  async hint(): Promise<void> {
    if (this.#isAway || this.game.isOver) return;
    this.#interrupt();
    say("Thinking…");
    this.#hint = await this.#ask();
    const names = this.#hint?.actions.map((action) => this.game.actionName(action));
    if (names) say(`Best move: ${shortened(names)}.`);
    this.#draw();
  }

  async toggleBot(): Promise<void> {
    if (this.#isAway || this.game.isOver) return;
    const turn = this.#bot ? undefined : Symbol();
    this.store();
    this.#interrupt();
    this.#bot = turn;
    this.#isPaused = false;
    this.#draw();
    if (turn) await this.#letBotPlay(turn);
  }

  /** Writes any change that is still waiting. */
  store(): void {
    if (this.#storeTimer === undefined) return;
    clearTimeout(this.#storeTimer);
    this.#storeTimer = undefined;
    try {
      storeBest(this.#session);
      const notice = this.#shelf.store(this.#session);
      if (notice && !this.#hint && !this.#adviser.isThinking) say(notice);
    } catch (error) {
      say(`This game will not survive a reload: ${causeOf(error)}`);
    }
  }

  async #letBotPlay(turn: symbol): Promise<void> {
    say("The bot is playing. Any move takes over.");
    for (let plan; !this.game.isOver && (plan = await this.#ask());) {
      this.#session.isAided = true;
      for (const action of plan.actions) {
        this.#play({ type: "step", action });
        await new Promise((resolve) => setTimeout(resolve, BOT_PACE_MS[this.game.name]));
        if (this.#bot !== turn) return;
      }
    }
    if (this.#bot === turn) this.#bot = undefined;
    this.#draw();
  }

  async #ask(): Promise<Plan | undefined> {
    try {
      return await this.#adviser.ask(this.game, this.#session.knownPieces);
    } catch (error) {
      say(`The bot cannot help: ${causeOf(error)}`);
      return undefined;
    }
  }

  #interrupt(): void {
    if (this.#hint || this.#bot || this.#adviser.isThinking) say("");
    this.#adviser.cancel();
    this.#hint = this.#bot = undefined;
  }

  #pass(ms: number): void {
    const isHeld = this.#isPaused || this.#isAway || this.#bot || this.#adviser.isThinking;
    if (this.#hasClock && !isHeld && ms > 0 && !this.game.isOver)
      this.#play({ type: "advance", ms });
  }

  #changed(step?: LastStep): void {
    this.#storeTimer ??= setTimeout(() => this.store(), STORE_DELAY_MS);
    this.#draw(step);
  }

  #draw(step?: LastStep): void {
    if (this.#isAway) return;
    const game = this.game;
    this.board.draw(game, { ...this.#steering.marks(game), ...this.#hintMarks() }, step);
    drawPanel(game, bestScore(this.#session));

    const isWaiting = this.#isPaused && !this.#hint && !this.#adviser.isThinking;
    const ending =
      game.name !== "crossclear" ? "New game" : game.isWon ? "Next level" : "Try again";
    box("banner").hidden = !game.isOver && !isWaiting;
    const waiting = game.moves > 0 ? "Paused" : "Ready?";
    setText(box("banner-text"), game.isOver ? (game.isWon ? "You win!" : "Game over") : waiting);
    setText(button("banner-action"), game.isOver ? ending : "Play");

    button("undo").disabled = !this.#session.canUndo && !this.#hasEarlier;
    for (const id of ["hint", "bot", "pause"]) button(id).disabled = game.isOver;
    button("pause").hidden = !this.#hasClock;
    button("pause").ariaPressed = String(this.#isPaused);
    button("bot").ariaPressed = String(this.#bot !== undefined);
  }

  #hintMarks(): Marks {
    const action = this.#hint?.actions[0];
    if (action === undefined) return {};
    if (this.game.name === "2048") return { arrow: ARROWS[action] };
    if (this.game.name === "tetris") return { hinted: this.#hint?.locked };
    return { hinted: this.game.wouldRemove(action), target: action };
  }
}

/** As in "left × 3, drop". */
function shortened(names: string[]): string {
  const runs: [string, number][] = [];
  for (const name of names) {
    const last = runs.at(-1);
    if (last?.[0] === name) last[1] += 1;
    else runs.push([name, 1]);
  }
  return runs.map(([name, count]) => (count > 1 ? `${name} × ${count}` : name)).join(", ");
}
