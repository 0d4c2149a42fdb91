"""Time a text step of 2048, from an answer to the next observation, beside TextArena's."""

import platform
import random
from importlib.metadata import version
from statistics import median
from typing import Any

import textarena  # type: ignore[import-not-found]
from timing import SEED, Side, measure, parse_lengths, print_row, ratios

from gridrules import Game2048
from gridrules.text import TextEnv

ANSWERS = ["[Left]", "[Up]", "[Right]", "[Down]"]
REASONING = "The largest tile should stay in its corner, and two equal tiles can merge. " * 4
PEERS = {"2048-v0-raw": "no wrappers", "2048-v0-train": "its wrappers for training"}
DIFFERENCES = """\
Each side replays random legal games of its own, and no reset is timed. Ours also checks the whole
answer for a second move, and returns an `info`. Without wrappers, TextArena's observation is a list
of messages and not yet one string."""


def record_ours(steps: int, reasoning: str) -> Side:
    generator, games, scores = random.Random(SEED), list[list[str]](), list[int]()
    while sum(map(len, games)) < steps:
        env, answers = TextEnv("2048"), list[str]()
        env.reset(seed=len(games))
        while legal := env.game.legal_actions():
            answers.append(reasoning + ANSWERS[generator.choice(legal)])
            env.step(answers[-1])
        games.append(answers)
        scores.append(env.game.score)
    envs = [TextEnv("2048") for _ in games]

    def play(_: object) -> list[int]:
        for env, answers in zip(envs, games, strict=True):
            for answer in answers:
                env.step(answer)
        return [env.game.score for env in envs]

    def start() -> object:
        return [env.reset(seed=seed) for seed, env in enumerate(envs)]

    return Side("`TextEnv`", sum(map(len, games)), start, play, scores)


def record_textarena(name: str, steps: int, reasoning: str) -> Side:
    def deal(seed: int, name: str) -> tuple[Any, Any]:
        """Its games all draw from Python's own generator, so each comes with that one's state."""
        env = textarena.make(name)
        env.reset(num_players=1, seed=seed)
        env.get_observation()
        return env, random.getstate()

    generator, games, scores = random.Random(SEED), list[list[str]](), list[int]()
    while sum(map(len, games)) < steps:
        (env, _), answers = deal(len(games), "2048-v0-raw"), list[str]()
        while not env.state.done:
            answers.append(reasoning + generator.choice(_legal(env.state.game_state["board"])))
            env.step(answers[-1])
        games.append(answers)
        scores.append(env.state.game_state["score"])

    def play(deals: list[tuple[Any, Any]]) -> list[int]:
        for (env, state), answers in zip(deals, games, strict=True):
            random.setstate(state)
            for answer in answers:
                env.step(answer)
                env.get_observation()
        return [env.state.game_state["score"] for env, _ in deals]

    def start() -> object:
        return [deal(seed, name) for seed in range(len(games))]

    return Side(f"TextArena, {PEERS[name]}", sum(map(len, games)), start, play, scores)


def _legal(tiles: list[list[int]]) -> list[str]:
    board = [[max(tile.bit_length() - 1, 0) for tile in row] for row in tiles]
    return [ANSWERS[action] for action in Game2048(board=board).legal_actions()]


def main() -> None:
    rounds, steps = parse_lengths(__doc__, rounds=9, steps=2000)
    rows = []
    for kind, reasoning in [("a move", ""), (f"{len(REASONING)} letters and a move", REASONING)]:
        ours = record_ours(steps, reasoning)
        rows += [(kind, ours, record_textarena(name, steps, reasoning)) for name in PEERS]
    times = measure(list(dict.fromkeys(side for _, *sides in rows for side in sides)), rounds)

    print_row("answer", "ns a step", "peer", "ns a step", "ratio", "range")
    print_row("---", "---:", "---", "---:", "---:", "---:")
    for kind, ours, peer in rows:
        ratio, least, greatest = ratios(times[peer], times[ours])
        own, other = (f"{median(times[side]):,.0f}" for side in (ours, peer))
        print_row(kind, own, peer.name, other, f"{ratio:.1f} x", f"{least:.1f} to {greatest:.1f}")
    print(
        f"\n{rounds} rounds. Python {platform.python_version()}, textarena {version('textarena')}."
    )
    print(f"\n{DIFFERENCES}")


if __name__ == "__main__":
    main()
