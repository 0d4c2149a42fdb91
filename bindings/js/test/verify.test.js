import assert from "node:assert/strict";
import { test } from "node:test";
import { makeReplay, Replay } from "gridrules";
import "./support.js";

const DEAL = "tetris(preset=guideline)";

test("a replay passes for its own deal, and with placements only on request", () => {
  const replay = makeReplay(DEAL, { seed: 7n });
  replay.play({ type: "advance", ms: 100 });
  assert.equal(Replay.verify(replay.save(), DEAL, { seed: 7n }).length, 1);
  assert.throws(() => Replay.verify(replay.save(), DEAL, { seed: 8n }), /the replay is of/);

  replay.play({ type: "place", ...replay.game().placements()[0] });
  assert.throws(() => Replay.verify(replay.save(), DEAL, { seed: 7n }), /skips the clock/);
  assert.equal(Replay.verify(replay.save(), DEAL, { seed: 7n, allowPlace: true }).length, 2);
  assert.throws(() => Replay.verify(replay.save(), DEAL, { allowPlace: "no" }), TypeError);
});
