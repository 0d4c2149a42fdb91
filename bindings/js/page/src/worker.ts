import initRules, { load } from "gridrules";
import initBots, { loadNetwork, loadVersus, makeBot, type Bot } from "gridrules/bots";
import type { Answer, Move, Question } from "./adviser";
import { causeOf } from "./dom";
import { loading } from "./faults";

const bots = new Map<string, Bot>();

function botOf(spec: string): Bot {
  const bot = bots.get(spec) ?? makeBot(spec);
  bots.set(spec, bot);
  return bot;
}

async function nextMove({ save, knownPieces, bot }: Question): Promise<Move> {
  await loading(initRules(), initBots());
  if (bot !== undefined) return botOf(bot).placementIn(loadVersus(save), 1);
  const game = load(save);
  if (game.name === "2048" && game.rows === 4 && game.cols === 4) await loading(loadNetwork());
  return botOf("hint").nextMove(game, knownPieces);
}

onmessage = ({ data: question }: MessageEvent<Question & { id: number }>) => {
  const { id } = question;
  const reply = (answer: Answer) => postMessage(answer);
  nextMove(question).then(
    (move) => reply({ id, move }),
    (error: unknown) => reply({ id, cause: causeOf(error) }),
  );
};
