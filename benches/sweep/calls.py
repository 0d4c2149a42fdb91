"""Python's calls, each as the way to make a pass of it."""

import pickle
from collections.abc import Callable
from typing import Any

import numpy as np
from scene import Call, Scene, Work, middle

import gridrules
from gridrules import Model, Replay, Versus, bots
from gridrules.vector import VectorEnv

FOREVER_MS = 10**9


def children(result: Any) -> int:
    return len(result.parents)


def timed_out(game: Any) -> Any:
    game.advance(FOREVER_MS)
    return game


def resumed(source: Any) -> Any:
    # The release has no Session to import.
    return gridrules.Session.resume(source)


def undone(session: Any) -> Any:
    session.undo()
    return session


def on_sessions(call: Call, given: Call = lambda _, action: action) -> Callable[[Scene], Work]:
    """Calls with a session of each game, and what `given` makes of that game and its action."""

    def arguments(game: Any, action: int) -> tuple[Any, Any]:
        value = given(game, action)
        return resumed(game), value

    return lambda s: s.on(arguments, call)


CALLS: dict[str, Callable[[Scene], Work]] = {
    "copy": Scene.copying,
    # Batches.
    "batch.new": lambda s: s.repeat(VectorEnv, s.spec, s.slots),
    "batch.step": Scene.stepping,
    "batch.step(same_step)": lambda s: s.stepping(autoreset_mode="SameStep"),
    "batch.step(one_hot)": lambda s: s.stepping(one_hot=True),
    "batch.step(step_ms)": lambda s: s.stepping(step_ms=100),
    "batch.step(episode_stats)": lambda s: s.stepping(episode_stats=True),
    "batch.step(mask_in_observation)": lambda s: s.stepping(mask_in_observation=True),
    "batch.step(no_copy)": lambda s: s.stepping(copy=False),
    "batch.reset": Scene.resetting,
    "batch.reset(boards)": lambda s: s.resetting(to_boards=True),
    "batch.observe": lambda s: s.repeat(s.batch.observe),
    "batch.action_masks": lambda s: s.repeat(s.batch.action_masks),
    "batch.random_actions": Scene.drawing,
    "batch.positions": lambda s: s.repeat(s.batch.positions),
    "batch.scores": lambda s: s.repeat(lambda envs: envs.scores, s.batch),
    "batch.afterstates": lambda s: s.repeat(s.batch.afterstates),
    "batch.afterstates(boards)": lambda s: s.repeat(lambda e: e.afterstates(boards=True), s.batch),
    "batch.children": lambda s: s.repeat(s.batch.children, items=children),
    "batch.children(boards)": lambda s: s.repeat(
        lambda envs: envs.children(boards=True), s.batch, items=children
    ),
    "batch.copy_slots": lambda s: s.repeat(
        s.own_batch().copy_slots, np.arange(s.slots), np.roll(np.arange(s.slots), 1)
    ),
    "batch.game": lambda s: s.on_slots(lambda envs, slot, _: envs.game(slot), s.batch),
    "batch.set_game": lambda s: s.on_slots(
        VectorEnv.set_game, s.own_batch(), lambda slot: gridrules.make(s.spec, episode=slot)
    ),
    "batch.render": lambda s: s.repeat(s.batch.render),
    "batch.draw": lambda s: s.repeat(s.batch.draw),
    "batch.draw(1)": lambda s: s.repeat(s.batch.draw, 1),
    "batch.draw(21)": lambda s: s.repeat(s.batch.draw, 21),
    "batch.pickle": lambda s: s.repeat(pickle.dumps, s.batch),
    "batch.unpickle": lambda s: s.repeat(pickle.loads, pickle.dumps(s.batch)),
    # One environment, inside Gymnasium's wrappers.
    "env.step": Scene.stepping_env,
    "text_env.step": Scene.answering,
    "text_env.reset": lambda s: s.repeat(s.text_env().reset),
    "text_env.render": lambda s: s.once(s.text_env().render),
    "env.reset": lambda s: s.repeat(s.env().reset),
    "env.action_masks": lambda s: s.repeat(s.env().unwrapped.action_masks),
    "env.draw": lambda s: s.repeat(s.env().unwrapped.draw),
    "env.render": lambda s: s.once(s.env(render_mode="rgb_array").render),
    # The model.
    "model.new": lambda s: s.repeat(Model, s.spec),
    "model.deal": lambda s: s.repeat(Model(s.spec).deal, np.arange(s.slots)),
    "model.action_masks": lambda s: s.on_boards(lambda m, b, st: m.action_masks(b, states=st)),
    "model.afterstates": lambda s: s.on_boards(lambda m, b, st: m.afterstates(b, states=st)),
    "model.children": lambda s: s.on_boards(
        lambda m, b, st: m.children(b, states=st), items=children
    ),
    "model.step": lambda s: s.on_boards(
        lambda m, b, st, actions, words: m.step(b, actions, words, states=st),
        s.batch.random_actions(0),
        np.random.default_rng(0).integers(2**32, size=s.slots, dtype=np.uint32),
    ),
    "model.rollouts": lambda s: s.on_boards(
        lambda m, b, st: m.rollouts(b, 2, max_moves=50, states=st), items=np.size
    ),
    "model.win_rates": lambda s: s.on_boards(
        lambda m, b, st: m.win_rates(b, 2, max_moves=50, states=st), items=np.size
    ),
    "model.position": lambda s: s.on_boards(
        lambda m, b, st: m.position(b[0], state=None if st is None else st[0]), items=lambda _: 1
    ),
    "model.chances": lambda s: s.on_afterstates(lambda m, b, st, _: m.chances(b, states=st)),
    "model.apply": lambda s: s.on_afterstates(lambda m, b, st, o: m.apply(b, o, states=st)),
    # One game.
    "game.new": lambda s: s.on_numbers(lambda seed: gridrules.make(s.spec, seed=seed)),
    "game.new(board)": lambda s: s.on_written(
        lambda game: game.board, lambda board: gridrules.make(s.spec, board=board)
    ),
    "game.options": lambda s: s.repeat(gridrules.options, s.spec),
    "game.step": lambda s: s.on_moves(lambda game, action: game.step(action)),
    "game.advance": lambda s: s.on_games(lambda game: game.advance(1000)),
    "game.reseed": lambda s: s.on_games(lambda game: game.reseed(1)),
    "game.next_level": lambda s: s.on(lambda g, _: (timed_out(g),), lambda g: g.next_level()),
    "game.clone": lambda s: s.on_games(lambda game: game.clone()),
    "game.board": lambda s: s.on_games(lambda game: game.board),
    "game.picture": lambda s: s.on_games(lambda game: game.picture),
    "game.values": lambda s: s.on_games(lambda game: game.values),
    "game.last_step": lambda s: s.on_games(lambda game: game.last_step),
    "game.position": lambda s: s.on_games(lambda game: game.position),
    "game.legal_actions": lambda s: s.on_games(lambda game: game.legal_actions()),
    "game.action_mask": lambda s: s.on_games(lambda game: game.action_mask()),
    "game.action_name": lambda s: s.on_moves(lambda game, action: game.action_name(action)),
    "game.parse_action": lambda s: s.on(
        lambda game, action: (game, f"<move>{game.action_name(action)}</move>"),
        lambda game, answer: game.parse_action(answer),
    ),
    "game.why_illegal": lambda s: s.on_games(lambda game: game.why_illegal(0)),
    "game.rules_text": lambda s: s.on_games(lambda game: game.rules_text()),
    "game.labelled": lambda s: s.on_games(lambda game: game.render(labels=True)),
    "game.would_remove": lambda s: s.on_moves(lambda game, action: game.would_remove(action)),
    "game.clearing_line": lambda s: s.on_games(lambda game: game.clearing_line()),
    "game.tiles": lambda s: s.on_games(lambda game: game.tiles()),
    "game.render": lambda s: s.on_games(lambda game: game.render()),
    "game.draw": lambda s: s.on_games(lambda game: game.draw()),
    "game.save": lambda s: s.on_games(lambda game: game.save()),
    "game.load": lambda s: s.on_written(lambda game: game.save(), gridrules.load),
    "game.groups": lambda s: s.on_games(lambda game: game.groups()),
    "game.game_id": lambda s: s.on_games(lambda game: game.game_id()),
    "game.landing_cells": lambda s: s.on_games(lambda game: game.landing_cells),
    "game.afterstates": lambda s: s.on_games(lambda game: game.afterstates()),
    "game.placements": lambda s: s.on_games(lambda game: game.placements()),
    "game.place": lambda s: s.on_placements(lambda game, placement: game.place(placement)),
    "game.add_garbage": lambda s: s.on_games(lambda game: game.add_garbage(2, 3)),
    "game.rise": lambda s: s.on_games(lambda game: game.rise(2, 3)),
    "game.to_preset": lambda s: s.on_games(lambda game: game.to_preset("guideline")),
    "game.fumen": lambda s: s.on_games(lambda game: game.fumen()),
    "placement.features": lambda s: s.on_placements(lambda _, placement: placement.features),
    "placement.actions": lambda s: s.on_placements(lambda _, placement: placement.actions),
    "placement.keys": lambda s: s.on_placements(lambda _, placement: placement.keys),
    # Searching.
    "position.board": lambda s: s.on_positions(lambda position: position.board),
    "position.state": lambda s: s.on_positions(lambda position: position.state),
    "position.legal_actions": lambda s: s.on_positions(lambda position: position.legal_actions()),
    "position.distinct_actions": lambda s: s.on_positions(lambda p: p.distinct_actions()),
    "position.groups": lambda s: s.on_positions(lambda position: position.groups()),
    "position.placements": lambda s: s.on_positions(lambda p: p.placements(hold=True)),
    "position.would_remove": lambda s: s.on(
        lambda game, action: (game.position, action), gridrules.Position.would_remove
    ),
    "position.afterstate": lambda s: s.on(
        lambda game, action: (game.position, action), gridrules.Position.afterstate
    ),
    "afterstate.board": lambda s: s.on_afterstate(lambda after, _: after.board),
    "afterstate.state": lambda s: s.on_afterstate(lambda after, _: after.state),
    "afterstate.outcomes": lambda s: s.on_afterstate(lambda after, _: after.outcomes()),
    "afterstate.apply": lambda s: s.on_afterstate(gridrules.Afterstate.apply),
    # Text.
    "document.open": lambda s: s.on_written(lambda game: game.save(), gridrules.open_document),
    "notation.read_game": lambda s: s.reading(gridrules.read_game),
    "notation.read_board": lambda s: s.reading(gridrules.read_board),
    "notation.read_boards": lambda s: s.reading(gridrules.read_boards),
    # Replays and matches.
    "replay.new": lambda s: s.repeat(Replay, s.spec),
    "replay.new(board)": lambda s: s.on_written(
        lambda g: g.board, lambda b: Replay(s.spec, board=b)
    ),
    "replay.step": Scene.recording,
    "replay.advance": lambda s: s.on_new_replays(lambda replay, _: replay.advance(1000)),
    "replay.reseed": lambda s: s.on_new_replays(lambda replay, _: replay.reseed(1)),
    "replay.next_level": lambda s: s.on_new_replays(lambda r, _: r.next_level(), timed_out),
    "replay.add_garbage": lambda s: s.on_new_replays(lambda replay, _: replay.add_garbage(2, 3)),
    "replay.rise": lambda s: s.on_new_replays(lambda replay, _: replay.rise(2, 3)),
    "replay.place": lambda s: s.on_new_replays(Replay.place, lambda r: middle(r.game.placements())),
    "replay.inputs": lambda s: s.repeat(lambda replay: replay.inputs, s.replay()),
    "replay.up_to": lambda s: s.repeat(s.replay().up_to, len(s.actions) // 2),
    "replay.audit": lambda s: s.repeat(s.replay().audit),
    "replay.fumen": lambda s: s.repeat(s.replay().fumen),
    "replay.save": lambda s: s.repeat(s.replay().save),
    "replay.load": lambda s: s.repeat(Replay.load, s.replay().save()),
    "replay.verify": lambda s: s.repeat(Replay.verify, s.replay().save(), s.spec),
    "versus_batch.new": lambda s: s.repeat(gridrules.vector.VersusVectorEnv, s.slots),
    "versus_batch.step": lambda s: s.replaying(s.matches()),
    "versus_batch.step(same_step)": lambda s: s.replaying(s.matches(autoreset_mode="SameStep")),
    "versus_batch.step(opponent)": lambda s: s.replaying(s.matches(opponent=s.bot)),
    "versus_batch.reset": lambda s: s.repeat(lambda envs: envs.reset(seed=1), s.matches()),
    "versus_batch.children": lambda s: s.repeat(s.matches().children, items=children),
    "versus_batch.versus": lambda s: s.on_slots(lambda e, slot, _: e.versus(slot), s.matches()),
    "versus_batch.set_versus": lambda s: s.on_slots(
        lambda envs, *given: envs.set_versus(*given), s.matches(), s.matches().versus
    ),
    "versus_batch.render": lambda s: s.repeat(s.matches(render_mode="ansi").render),
    "versus.new": lambda s: s.repeat(Versus),
    "versus.step": Scene.playing_match,
    "versus.games": lambda s: s.repeat(lambda versus: versus.games, s.match()),
    "versus.save": lambda s: s.repeat(s.match().save),
    "versus.load": lambda s: s.repeat(Versus.load, s.match().save()),
    "versus.replay": lambda s: s.repeat(s.match().replay, 0),
    "versus.render": lambda s: s.repeat(s.match().render),
    "versus.draw": lambda s: s.repeat(s.match().draw),
    # Sessions.
    "session.new": lambda s: s.repeat(gridrules.Session, s.spec),
    "session.resume": lambda s: s.repeat(resumed, s.replay()),
    "session.replay": lambda s: s.repeat(resumed(s.replay()).replay),
    "session.step": on_sessions(lambda session, action: session.step(action)),
    "session.point_at": on_sessions(lambda session, action: session.point_at(action)),
    "session.press": on_sessions(lambda session, _: session.press("left")),
    "session.hold_down": on_sessions(lambda session, _: session.hold_down("left")),
    "session.advance": on_sessions(lambda session, _: session.advance(1000)),
    "session.next_level": on_sessions(lambda own, _: own.next_level(), lambda g, _: timed_out(g)),
    "session.place": on_sessions(
        lambda session, placement: session.place(placement), lambda g, _: middle(g.placements())
    ),
    "session.suggest": on_sessions(
        lambda session, actions: session.suggest(actions),
        lambda game, _: bots.make("random").next_move(game),
    ),
    "session.undo": lambda s: s.on(lambda *_: (resumed(s.replay()),), lambda own: own.undo()),
    "session.redo": lambda s: s.on(
        lambda *_: (undone(resumed(s.replay())),), lambda own: own.redo()
    ),
    # Bots.
    "bot.new": lambda s: s.repeat(bots.make, s.bot),
    "bot.act": lambda s: s.on_bot(bots.Bot.act),
    "bot.values": lambda s: s.on_bot(bots.Bot.values),
    "bot.grade": lambda s: s.on_bot(bots.Bot.grade, with_action=True),
    "bot.advise": lambda s: s.on_bot(bots.Bot.advise),
    "bot.next_move": lambda s: s.on_bot(bots.Bot.next_move),
    "bot.placement": lambda s: s.on_bot(bots.Bot.placement),
    "bot.placement(versus)": lambda s: s.repeat(bots.make(s.bot).placement, Versus(), 0),
    "bot.review": lambda s: s.repeat(bots.make(s.bot).review, s.replay()),
    "bot.solve": lambda s: s.on_bot(bots.Bot.solve),
    "bot.play": Scene.playing,
    "bot.act(batch)": lambda s: Work(bots.Bot.act, lambda: [(bots.make(s.bot), s.batch)]),
    "bot.values(batch)": lambda s: Work(bots.Bot.values, lambda: [(bots.make(s.bot), s.batch)]),
    "bot.grade(batch)": lambda s: Work(
        bots.Bot.grade, lambda: [(bots.make(s.bot), s.batch, s.batch.action_masks().argmax(1))]
    ),
    "perfect.clears": lambda s: s.on_games(bots.perfect_clears),
    "perfect.chance": lambda s: s.on_games(lambda game: bots.perfect_clear_chance(game, "I,*p4")),
    "trainer.train": lambda s: Work(bots.Trainer.train, lambda: [(bots.Trainer(s.spec), s.steps)]),
    "trainer.save": lambda s: s.once(bots.Trainer.save, *s.trained()),
    "trainer.load": lambda s: s.once(bots.Trainer.load, s.trained()[1]),
    "weights.load": lambda s: s.once(bots.Weights.load, s.trained()[1]),
}
