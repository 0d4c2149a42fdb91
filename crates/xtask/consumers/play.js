// A new project's first games, which take the rules, the bots and the network.

import assert from "node:assert/strict";
import init, { make } from "gridrules";
import { loadNetwork, makeBot } from "gridrules/bots";

await Promise.all([init(), loadNetwork()]);

// The first two moves of a worked game in vectors/.
const game = make("samegame", { seed: 7n });
game.step(1);
game.step(72);
assert.equal(game.score, 394);

makeBot("beam", { nodes: 1000 }).play(game);
assert(game.isOver && game.score > 394);
assert.equal(makeBot("hint").play(make("2048"), 10).length, 10);
console.log(`${game.score} points`);
