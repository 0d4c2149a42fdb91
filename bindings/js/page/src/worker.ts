import initRules, { load } from "gridrules";
import initBots, { loadNetwork, makeBot, type Bot } from "gridrules/bots";
import type { Answer, Plan, Question } from "./adviser";
import { causeOf } from "./dom";

let bot: Bot | undefined;

async function plan({ save, knownPieces }: Question): Promise<Plan> {
  await Promise.all([initRules(), initBots()]);
  const game = load(save);
  if (game.name === "2048" && game.rows === 4 && game.cols === 4) await loadNetwork();
  bot ??= makeBot("hint");
  // The other games need no second best, for which `beam` would search again at every move.
  const landing = game.name === "tetris" && bot.advise(game, knownPieces).moves[0]?.landing;
  if (!landing) return { actions: [bot.act(game)], locked: [] };
  const shown = landing.cells.filter(([row]) => row >= 0);
  return { actions: landing.keys, locked: shown.map(([row, col]) => row * game.cols + col) };
}

onmessage = ({ data: question }: MessageEvent<Question>) => {
  const { id } = question;
  const reply = (answer: Answer) => postMessage(answer);
  plan(question).then(
    (found) => reply({ id, plan: found }),
    (error: unknown) => reply({ id, cause: causeOf(error) }),
  );
};
