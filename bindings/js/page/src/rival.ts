import { Board } from "./board";
import { box, setText } from "./dom";
import type { Play } from "./play";

/** What a match adds to the page: the bot's board, and the garbage that waits for each player. */
export class Rival {
  readonly #board = new Board({
    root: box("rival-board"),
    cells: box("rival-cells"),
    effects: box("rival-effects"),
  });
  /** A match changes only with its turns, and the page is drawn for every key. */
  #drawn: unknown[] = [];

  draw({ match, opening }: Play): void {
    const wanted = [match, match?.versus, match?.state.save];
    if (wanted.every((part, index) => part === this.#drawn[index])) return;
    this.#drawn = wanted;
    document.body.classList.toggle("match", match !== undefined);
    const game = match && (match.versus?.games()[1] ?? opening?.game());
    if (!match || !game) return;

    // Its piece is placed at once, so none is seen to fall.
    this.#board.draw(game, { faces: new Map() });
    setText(box("rival-strength"), match.state.bot);
    setText(box("rival-attack"), `Attack ${game.values().attack}`);
    const [own = 0, theirs = 0] = match.waiting;
    drawMeter(box("meter"), own);
    drawMeter(box("rival-meter"), theirs);
  }
}

function drawMeter(meter: HTMLElement, rows: number): void {
  meter.style.setProperty("--waiting", String(rows));
  Object.assign(meter, { ariaValueNow: rows, ariaValueMax: Math.max(20, rows) });
}
