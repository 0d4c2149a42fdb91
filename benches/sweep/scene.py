"""The games in play that the Python worker makes its calls on."""

import atexit
import shutil
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

import gridrules
from gridrules.bots import Trainer
from gridrules.vector import VectorEnv

WALK = 256
Call = Callable[..., Any]


@dataclass(frozen=True)
class Work:
    """A pass: `call` is timed on each tuple of arguments that `prepare` gives.

    Attributes:
        items: Counts what a result worked on, if that is not the slots.
    """

    call: Call
    prepare: Callable[[], Sequence[tuple[Any, ...]]]
    items: Callable[[Any], int] | None = None


@lru_cache(maxsize=1)
def batch_in_play(spec: str, slots: int, steps: int) -> VectorEnv:
    # In this mode no slot is left with a game that is over.
    envs = VectorEnv(spec, slots, autoreset_mode="SameStep", render_mode="ansi")
    envs.reset(seed=0)
    for _ in range(steps):
        envs.step(envs.random_actions())
    return envs


@lru_cache(maxsize=1)
def walk(spec: str) -> list[tuple[Any, int]]:
    """Each position of some random games, with the legal action that came next."""
    envs, moves = VectorEnv(spec), list[tuple[Any, int]]()
    envs.reset(seed=0)
    while len(moves) < WALK:
        game, actions = envs.game(0), envs.random_actions()
        if not game.is_over:
            moves.append((game, int(actions[0])))
        envs.step(actions)
    return moves


@cache
def scratch() -> Path:
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    return Path(folder)


