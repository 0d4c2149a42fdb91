import type { Control, Game, LastStep, Session } from "gridrules";
import { Adviser } from "./adviser";
import { drawBanner, endBanner, haltBanner, MADE_2048, SEARCHING, type Banner } from "./banner";
import { bestScore, storeBest } from "./best";
import { Board } from "./board";
import { box, button, causeOf, say, setText } from "./dom";
import { hintText, marksOf, spoken, type Pointing } from "./marks";
import { Panel } from "./panel";
import { canPlan, CLEARED, Plan, STRAYED } from "./plan";
import type { Play } from "./play";
import { Referee } from "./referee";
import { inOneLine, standingOf } from "./result";
import { Rival } from "./rival";
import type { Shelf } from "./shelf";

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
/** Where a move is a whole piece, how long the bot shows its aim first. */
const BOT_AIM_MS = 500;

/** A match has no use for these. */
export const SOLO_BUTTONS = ["undo", "redo", "bot"];

const sleep = (ms?: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** Passes keys, time and the bot's moves to the session, and draws and stores it. */
export class Table {
  readonly board = new Board({
    root: box("board"),
    cells: box("cells"),
    effects: box("effects"),
    arrow: box("arrow"),
  });
  readonly panel = new Panel(box("figures"), box("pieces"));
  readonly #adviser = new Adviser();
  readonly #rival = new Rival();
  readonly #referee = new Referee((deferred) => {
    if (!this.#isAway) this.#changed();
    for (const control of deferred) this.press(control);
  });
  readonly #shelf: Shelf;
  #play: Play;
  #pointing: Pointing;
  #drawnRevision: number;
  /** That of the hint that was said last. */
  #hintText = "";
  #plan: Plan | undefined;
  /** Whether the game was won when it was last drawn, and whether that is still news. */
  #wasWon = false;
  #isCheering = false;
  /** Whether something else, such as a replay, has the board. */
  #isAway = false;
  /** Stands for the bot's present turn at the game. */
  #bot: symbol | undefined;
  #storeTimer: number | undefined;

  constructor(play: Play, shelf: Shelf) {
    [this.#play, this.#shelf] = [play, shelf];
    this.#drawnRevision = play.session.revision;
    let last = 0;
    const frame = (time: number) => {
      const now = Math.floor(time);
      this.#pass(Math.min(now - last, LONGEST_FRAME_MS));
      last = now;
      requestAnimationFrame(frame);
    };
    requestAnimationFrame(frame);
  }

  get play(): Play {
    return this.#play;
  }

  get session(): Session {
    return this.#play.session;
  }

  get game(): Game {
    return this.#play.game;
  }

  /** A game with a clock waits for the first key. */
  begin(play: Play): void {
    this.store();
    this.#interrupt();
    [this.#play, this.#pointing, this.#isAway] = [play, undefined, false];
    this.#interrupt();
    this.#referee.attend(play);
    this.#changed();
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
    drawBanner(undefined);
    for (const id of ["undo", "redo", "hint", "bot", "pause"]) button(id).disabled = true;
    for (const id of ["bot", "pause"]) button(id).ariaPressed = "false";
  }

  /** One that is held repeats until the session is told to release it. */
  press(control: Control, isHeld = false): void {
    const { session, game: before } = this;
    if (this.#isAway || this.#play.isOver) return;
    if (this.#play.isAhead) return this.#referee.defer(control);
    if (this.#adviser.isSeekingClear) return this.setPaused(false);
    const { cursor, hint } = session;
    const isCursorHidden = cursor !== undefined && !this.#pointing;
    const isWaking = control === "go" && (this.#isHalted() || this.#isCheering);
    // The key that brings the board or the cursor into view should not also make a move.
    const isOnlyWaking = isWaking || (control === "go" && isCursorHidden && !hint);
    if (this.#bot) {
      this.#interrupt();
      // The bot may have left a speed that nobody can take over without a look.
      if (before.hasClock && cursor === undefined) return this.#draw();
    }
    if (isOnlyWaking || session.isPaused) session.setPaused(false);
    if (isCursorHidden && hint?.actions[0] !== undefined) session.pointAt(hint.actions[0]);
    if (control !== "go" || isCursorHidden) this.#pointing = "keys";
    this.#isCheering = false;
    const isFinished =
      !isOnlyWaking && (isHeld ? session.holdDown(control) : session.press(control));

    if (this.game.moves === before.moves) {
      setText(box("announcer"), this.#pointing === "pointer" ? "" : spoken(session, before));
      return this.#draw();
    }
    if (this.#adviser.isThinking) say("");
    this.#adviser.cancel();
    this.#played(isFinished);
  }

  /** In a game that has a cursor, puts that on a cell or hides it. */
  point(cell: number | undefined): void {
    if (this.#isAway || this.session.cursor === undefined) return;
    if (cell !== undefined) this.session.pointAt(cell);
    this.#pointing = cell === undefined ? undefined : "pointer";
    this.#draw();
  }

  /** After a win or a loss in Cross Clear. The score starts again, so Best must see it first. */
  nextLevel(): void {
    this.store();
    this.#played(this.session.play({ type: "nextLevel" }));
  }

  undo(): void {
    if (this.session.undos > 0) this.#travel(() => this.session.undo());
  }

  redo(): void {
    if (this.session.redos > 0) this.#travel(() => this.session.redo());
  }

  /** Stops the bot, held keys and a running clock, or lets play go on. A hint stays in view. */
  setPaused(isPaused: boolean): void {
    if (!isPaused && this.#adviser.isSeekingClear) {
      this.#interrupt();
      return this.#draw();
    }
    if (isPaused && this.#bot) this.#interrupt();
    this.session.release();
    if (!isPaused || this.session.isRunning) this.session.setPaused(isPaused);
    this.#isCheering &&= isPaused;
    this.#draw();
  }

  togglePause(): void {
    const isHalted = this.#isHalted();
    if (!isHalted && this.#bot) this.#interrupt();
    this.session.setPaused(!isHalted && this.game.hasClock);
    this.#draw();
  }

  /** The bot plays on unwatched. */
  lookAway(): void {
    if (!this.#bot) this.setPaused(true);
  }

  async hint(): Promise<void> {
    if (this.#isAway || this.#play.isOver || this.#play.isAhead) return;
    this.#interrupt();
    say("Thinking…");
    const answer = this.#ask();
    this.#draw();
    const actions = await answer;
    if (actions) this.session.suggest(actions);
    this.#draw();
  }

  async findClear(): Promise<void> {
    if (this.#isAway || this.#play.isOver || !canPlan(this.#play)) return;
    this.store();
    this.#interrupt();
    say("");
    const answer = this.#adviser.askForClear(this.game, this.session.knownPieces);
    this.#draw();
    try {
      const found = await answer;
      if (typeof found === "string") say(`There is no perfect clear. ${found}`);
      else if (found) (this.#plan = new Plan(this.session, found)).suggestTo(this.session);
    } catch (error) {
      say(`The search failed: ${causeOf(error)}`);
    }
    this.#draw();
  }

  async toggleBot(): Promise<void> {
    if (this.#isAway || this.game.isOver) return;
    const turn = this.#bot ? undefined : Symbol();
    this.store();
    this.#interrupt();
    this.#bot = turn;
    this.#draw();
    if (turn) await this.#letBotPlay(turn);
  }

  /** Writes any change that is still waiting. */
  store(): void {
    if (this.#storeTimer === undefined) return;
    clearTimeout(this.#storeTimer);
    this.#storeTimer = undefined;
    try {
      storeBest(this.#play);
      const notice = this.#shelf.store(this.#play);
      if (notice && !this.#hintText && !this.#adviser.isThinking) say(notice);
    } catch (error) {
      say(`This game will not survive a reload: ${causeOf(error)}. Download a save under More.`);
    }
  }

  async #letBotPlay(turn: symbol): Promise<void> {
    say("The bot is playing. Any move stops it.");
    for (let actions; !this.game.isOver && (actions = await this.#ask());) {
      this.#play.isAided = true;
      for (const action of actions) {
        if (this.session.aimed) {
          this.session.pointAt(action);
          this.#draw();
          await sleep(BOT_AIM_MS);
          if (this.#bot !== turn) return;
        }
        this.#played(this.session.play({ type: "step", action }));
        await sleep(BOT_PACE_MS[this.game.name]);
        if (this.#bot !== turn) return;
      }
    }
    if (this.#bot === turn) this.#bot = undefined;
    this.#draw();
  }

  async #ask(): Promise<number[] | undefined> {
    try {
      return await this.#adviser.ask(this.game, this.session.knownPieces);
    } catch (error) {
      this.session.wait();
      say(`The bot cannot help: ${causeOf(error)}`);
      return undefined;
    }
  }

  #travel(move: () => void): void {
    if (this.#isAway) return;
    this.store();
    const plan = this.#plan;
    this.#interrupt();
    move();
    (this.#plan = plan)?.suggestTo(this.session);
    this.#changed();
  }

  /** Ends any help or pause, and has the clock wait for the player. */
  #interrupt(): void {
    if (this.#hintText || this.#isCheering || this.#bot || this.#adviser.isThinking) say("");
    this.#adviser.cancel();
    [this.#hintText, this.#bot, this.#isCheering] = ["", undefined, false];
    this.#plan = undefined;
    this.session.dropHint();
    this.session.setPaused(false);
    this.session.wait();
  }

  /** Whether the banner stands over a game that is not over. */
  #isHalted(): boolean {
    const { isPaused, isWaiting, hint } = this.session;
    return isPaused || (isWaiting && !hint && !this.#bot && !this.#adviser.isThinking);
  }

  #pass(ms: number): void {
    if (this.#isAway || this.#bot || this.#adviser.isThinking || ms <= 0) return;
    const { session, match } = this.#play;
    if (match && (this.#play.isAhead || this.#play.isOver)) return;
    const isFinished = match ? session.advanceMove(ms) : session.advance(ms);
    if (session.revision !== this.#drawnRevision) this.#played(isFinished);
    else if (session.isRunning) this.#storeSoon();
  }

  #played(isFinished: boolean): void {
    if (isFinished) this.#referee.takeMove();
    const game = this.game;
    if (isFinished && this.#play.isOver) say("");
    if (isFinished && !this.#bot) setText(box("announcer"), standingOf(this.#play));
    if (game.isWon && !this.#wasWon && !game.isOver) {
      this.#isCheering = !this.#bot;
      say(this.#bot ? "The bot made 2048, and plays on." : inOneLine(MADE_2048));
    }
    if (this.#plan) return this.#followPlan(this.#plan, isFinished ? game.lastStep : undefined);
    const isHintLost = this.#hintText && !isFinished && !this.session.hint;
    this.#changed(isFinished ? game.lastStep : undefined);
    // The piece can no longer reach its place, and the player still wants help with it.
    if (isHintLost) void this.hint();
  }

  /** `step` is that of a move that has just been finished. */
  #followPlan(plan: Plan, step: LastStep | undefined): void {
    const wasOnPlan = this.#hintText !== "";
    const isCleared = step && this.game.cells.every((cell) => cell === 0);
    if (isCleared) this.#plan = undefined;
    else if (step) plan.suggestTo(this.session);
    this.#changed(step);
    if (isCleared) say(CLEARED);
    else if (wasOnPlan && !this.session.hint) say(STRAYED);
  }

  #changed(step?: LastStep): void {
    this.#storeSoon();
    this.#draw(step);
  }

  #storeSoon(): void {
    this.#storeTimer ??= setTimeout(() => this.store(), STORE_DELAY_MS);
  }

  #banner(game: Game): Banner | undefined {
    if (this.#play.isOver) return endBanner(this.#play);
    if (this.#adviser.isSeekingClear) return SEARCHING;
    if (this.#isCheering) return MADE_2048;
    return this.#isHalted() ? haltBanner(game) : undefined;
  }

  #draw(step?: LastStep): void {
    if (this.#isAway) return;
    const { session, game, match, isOver } = this.#play;
    [this.#drawnRevision, this.#wasWon] = [session.revision, game.isWon];
    this.board.draw(game, marksOf(session, game, this.#pointing), step);
    this.panel.draw(game, { best: bestScore(this.#play), aimed: session.aimed, match });
    this.#rival.draw(this.#play);
    drawBanner(this.#banner(game));

    const text = hintText(session, this.#plan?.title);
    if (text !== this.#hintText) say(text);
    this.#hintText = text;

    button("undo").disabled = session.undos === 0;
    button("redo").disabled = session.redos === 0;
    for (const id of ["hint", "bot", "pause"]) button(id).disabled = isOver;
    for (const id of SOLO_BUTTONS) button(id).disabled ||= match !== undefined;
    button("pause").hidden = !game.hasClock;
    button("pause").ariaPressed = String(this.#isHalted());
    button("bot").ariaPressed = String(this.#bot !== undefined);
  }
}
