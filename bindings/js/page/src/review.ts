import type { Replay } from "gridrules";
import type { Reviewed, Side } from "gridrules/bots";
import { startWorker } from "./adviser";
import { box, button, byId, element, say, setText } from "./dom";
import { NO_DOWNLOAD } from "./faults";

export interface ReviewQuestion {
  replay: string;
}

export type Verdict = Omit<Side, "moves">;
/** The share that is done, until one of the others ends the review. */
export type ReviewAnswer = { share: number } | { verdict: Verdict } | { cause: string };

const percent = (share: number) => `${Math.floor(100 * share)}%`;
const figure = (value: number) =>
  value.toLocaleString(
    "en",
    value < 100 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 0 },
  );

/** Finds a replay's worst moves, lists them, and marks them over the viewer's slider. */
export class Review {
  readonly #list = byId("worst", HTMLSelectElement);
  #replay: Replay | undefined;
  /** Its own, so that cancelling can end it at once. */
  #worker: Worker | undefined;
  #worst: Reviewed[] = [];

  constructor(jump: (move: Reviewed) => void) {
    button("review").onclick = () => (this.#worker ? this.#cancel() : this.#start());
    this.#list.onchange = () => {
      const move = this.#worst[this.#list.selectedIndex - 1];
      if (move) jump(move);
    };
  }

  /** Forgets any review, and offers one of this replay. */
  reset(replay?: Replay): void {
    this.#replay = replay;
    this.#stop();
    this.#show([]);
  }

  /** The worst move that is made from the position after so many inputs, if any. */
  at(count: number): Reviewed | undefined {
    return this.#worst.find(({ input, waitMs }) => input === count && waitMs === 0);
  }

  select(move: Reviewed | undefined): void {
    this.#list.selectedIndex = move ? this.#worst.indexOf(move) + 1 : 0;
  }

  #start(): void {
    if (!this.#replay) return;
    const question: ReviewQuestion = { replay: this.#replay.save() };
    const worker = (this.#worker = startWorker());
    worker.onmessage = ({ data }: MessageEvent<ReviewAnswer>) => this.#take(data);
    worker.onerror = () => this.#take({ cause: NO_DOWNLOAD });
    worker.postMessage(question);
    this.#take({ share: 0 });
    say("The bot is grading each move. You can look through the replay meanwhile.");
  }

  #take(answer: ReviewAnswer): void {
    if ("share" in answer) return setText(button("review"), `Cancel ${percent(answer.share)}`);
    this.#stop();
    if ("cause" in answer) return say(`The review failed. ${answer.cause}`);
    const hasFocus = document.activeElement === button("review");
    this.#show(answer.verdict.worst);
    if (hasFocus) this.#list.focus({ preventScroll: true });
    say(summary(answer.verdict));
  }

  #cancel(): void {
    this.#stop();
    say("The review was cancelled.");
  }

  #stop(): void {
    if (this.#worker) this.#worker.onmessage = null;
    this.#worker?.terminate();
    this.#worker = undefined;
    setText(button("review"), "Review");
  }

  #show(worst: Reviewed[]): void {
    this.#worst = worst;
    const options = worst.map(({ label }) => element("option", "", label));
    this.#list.replaceChildren(element("option", "", "Worst moves"), ...options);
    this.#list.hidden = worst.length === 0;
    button("review").hidden = worst.length > 0;
    const marks = worst.map(({ input }) => {
      const mark = element("i");
      mark.style.setProperty("--at", String(input / (this.#replay?.length ?? 1)));
      return mark;
    });
    box("scrub-marks").replaceChildren(...marks);
  }
}

function summary({ meanQuality, bestShare, worst }: Verdict): string {
  if (meanQuality === null || bestShare === null) return "This replay has no move to grade.";
  const figures = `Mean quality ${meanQuality.toFixed(2)}, with ${percent(bestShare)} best moves.`;
  return `${figures} ${worst.length > 0 ? "Choose one of the worst to see it." : "The bot finds nothing better."}`;
}

/** What is said of one of the worst moves. */
export function criticism({ label, best, played, regret, unit }: Reviewed): string {
  return `At ${label} the regret is ${figure(regret)} ${unit}. Better: ${best.words}. Played: ${played.words}.`;
}
