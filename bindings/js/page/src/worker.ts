import initRules, { load, loadReplay, type Game } from "gridrules";
import initBots, { loadNetwork, loadVersus, makeBot, type Bot } from "gridrules/bots";
import { perfectClears, whyNoClear } from "gridrules/bots";
import type { Answer, Clearing, Move, Question } from "./adviser";
import { optionOf } from "./catalog";
import { causeOf } from "./dom";
import { loading } from "./faults";
import type { ReviewAnswer, ReviewQuestion } from "./review";

/** The pieces bound a search long before these do, and the lowest clear comes first. */
const ANY_HEIGHT = { rows: 12 };
const WORST_MOVES = 5;
const PROGRESS_MS = 100;

const bots = new Map<string, Bot>();

function botOf(spec: string): Bot {
  const bot = bots.get(spec) ?? makeBot(spec);
  bots.set(spec, bot);
  return bot;
}

async function hintBot({ name, rows, cols }: Game): Promise<Bot> {
  if (name === "2048" && rows === 4 && cols === 4) await loading(loadNetwork());
  return botOf("hint");
}

function clearOf(game: Game, knownPieces: number | undefined): Clearing {
  const [clear] = perfectClears(game, { ...ANY_HEIGHT, knownPieces });
  if (clear) return clear.placements;
  const shown = 1 + (game.values().pieceQueue?.length ?? 0);
  const given = optionOf(game.spec, "queue")?.length ?? 0;
  const reason = whyNoClear(game, knownPieces ?? Math.max(shown, given), ANY_HEIGHT);
  const pieces = knownPieces === undefined ? "that are known" : "that were given";
  return reason ?? `No way of placing the pieces ${pieces} empties the board.`;
}

async function nextMove({ save, knownPieces, bot, seeksClear }: Question): Promise<Move> {
  await loading(initRules(), initBots());
  if (bot !== undefined) return botOf(bot).placementIn(loadVersus(save), 1);
  const game = load(save);
  if (seeksClear) return clearOf(game, knownPieces);
  return (await hintBot(game)).nextMove(game, knownPieces);
}

async function review(replay: string, reply: (answer: ReviewAnswer) => void): Promise<void> {
  await loading(initRules(), initBots());
  const bot = await hintBot(loadReplay(replay).game());
  const reviewer = bot.reviewer(replay, { worst: WORST_MOVES });
  for (let told = performance.now(); reviewer.grade();) {
    if (performance.now() < told + PROGRESS_MS) continue;
    told = performance.now();
    reply({ share: reviewer.graded / reviewer.total });
  }
  for (const { meanQuality, bestShare, worst } of reviewer.review().players)
    reply({ verdict: { meanQuality, bestShare, worst } });
}

onmessage = ({ data: question }: MessageEvent<(Question & { id: number }) | ReviewQuestion>) => {
  const reply = (answer: Answer | ReviewAnswer) => postMessage(answer);
  if ("replay" in question) {
    review(question.replay, reply).catch((error: unknown) => reply({ cause: causeOf(error) }));
    return;
  }
  const { id } = question;
  nextMove(question).then(
    (move) => reply({ id, move }),
    (error: unknown) => reply({ id, cause: causeOf(error) }),
  );
};
