// JavaScript's calls, each as the way to make a pass of it.

import { batches, bots, notation, rules } from "./package.js";

const children = ({ parents }) => parents.length;
const save = (saved) => saved.save();
const firstPlacement = (game) => game.placements()[0];
const randomMove = (game) => bots.makeBot("random").nextMove(game);

// prettier-ignore
export const CALLS = {
  "copy": (s) => s.copying(),

  "batch.new": (s) => s.repeat(s.spec, (spec) => batches.makeBatch(spec, s.slots)),
  "batch.step": (s) => s.stepping(),
  "batch.step(step_ms)": (s) => s.stepping({ stepMs: 100 }),
  "batch.reset": (s) => s.resetting(),
  "batch.random_actions": (s) => s.repeat(s.batch(), (batch) => batch.randomActions()),
  "batch.scores": (s) => s.repeat(s.batch(), (batch) => batch.scores()),
  "batch.children": (s) => s.repeat(s.batch(), (batch) => batch.children(), children),
  "batch.children(boards)": (s) =>
    s.repeat(s.batch(), (batch) => batch.children({ boards: true }), children),
  "batch.game": (s) => s.onSlots((batch, slot) => batch.game(slot)),
  "batch.set_game": (s) => s.onSlots((batch, slot, game) => batch.setGame(slot, game)),
  "batch.save": (s) => s.repeat(s.batch(), save),
  "batch.load": (s) => s.repeat(s.batch().save(), batches.loadBatch),

  "game.new": (s) => s.onGames((_, seed) => rules.make(s.spec, { seed })),
  "game.new(board)": (s) => s.on((game) => game.board, (board) => rules.make(s.spec, { board })),
  "game.options": (s) => s.repeat(s.spec, (spec) => rules.options(spec)),
  "game.step": (s) => s.onGames((game, action) => game.step(action)),
  "game.advance": (s) => s.onGames((game) => game.advance(1000)),
  "game.reseed": (s) => s.onGames((game) => game.play({ type: "reseed", seed: 1, episode: 0 })),
  "game.next_level": (s) => s.onGames((g) => g.play({ type: "nextLevel" }), (g) => g.advance(1e9)),
  "game.clone": (s) => s.onGames((game) => game.clone()),
  "game.board": (s) => s.onGames((game) => game.cells),
  "game.values": (s) => s.onGames((game) => game.values()),
  "game.last_step": (s) => s.onGames((game) => game.lastStep),
  "game.position": (s) => s.onGames((game) => game.position()),
  "game.legal_actions": (s) => s.onGames((game) => game.legalActions()),
  "game.action_name": (s) => s.onGames((game, action) => game.actionName(action)),
  "game.parse_action": (s) =>
    s.onGames(
      (game, answer) => game.parseAction(answer),
      (game, action) => `<move>${game.actionName(action)}</move>`,
    ),
  "game.why_illegal": (s) => s.onGames((game) => game.whyIllegal(0) ?? ""),
  "game.rules_text": (s) => s.onGames((game) => game.rulesText()),
  "game.labelled": (s) => s.onGames((game) => game.labelled()),
  "game.would_remove": (s) => s.onGames((game, action) => game.wouldRemove(action)),
  "game.clearing_line": (s) => s.onGames((game) => game.clearingLine()),
  "game.tiles": (s) => s.onGames((game) => game.tiles()),
  "game.render": (s) => s.onGames((game) => game.toString()),
  "game.save": (s) => s.onGames(save),
  "game.load": (s) => s.on(save, (text) => rules.load(text)),
  "game.game_id": (s) => s.onGames((game) => notation.gameId(game)),
  "game.fumen": (s) => s.onGames((game) => notation.fumen(game)),
  "game.placements": (s) => s.onGames((game) => game.placements()),
  "game.place": (s) => s.onGames((game, placement) => game.place(placement), firstPlacement),
  "game.add_garbage": (s) => s.onGames((game) => game.play({ type: "garbage", rows: 2, hole: 3 })),
  "game.to_preset": (s) => s.onGames((game) => game.toPreset("guideline")),

  "position.board": (s) => s.onPositions((position) => position.cells),
  // A bare getter would give undefined in a build that lacks it.
  "position.state": (s) => s.onPositions((position) => position.state.subarray()),
  "position.legal_actions": (s) => s.onPositions((position) => position.legalActions()),
  "position.distinct_actions": (s) => s.onPositions((position) => position.distinctActions()),
  "position.placements": (s) => s.onPositions((position) => position.placements()),
  "position.afterstate": (s) => s.onPositions((position, action) => position.afterstate(action)),
  "afterstate.board": (s) => s.onAfterstate((after) => after.cells),
  "afterstate.outcomes": (s) => s.onAfterstate((after) => after.outcomes()),
  "afterstate.apply": (s) => s.onAfterstate((after, outcome) => after.apply(outcome)),

  "document.open": (s) => s.on(save, (text) => rules.open(text)),
  "notation.read_game": (s) => s.reading(notation.readGame),
  "notation.read_board": (s) => s.reading(notation.readBoard),
  "notation.read_boards": (s) => s.reading(notation.readBoards),

  "replay.new": (s) => s.repeat(s.spec, (spec) => rules.makeReplay(spec)),
  "replay.step": (s) => s.recording(),
  "replay.inputs": (s) => s.repeat(s.replay(), (replay) => [...replay]),
  "replay.up_to": (s) => s.repeat(s.replay(), (replay) => replay.upTo(replay.length >> 1)),
  "replay.fumen": (s) => s.repeat(s.replay(), (replay) => notation.fumen(replay)),
  "replay.save": (s) => s.repeat(s.replay(), save),
  "replay.load": (s) => s.repeat(s.replay().save(), rules.loadReplay),
  "replay.verify": (s) => s.repeat(s.replay().save(), (text) => rules.Replay.verify(text, s.spec)),

  "session.new": (s) => s.repeat(s.spec, (spec) => rules.makeSession(spec)),
  "session.resume": (s) => s.repeat(s.replay(), (replay) => rules.openSession(replay)),
  "session.replay": (s) => s.onPlayed((session) => session.replay()),
  "session.step": (s) => s.onSessions((own, action) => own.play({ type: "step", action })),
  "session.point_at": (s) => s.onSessions((session, action) => session.pointAt(action)),
  "session.press": (s) => s.onSessions((session) => session.press("left")),
  "session.hold_down": (s) => s.onSessions((session) => session.holdDown("left")),
  "session.advance": (s) => s.onSessions((session) => session.advance(1000)),
  "session.next_level": (s) =>
    s.onSessions((session) => session.play({ type: "nextLevel" }), (game) => game.advance(1e9)),
  "session.place": (s) =>
    s.onSessions((session, place) => session.play({ type: "place", ...place }), firstPlacement),
  "session.suggest": (s) => s.onSessions((own, actions) => own.suggest(actions), randomMove),
  "session.undo": (s) => s.onPlayed((session) => session.undo()),
  "session.redo": (s) => s.onPlayed((session) => session.redo(), (session) => session.undo()),

  "bot.new": (s) => s.repeat(s.bot, (spec) => bots.makeBot(spec)),
  "bot.act": (s) => s.onBot((bot, game) => bot.act(game)),
  "bot.values": (s) => s.onBot((bot, game) => bot.values(game)),
  "bot.advise": (s) => s.onBot((bot, game) => bot.advise(game)),
  "bot.next_move": (s) => s.onBot((bot, game) => bot.nextMove(game)),
  "bot.placement": (s) => s.onBot((bot, game) => bot.placement(game)),
  "bot.solve": (s) => s.onBot((bot, game) => bot.solve(game)),
  "bot.play": (s) => s.playing(),
};
