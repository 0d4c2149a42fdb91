// The games in play that the worker makes its calls on.
//
// A pass is a `call`, timed on each input that `prepare` gives. Its `items` counts what a result
// worked on, if that is not the slots.

import { batches, bots, rules } from "./package.js";

const WALK = 256;

// The worker never yields for long enough that garbage is collected.
const [ofCase, ofPass] = [[], []];

function keep(handle, until = ofCase) {
  until.push(handle);
  return handle;
}

function free(handles) {
  for (const handle of handles.splice(0)) handle?.free?.();
}

export function freeAll() {
  [ofPass, ofCase].forEach(free);
}

/** A pass whose results, and whatever `prepare` keeps for it, are freed before the next. */
function pass(prepare, call, items) {
  return {
    prepare: () => (free(ofPass), prepare((handle) => keep(handle, ofPass))),
    call: (input) => keep(call(input), ofPass),
    items,
  };
}

/** A case's arguments, and the ways to make a pass of them. */
export class Scene {
  constructor(spec, slots, steps, bot) {
    Object.assign(this, { spec, slots, steps, bot });
  }

  /** The same call, often enough that reading the clock is no part of its time. */
  repeat(subject, call, items) {
    const inputs = Array(Math.ceil(16 / this.slots)).fill(subject);
    return pass(() => inputs, call, items);
  }

  copying() {
    const [source, target] = [1, 2].map((byte) => new Uint8Array(this.slots).fill(byte));
    return { prepare: () => Array(this.steps).fill(source), call: (from) => target.set(from) };
  }

  /** A batch after random legal play, and the actions of each step. */
  #played(options) {
    const batch = keep(batches.makeBatch(this.spec, this.slots, options));
    const recording = Array.from({ length: this.steps }, () => {
      const actions = batch.randomActions().slice();
      batch.step(actions);
      return actions;
    });
    return [batch, recording];
  }

  /** Replays random legal play from the deal. */
  stepping(options) {
    const [batch, recording] = this.#played(options);
    return { prepare: () => (batch.reset(0), recording), call: (actions) => batch.step(actions) };
  }

  resetting() {
    const [batch] = this.#played();
    return { ...this.repeat(), call: () => batch.reset(1) };
  }

  /** A batch in mid-play, whose first game is not over. */
  batch() {
    const [batch] = this.#played();
    while (batch.terminated[0]) batch.step(batch.randomActions());
    return batch;
  }

  /** Calls with a batch and each slot's number. */
  onSlots(call) {
    const [batch, game] = [this.batch(), keep(rules.make(this.spec))];
    const slots = [...Array(this.slots).keys()];
    return pass(
      () => slots,
      (slot) => call(batch, slot, game),
      () => 1,
    );
  }

  /** Games at all stages of random play, each with a legal action. */
  #moves() {
    const batch = keep(batches.makeBatch(this.spec, 1));
    const moves = [];
    for (let turn = 0; moves.length < this.steps; turn++) {
      if (batch.terminated[0] || batch.truncated[0]) batch.step([0]);
      const [action] = batch.randomActions();
      if (turn % Math.ceil(WALK / this.steps) === 0) moves.push([keep(batch.game(0)), action]);
      batch.step([action]);
    }
    return moves;
  }

  /** Calls with what `given` makes of each game and its action, and with that action. */
  on(given, call) {
    const inputs = this.#moves().map(([game, action]) => [keep(given(game, action)), action]);
    return pass(
      () => inputs,
      ([subject, action]) => call(subject, action),
    );
  }

  /** Calls with a fresh copy of each game, and what `given` makes of that and its action. */
  onGames(call, given = (_, action) => action) {
    const moves = this.#moves();
    const fresh = (game, action) => [game, given(game, action)];
    return pass(
      (own) => moves.map(([game, action]) => fresh(own(game.clone()), action)),
      ([game, argument]) => call(game, argument),
    );
  }

  /** As `onGames`, with a session of each game. */
  onSessions(call, given = (_, action) => action) {
    const moves = this.#moves().map(([game, action]) => [game, given(game, action)]);
    return pass(
      (own) => moves.map(([game, argument]) => [own(rules.openSession(game)), argument]),
      ([session, argument]) => call(session, argument),
    );
  }

  /** Calls with fresh sessions of a whole game, once `ready` has had each. */
  onPlayed(call, ready = () => {}) {
    const replay = this.replay();
    const prepare = (own) => {
      const sessions = Array.from({ length: this.steps }, () => own(rules.openSession(replay)));
      sessions.forEach((session) => ready(session));
      return sessions;
    };
    return pass(prepare, call);
  }

  onPositions(call) {
    return this.on((game) => game.position(), call);
  }

  /** Calls with each move's afterstate and its first outcome. */
  onAfterstate(call) {
    const given = (game, action) => {
      const after = keep(keep(game.position()).afterstate(action));
      return [after, after.outcomes()[0]];
    };
    return this.on(given, ([after, outcome]) => call(after, outcome));
  }

  /** Calls with each board as rows of numbers, its spec, and what the numbers mean. */
  reading(read) {
    const name = this.spec.split("(")[0];
    const options = name === "tetris" ? {} : { cells: name === "2048" ? "exponents" : "from-1" };
    const write = (game) => game.board.map((row) => row.join(" ")).join("\n");
    return this.on(write, (text) => read(text, this.spec, options));
  }

  /** Calls with each game, and a bot that has not seen it. */
  onBot(call) {
    const games = this.#moves().map(([game]) => game);
    return this.#inTurn(() => bots.makeBot(this.bot), games, call);
  }

  playing() {
    const prepare = (own) => [[own(bots.makeBot(this.bot)), own(rules.make(this.spec))]];
    return pass(
      prepare,
      ([bot, game]) => bot.play(game, this.steps),
      (actions) => actions.length,
    );
  }

  /** Calls with each input, and a fresh subject for all of them. */
  #inTurn(make, inputs, call) {
    const prepare = (own) => {
      const subject = own(make());
      return inputs.map((input) => [subject, input]);
    };
    return pass(prepare, ([subject, input]) => call(subject, input));
  }

  /** Those of a random game. */
  #inputs() {
    const batch = keep(batches.makeBatch(this.spec, 1));
    const inputs = [];
    while (!batch.terminated[0] && inputs.length < this.steps) {
      inputs.push({ type: "step", action: batch.randomActions()[0] });
      batch.step([inputs.at(-1).action]);
    }
    return inputs;
  }

  recording() {
    const make = () => rules.makeReplay(this.spec);
    return this.#inTurn(make, this.#inputs(), (replay, input) => replay.play(input));
  }

  replay() {
    const replay = keep(rules.makeReplay(this.spec));
    for (const input of this.#inputs()) replay.play(input);
    return replay;
  }
}
