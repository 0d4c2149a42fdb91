"""Plays a seeded game of each of the four, draws the boards, and times the native batches."""

import os
import random
import re
import shutil
import textwrap
import time
from itertools import zip_longest

import gymnasium
import numpy as np

import gridrules

SEED = 7
NUM_ENVS = 1024
TIMED_STEPS = 200
COLOR = not os.environ.get("NO_COLOR")
GAP = "    "


def play_2048(game: gridrules.Game2048) -> None:
    """Keeps the large tiles in the bottom left corner, for a game to its end."""
    while legal := game.legal_actions():
        game.step(next(a for a in (game.DOWN, game.LEFT, game.RIGHT, game.UP) if a in legal))


def play_clicks(game: gridrules.Game, clicks: int) -> None:
    """Clicks where the most tiles go."""
    while not game.is_over and game.moves < clicks:
        game.step(max(game.position.distinct_actions(), key=lambda a: len(game.would_remove(a))))


def play_tetris(game: gridrules.Tetris, pieces: int) -> None:
    """Tries random keys on clones for each piece, and keeps those that stack lowest."""
    rng = random.Random(SEED)

    def random_keys() -> list[int]:
        shifts = [rng.choice([game.LEFT, game.RIGHT])] * rng.randrange(6)
        return [game.ROTATE] * rng.randrange(4) + shifts + [game.DROP]

    def cost(keys: list[int]) -> int:
        trial = game.clone()
        for key in keys:
            trial.step(key)
        covered = np.logical_or.accumulate(trial.board > 0)
        heights, holes = covered.sum(axis=0), covered & (trial.board == 0)
        return int(heights.sum() + 6 * holes.sum() + np.abs(np.diff(heights)).sum() // 2)

    for _ in range(pieces):
        for key in min((random_keys() for _ in range(120)), key=cost):
            game.step(key)
    game.advance(1500)


def bold(text: str) -> str:
    return f"\x1b[1m{text}\x1b[0m" if COLOR else text


def width(line: str) -> int:
    return len(re.sub(r"\x1b\[[\d;]*m", "", line))


def panel(title: str, game: gridrules.Game) -> list[str]:
    """A game's title, board and figures, as lines of one width."""
    *board, figures = game.render(color=COLOR).splitlines()
    # Only the spaces between figures may break.
    caption = textwrap.wrap(re.sub(r"(?<!,) ", "_", figures), width(board[0]))
    lines = [bold(title), *board, *(line.replace("_", " ") for line in caption)]
    widest = max(map(width, lines))
    return [line + " " * (widest - width(line)) for line in lines]


def print_side_by_side(left: list[str], right: list[str]) -> None:
    """Prints two panels, one below the other if the terminal is too narrow."""
    if width(left[0] + GAP + right[0]) > shutil.get_terminal_size().columns:
        print(*left, "", *right, "", sep="\n")
        return
    for pair in zip_longest(left, right, fillvalue=" " * width(left[0])):
        print(GAP.join(pair).rstrip())
    print()


def steps_per_second(env_id: str) -> float:
    """Times `step` alone, on random legal actions, with its observations, masks and resets."""
    envs = gymnasium.make_vec(env_id, num_envs=NUM_ENVS)
    rng = np.random.default_rng(SEED)
    _, info = envs.reset(seed=SEED)
    seconds = 0.0
    for _ in range(TIMED_STEPS):
        mask = info["action_mask"]
        actions = (rng.integers(1, 2**16, mask.shape, dtype=np.uint16) * mask).argmax(axis=1)
        start = time.perf_counter()
        *_, info = envs.step(actions)
        seconds += time.perf_counter() - start
    envs.close()
    return NUM_ENVS * TIMED_STEPS / seconds


def main() -> None:
    twenty48 = gridrules.make("2048", seed=SEED)
    samegame = gridrules.make("samegame", seed=SEED, preset="standard")
    tetris = gridrules.make("tetris", seed=SEED)
    crossclear = gridrules.make("crossclear", seed=SEED)
    play_2048(twenty48)
    play_clicks(samegame, clicks=12)
    play_tetris(tetris, pieces=50)
    play_clicks(crossclear, clicks=12)

    print(bold(f"\ngridrules {gridrules.__version__}"), end=", ")
    print(f"{gridrules.kernel_name()} kernels, seed {SEED}\n")
    print_side_by_side(panel("2048", twenty48), panel("Cross Clear", crossclear))
    print_side_by_side(panel("Tetris", tetris), panel("SameGame", samegame))

    print(bold(f"gymnasium.make_vec(id, num_envs={NUM_ENVS}), one thread, random legal actions"))
    for name in ["2048", "SameGame", "Tetris", "CrossClear"]:
        env_id = f"gridrules/{name}-v0"
        print(f"{env_id:<26}{steps_per_second(env_id):>12,.0f} steps/s")


if __name__ == "__main__":
    main()
