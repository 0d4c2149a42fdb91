import { load, loadReplay, make } from "gridrules";
import { entryOf, kindOf, NAMES, usualSpec } from "./catalog";
import { box, button, byId, causeOf, element, say, setText } from "./dom";
import { Controls, SHORTCUT_HELP } from "./input";
import { linkedSession } from "./link";
import { watchMenu } from "./menu";
import { isReplay, Session } from "./session";
import { lastName, storedSession } from "./storage";
import { Table } from "./table";
import { Viewer } from "./viewer";

const MAX_FILE_BYTES = 64 * 2 ** 20;

/** Chooses what is on the board: a deal, a stored game, a link's or a file's. */
export class Page {
  readonly #table = new Table(dealt("2048"));
  readonly #controls = new Controls(this.#table);
  readonly #viewer = new Viewer(this.#table.board, (replay) =>
    this.begin(Session.ofReplay(replay, true)),
  );
  readonly #variant = byId("variant", HTMLSelectElement);

  start(): void {
    this.#watchButtons();
    this.#watchWindow();
    watchMenu(this.#table, this);
    this.#followLink();
  }

  begin(session: Session): void {
    const [{ name }, { game, displaced }] = [session.game, this.#table.session];
    this.#table.store();
    session.displaced = unfinished(name) ?? (game.name === name ? displaced : undefined);
    this.#show(session);
  }

  #show(session: Session, message = ""): void {
    this.#viewer.close();
    this.#table.begin(session);
    this.#controls.drawPad();
    const { name, spec } = session.game;
    const { title, rules, variants } = entryOf(name);
    for (const tab of box("games").children) tab.ariaPressed = String(tab.textContent === title);

    const options = Object.entries(variants).map(
      ([label, text]) => new Option(label, kindOf(make(text).spec)),
    );
    const isListed = options.some(({ value }) => value === kindOf(spec));
    this.#variant.replaceChildren(
      ...options,
      ...(isListed ? [] : [new Option("Your own", kindOf(spec))]),
    );
    this.#variant.value = kindOf(spec);

    document.title = `${title} · gridrules`;
    this.#table.board.root.ariaLabel = `${title} board`;
    this.#table.board.root.focus({ preventScroll: true });
    setText(box("keys"), `${this.#table.steering.help} ${SHORTCUT_HELP}`);
    say(message || rules);
  }

  async open(file: File): Promise<void> {
    try {
      if (file.size > MAX_FILE_BYTES) throw new Error("a replay has at most 64 MiB");
      const text = await file.text();
      if (!isReplay(text)) {
        this.begin(Session.ofSave(load(text)));
        return;
      }
      const replay = loadReplay(text);
      this.#show(Session.ofReplay(replay.upTo(0), true));
      this.#table.leave();
      this.#viewer.open(replay);
    } catch (error) {
      say(`${file.name} cannot be opened: ${causeOf(error)}`);
    }
  }

  #resume(name: string, message = ""): void {
    this.#table.store();
    try {
      this.#show(storedSession(name) ?? dealt(usualSpec(name)), message);
    } catch (error) {
      this.#show(
        dealt(usualSpec(name)),
        `The stored game was damaged, so this is a new one: ${causeOf(error)}`,
      );
    }
  }

  /** The link then leaves the address, so that a reload keeps the moves made since. */
  #followLink(): void {
    const fragment = location.hash;
    history.replaceState(null, "", location.pathname + location.search);
    let message = "";
    try {
      const session = linkedSession(fragment);
      if (session) return this.begin(session);
    } catch (error) {
      message = `The link cannot be opened: ${causeOf(error)}`;
    }
    this.#resume(NAMES.find((name) => name === lastName()) ?? "2048", message);
  }

  #watchButtons(): void {
    const table = this.#table;
    const deal = () => this.begin(dealt(this.#variant.value));
    for (const name of NAMES) {
      const tab = element("button", "", entryOf(name).title);
      tab.onclick = () => this.#resume(name);
      box("games").append(tab);
    }
    button("new").onclick = deal;
    this.#variant.onchange = () => {
      deal();
      // Arrows must be able to go on through the list.
      if (!matchMedia("(pointer: coarse)").matches && !this.#variant.matches(":hover"))
        this.#variant.focus();
    };
    button("undo").onclick = () => {
      const { canUndo, displaced } = table.session;
      if (canUndo) table.undo();
      else if (displaced) this.#show(displaced, "This is the game that you had before.");
    };
    button("hint").onclick = () => table.hint();
    button("bot").onclick = () => table.toggleBot();
    button("pause").onclick = () => table.setPaused();
    button("banner-action").onclick = () => {
      const { isOver, isWon, name } = table.game;
      if (!isOver) table.setPaused(false);
      else if (isWon && name === "crossclear") table.play({ type: "nextLevel" });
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
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
      const file = event.dataTransfer?.files[0];
      if (!file) return;
      event.preventDefault();
      byId("menu", HTMLDialogElement).close();
      void this.open(file);
    });
  }
}

function dealt(spec: string): Session {
  const [seed = 0] = crypto.getRandomValues(new Uint32Array(1));
  return Session.deal(spec, { seed });
}

function unfinished(name: string): Session | undefined {
  try {
    const session = storedSession(name);
    return session?.game.moves && !session.game.isOver ? session : undefined;
  } catch {
    // A damaged game is not worth coming back to.
    return undefined;
  }
}
