import initRules, { load, type Game } from "gridrules";
import initBots, { loadNetwork, makeBot, type Bot } from "gridrules/bots";
import type { Answer, Plan, Question } from "./adviser";
import { causeOf } from "./dom";

let bot: Bot | undefined;

async function plan(save: string): Promise<Plan> {
  await Promise.all([initRules(), initBots()]);
  const game = load(save);
  if (game.name === "2048" && game.rows === 4 && game.cols === 4) await loadNetwork();
  return wholeMove((bot ??= makeBot("hint")), game);
}

/** In Tetris, that is every key until the piece locks. */
function wholeMove(player: Bot, game: Game): Plan {
  const actions = player.play(game, 1);
  while (game.name === "tetris" && !game.isOver && game.lastStep?.locked.length === 0) {
    actions.push(...player.play(game, 1));
  }
  return { actions, locked: game.lastStep?.locked ?? [] };
}

onmessage = ({ data: { id, save } }: MessageEvent<Question>) => {
  const reply = (answer: Answer) => postMessage(answer);
  plan(save).then(
    (found) => reply({ id, plan: found }),
    (error: unknown) => reply({ id, cause: causeOf(error) }),
  );
};
