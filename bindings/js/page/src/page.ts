import { Game } from "gridrules";
import { entryOf, MATCH_RULES, NAMES, usualSpec } from "./catalog";
import { box, button, byId, causeOf, element, say } from "./dom";
import { watchEarlier } from "./earlier";
import { explained } from "./faults";
import { readFile } from "./file";
import { Controls } from "./input";
import { LINK_ADVICE, takeLink } from "./link";
import { watchMenu } from "./menu";
import { Play } from "./play";
import { Shelf } from "./shelf";
import { read } from "./storage";
import { Table } from "./table";
import { dealt, listVariants } from "./variants";
import { Viewer } from "./viewer";

/** Chooses what is on the board: a deal, a stored game, a link's or a file's. */
export class Page {
  readonly #shelf = new Shelf();
  readonly #table = new Table(dealt("2048"), this.#shelf);
  readonly #controls = new Controls(this.#table);
  readonly #viewer = new Viewer(this.#table.board, this.#table.panel, {
    resume: (replay) => this.begin(Play.open(replay, true)),
    close: () => this.begin(this.#begun),
  });
  /** The game that is on the board, or that a replay has taken it from. */
  #begun = this.#table.play;
  readonly #variant = byId("variant", HTMLSelectElement);

  start(): void {
    this.#watchButtons();
    this.#watchWindow();
    watchMenu(this.#table, this);
    watchEarlier(this.#table, this.#shelf, (play) => this.begin(play));
    this.#followLink();
  }

  /** A message takes the place of whatever storing the game has to say. */
  begin(play: Play, message = ""): void {
    this.#begun = play;
    this.#show(play);
    this.#table.store();
    if (message) say(message);
  }

  #show(play: Play): void {
    this.#viewer.close();
    this.#table.begin(play);
    this.#controls.draw();
    const { title, rules } = entryOf(play.game.name);
    for (const tab of box("games").children) tab.ariaPressed = String(tab.textContent === title);

    listVariants(this.#variant, play);
    document.title = `${title} · gridrules`;
    this.#table.board.root.ariaLabel = `${title} board`;
    this.#table.board.root.focus({ preventScroll: true });
    say(play.match ? MATCH_RULES : rules);
  }

  async open(file: File): Promise<void> {
    try {
      const opened = await readFile(file, this.#table.game);
      if (opened instanceof Play) {
        this.begin(opened);
        if (!opened.match) await this.#table.hint();
        return;
      }
      if (opened instanceof Game) {
        this.begin(Play.open(opened, true));
        return;
      }
      this.#show(Play.open(opened.upTo(0), true));
      this.#table.leave();
      this.#viewer.open(opened);
    } catch (error) {
      say(`${file.name} cannot be opened: ${causeOf(error)}`);
    }
  }

  #resume(name: string, message = ""): void {
    this.#table.store();
    const { play, isUnread } = this.#shelf.resume(name);
    const unread = "The stored game is damaged or too new to open. It is kept under Earlier games.";
    this.begin(play ?? dealt(usualSpec(name)), message || (isUnread ? unread : ""));
  }

  #followLink(): void {
    let message = "";
    try {
      const play = takeLink();
      if (play) return this.begin(play);
    } catch (error) {
      message = `The link cannot be opened: ${explained(error, LINK_ADVICE)}`;
    }
    this.#resume(NAMES.find((name) => name === read("last")) ?? "2048", message);
  }

  #watchButtons(): void {
    const table = this.#table;
    const deal = () => this.begin(dealt(this.#variant.value));
    for (const name of NAMES) {
      const tab = element("button", "", entryOf(name).title);
      tab.onclick = () => {
        if (table.isAway || table.game.name !== name) this.#resume(name);
        else table.board.root.focus({ preventScroll: true });
      };
      box("games").append(tab);
    }
    button("new").onclick = deal;
    this.#variant.onchange = deal;
    button("undo").onclick = () => table.undo();
    button("redo").onclick = () => table.redo();
    button("hint").onclick = () => table.hint();
    button("bot").onclick = () => table.toggleBot();
    button("pause").onclick = () => table.togglePause();
    button("banner-action").onclick = ({ detail }) => {
      // The second half of a double click would land on the next banner.
      if (detail > 1) return;
      if (!table.play.isOver) table.setPaused(false);
      else if (table.game.name === "crossclear") table.nextLevel();
      else deal();
      table.board.root.focus({ preventScroll: true });
    };
    // After a click, Space should play and not press the button again.
    box("actions").onclick = ({ detail }) => {
      if (detail > 0) table.board.root.focus({ preventScroll: true });
    };
  }

  #watchWindow(): void {
    addEventListener("hashchange", () => this.#followLink());
    addEventListener("blur", () => this.#table.lookAway());
    addEventListener("pagehide", () => this.#table.store());
    // A phone may end a hidden page without another word.
    document.addEventListener("visibilitychange", () => this.#table.store());
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
      const file = event.dataTransfer?.files[0];
      if (!file) return;
      event.preventDefault();
      for (const dialog of document.querySelectorAll("dialog")) dialog.close();
      void this.open(file);
    });
  }
}
