"""Print how grades order players of known strength, and what one costs beside `values`.

Needs gridrules. `python benches/grades.py order 40` plays that many games a player.
"""

import argparse
import random
import time
from collections.abc import Callable, Iterator
from functools import partial
from statistics import fmean

import gridrules
from gridrules import bots

# Each game with the most moves, and its players. "A/B" is A with one move in four by B.
LADDERS = {
    "2048": (10**6, ["random", "expectimax(depth=1)", "expectimax(depth=2)", "ntuple"]),
    "2048(rows=3,cols=3)": (400, ["random", "hint/random", "expectimax(depth=1)", "hint"]),
    "samegame(rows=8,cols=8)": (
        100,
        ["random", "beam(nodes=1)/random", "beam(nodes=1)", "beam(nodes=3000)"],
    ),
    "crossclear(rows=8,cols=8,colors=6)": (100, ["random", "beam(nodes=1)", "beam(nodes=30000)"]),
    "tetris(preset=research,rows=10)": (2000, ["random", "bcts/random", "dellacherie", "contour"]),
    "tetris(preset=placements)": (
        100,
        ["random", "stacker", "attacker(width=1)", "attacker(width=10)"],
    ),
    "tetris(preset=basic)": (500, ["random", "stacker/random", "stacker"]),
}
COSTS = {
    "2048": ["hint", "ntuple", "expectimax(depth=3)"],
    "2048(rows=6,cols=6)": ["hint"],
    "samegame(preset=standard)": ["hint"],
    "samegame(rows=30,cols=30)": ["hint"],
    "crossclear": ["hint"],
    "tetris(preset=basic)": ["hint"],
    "tetris(preset=research)": ["hint"],
    "tetris(preset=research,rows=10)": ["hint"],
    "tetris(preset=guideline)": ["hint", "stacker"],
    "tetris(preset=placements)": ["hint", "stacker", "attacker"],
}
GRADED_A_GAME = 10


def play(
    spec: str, player: str, seed: int, moves: int
) -> tuple[int, list[tuple[gridrules.Position, int]]]:
    """The score, and each position with the action that was played there."""
    game, played = gridrules.make(spec, seed=seed), []
    team = [bots.make(name, seed) for name in player.split("/")]
    while not game.is_over and game.moves < moves:
        action = team[-1 if game.moves % 4 == 3 else 0].act(game)
        played.append((game.position, action))
        game.step(action)
    return game.score, played


def mean(values: list[float], digits: int) -> str:
    low, high = bots.interval95(values) or (0, 0)
    return f"{fmean(values):,.{digits}f} ± {(high - low) / 2:,.{digits}f}"


def order(games: int, only: str) -> Iterator[str]:
    judge = bots.make("hint")
    for spec, (moves, players) in LADDERS.items():
        for player in players if only in spec else []:
            scores, qualities = [], []
            for seed in range(games):
                score, played = play(spec, player, seed, moves)
                sample = random.Random(seed).sample(played, min(len(played), GRADED_A_GAME))
                scores.append(float(score))
                qualities.append(fmean(judge.grade(*move).quality for move in sample))
            yield f"| `{spec}` | `{player}` | {mean(scores, 0)} | {mean(qualities, 3)} |"


def cost(positions: int, only: str) -> Iterator[str]:
    for spec, names in COSTS.items():
        for name in names if only in spec else []:
            guide = "beam(nodes=1)" if spec.startswith(("samegame", "crossclear")) else name
            _, played = play(spec, guide, 1, 60)
            rng, bot, seconds = random.Random(1), bots.make(name), [0.0, 0.0]
            bot.values(played[0][0])
            calls: list[Callable[[], object]]
            for turn, (position, _) in enumerate(rng.choices(played, k=positions)):
                action = rng.choice(position.legal_actions())
                calls = [partial(bot.values, position), partial(bot.grade, position, action)]
                # Whichever goes second finds the caches warm.
                for at in (turn % 2, 1 - turn % 2):
                    start = time.perf_counter()
                    calls[at]()
                    seconds[at] += time.perf_counter() - start
            each = f"{1e6 * seconds[1] / positions:,.1f} µs"
            yield f"| `{spec}` | `{name}` | {each} | {seconds[1] / seconds[0]:.2f} |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=["order", "cost"])
    parser.add_argument("count", type=int, help="the games a player, or the positions a bot")
    parser.add_argument("only", nargs="?", default="", help="a part of a game's spec")
    args = parser.parse_args()
    for row in (order if args.table == "order" else cost)(args.count, args.only):
        print(row, flush=True)
