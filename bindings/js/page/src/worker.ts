import initRules, { load } from "gridrules";
import initBots, { loadNetwork, makeBot, type Bot } from "gridrules/bots";
import type { Answer, Question } from "./adviser";
import { causeOf } from "./dom";
import { loading } from "./faults";

let bot: Bot | undefined;

async function nextMove({ save, knownPieces }: Question): Promise<number[]> {
  await loading(initRules(), initBots());
  const game = load(save);
  if (game.name === "2048" && game.rows === 4 && game.cols === 4) await loading(loadNetwork());
  bot ??= makeBot("hint");
  return bot.nextMove(game, knownPieces);
}

onmessage = ({ data: question }: MessageEvent<Question>) => {
  const { id } = question;
  const reply = (answer: Answer) => postMessage(answer);
  nextMove(question).then(
    (actions) => reply({ id, actions }),
    (error: unknown) => reply({ id, cause: causeOf(error) }),
  );
};