def middle(placements: Sequence[Any]) -> Any:
    """One that does not depend on their order."""
    return sorted(placements, key=lambda one: (one.cells, one.spin))[len(placements) // 2]


@dataclass(frozen=True)
class Scene:
    """A case's arguments, and the ways to make a pass of them."""

    spec: str
    slots: int
    steps: int
    bot: str

    def repeat(self, call: Call, *arguments: object, items: Call | None = None) -> Work:
        """The same call, often enough that reading the clock is no part of its time."""
        return Work(call, lambda: [arguments] * max(1, 16 // self.slots), items)

    def once(self, call: Call, *arguments: object) -> Work:
        return Work(call, lambda: [arguments])

    def on_numbers(self, call: Call) -> Work:
        return Work(call, lambda: [(number,) for number in range(self.steps)])

    def copying(self) -> Work:
        source, target = (memoryview(bytearray(b"\1") * self.slots) for _ in range(2))

        def copy() -> None:
            target[:] = source

        return Work(copy, lambda: [()] * self.steps)

    def stepping(self, **keywords: Any) -> Work:
        """Replays random legal play from the deal."""
        return self.replaying(VectorEnv(self.spec, self.slots, **keywords))

    def replaying(self, envs: Any) -> Work:
        recording = []
        envs.reset(seed=0)
        for _ in range(self.steps):
            recording.append((envs.random_actions().copy(),))
            envs.step(*recording[-1])

        def prepare() -> list[Any]:
            envs.reset(seed=0)
            return recording

        return Work(envs.step, prepare)

    @property
    def batch(self) -> VectorEnv:
        """A batch in mid-play, which later cases share."""
        return batch_in_play(self.spec, self.slots, self.steps)

    def matches(self, **keywords: Any) -> Any:
        """A batch of matches in mid-play. The release has none."""
        rules = "league" if "league" in self.spec else None
        envs = gridrules.vector.VersusVectorEnv(self.slots, rules=rules, **keywords)
        self.replaying(envs)
        return envs

    def own_batch(self) -> VectorEnv:
        """A batch in mid-play that a call may change."""
        return batch_in_play.__wrapped__(self.spec, self.slots, self.steps)

    def drawing(self) -> Work:
        self.batch.random_actions(0)
        return self.repeat(self.batch.random_actions)

    def resetting(self, *, to_boards: bool = False) -> Work:
        envs = VectorEnv(self.spec, self.slots)
        envs.reset(seed=0)
        options = {"boards": envs.positions().boards} if to_boards else None
        return self.repeat(lambda: envs.reset(seed=1, options=options))

    def on_slots(self, call: Call, envs: VectorEnv, given: Call = lambda _: None) -> Work:
        """Calls with a batch, each slot's number, and what `given` makes of that."""
        inputs = [(envs, slot, given(slot)) for slot in range(self.slots)]
        return Work(call, lambda: inputs, lambda _: 1)

    def on_boards(self, call: Call, *arguments: object, items: Call | None = None) -> Work:
        """Calls with a model, and the boards and states of a batch."""
        model, now = gridrules.Model(self.spec), self.batch.positions()
        return self.repeat(call, model, now.boards, now.states, *arguments, items=items)

    def on_afterstates(self, call: Call) -> Work:
        """Calls with a model, a child of each board, its state, and its likeliest outcome."""
        model, now = gridrules.Model(self.spec), self.batch.positions()
        children = model.children(now.boards, states=now.states)
        firsts = np.unique(children.parents, return_index=True)[1]
        boards = children.boards[firsts]
        states = None if children.states is None else children.states[firsts]
        outcomes = model.chances(boards, states=states).argmax(axis=1)
        return self.repeat(call, model, boards, states, outcomes)

    def env(self, **keywords: Any) -> Any:
        env = gymnasium.make("gridrules/2048-v0", game=self.spec, **keywords)
        env.reset(seed=0)
        return env

    def text_env(self) -> Any:
        env = gridrules.text.TextEnv(self.spec, render_mode="rgb_array")
        env.reset(seed=0)
        return env

    def answering(self) -> Work:
        """Replays the answers of one episode."""
        env, recording = self.text_env(), list[tuple[str]]()
        generator = np.random.default_rng(0)
        while len(recording) < self.steps and (legal := env.game.legal_actions()):
            recording.append((f"<move>{env.game.action_name(generator.choice(legal))}</move>",))
            env.step(*recording[-1])

        def prepare() -> list[Any]:
            env.reset(seed=0)
            return recording

        return Work(env.step, prepare)

    def stepping_env(self) -> Work:
        """Replays an episode in each of several environments, so that no reset is timed."""
        envs, recording = list[Any](), list[tuple[Any, int]]()
        generator = np.random.default_rng(0)
        while len(recording) < self.steps:
            envs.append(env := self.env())
            info, ends = env.reset(seed=len(envs))[1], [False]
            while not any(ends) and len(recording) < self.steps:
                recording.append((env, int(generator.choice(np.flatnonzero(info["action_mask"])))))
                _, _, *ends, info = env.step(recording[-1][1])

        def prepare() -> list[Any]:
            for seed, env in enumerate(envs, 1):
                env.reset(seed=seed)
            return recording

        return Work(lambda env, action: env.step(action), prepare)

    @property
    def moves(self) -> list[tuple[Any, int]]:
        """Games at all stages, each with a legal action."""
        return walk(self.spec)[:: max(1, WALK // self.steps)][: self.steps]

    def on(self, given: Callable[[Any, int], tuple[Any, ...]], call: Call) -> Work:
        """Calls with what `given` makes of a fresh copy of each game, and its action."""
        moves = self.moves
        return Work(call, lambda: [given(game.clone(), action) for game, action in moves])

    def on_games(self, call: Call) -> Work:
        return self.on(lambda game, _: (game,), call)

    def on_moves(self, call: Call) -> Work:
        return self.on(lambda game, action: (game, action), call)

    def on_positions(self, call: Call) -> Work:
        return self.on(lambda game, _: (game.position,), call)

    def on_afterstate(self, call: Call) -> Work:
        """Calls with each move's afterstate and its first outcome."""

        def given(game: Any, action: int) -> tuple[Any, Any]:
            after = game.position.afterstate(action)
            return after, after.outcomes()[0]

        return self.on(given, call)

    def on_placements(self, call: Call) -> Work:
        """Calls with each game and one of its placements."""
        return self.on(lambda game, _: (game, middle(game.placements())), call)

    def on_written(self, write: Call, call: Call) -> Work:
        """Calls with what `write` makes of each game."""
        written = [(write(game),) for game, _ in self.moves]
        return Work(call, lambda: written)

    def reading(self, read: Call) -> Work:
        """Calls with each board as rows of numbers, its game, and what the numbers mean."""
        meanings = {"2048": "exponents", "tetris": None}
        cells = meanings.get(self.spec.partition("(")[0], "from-1")
        return self.on_written(
            lambda game: "\n".join(" ".join(map(str, row)) for row in game.board),
            lambda text: read(text, self.spec, cells),
        )

    def on_bot(self, call: Call, with_action: bool = False) -> Work:
        """Calls with each game, and a bot that has not seen it."""
        moves = self.moves

        def prepare() -> list[Any]:
            bot = gridrules.bots.make(self.bot)
            return [(bot, game, action) if with_action else (bot, game) for game, action in moves]

        return Work(call, prepare)

    def playing(self) -> Work:
        def prepare() -> list[Any]:
            return [(gridrules.bots.make(self.bot), gridrules.make(self.spec))]

        return Work(lambda bot, game: bot.play(game, self.steps), prepare, len)

    @property
    def actions(self) -> list[int]:
        """Those of the first random game."""
        return [action for game, action in walk(self.spec) if game.episode == 0][: self.steps]

    def replay(self) -> Any:
        replay = gridrules.Replay(self.spec)
        for action in self.actions:
            replay.step(action)
        return replay

    def recording(self) -> Work:
        def prepare() -> list[Any]:
            replay = gridrules.Replay(self.spec)
            return [(replay, action) for action in actions]

        actions = self.actions
        return Work(lambda replay, action: replay.step(action), prepare)

    def on_new_replays(self, call: Call, given: Call = lambda _: None) -> Work:
        """Calls with each of some new replays, and what `given` makes of it."""

        def prepare() -> list[Any]:
            replays = (gridrules.Replay(self.spec, episode=number) for number in range(16))
            return [(replay, given(replay)) for replay in replays]

        return Work(call, prepare)

    def match(self) -> Any:
        versus = gridrules.Versus()
        while not versus.is_over and versus.turns < self.steps:
            versus.step(*(middle(game.placements()) for game in versus.games))
        return versus

    def playing_match(self) -> Work:
        def prepare() -> list[Any]:
            versus = gridrules.Versus()
            return [(versus, *turn) for turn in turns]

        turns = self.match().inputs
        return Work(lambda versus, first, second: versus.step(first, second), prepare)

    def trained(self) -> tuple[Trainer, Path]:
        """A trainer, and the file that it has saved."""
        trainer, path = Trainer(self.spec), scratch() / "weights"
        trainer.train(self.steps)
        trainer.save(path)
        return trainer, path
