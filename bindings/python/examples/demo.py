"""Has a bot play a seeded game of each of the four, and times the native batches."""

import os
import re
import shutil
import sys
import textwrap
import time
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

import gymnasium
import numpy as np

import gridrules

SEED = 7
NUM_ENVS = 1024
TIMED_STEPS = 200
FRAMES, FRAMES_A_SECOND = 40, 20
COLOR = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
GAP = "    "


class Act(NamedTuple):
    title: str
    game: str
    bot: str
    max_moves: int


# The games of clicks stop early, while there are still tiles to look at.
PAIRS = [
    (
        Act("2048", "2048", "expectimax(depth=2)", 1200),
        Act("Cross Clear", "crossclear", "beam(nodes=200000)", 25),
    ),
    (
        Act("Tetris", "tetris", "stacker", 600),
        Act("SameGame", "samegame(preset=standard)", "beam(nodes=500000)", 25),
    ),
]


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


def panels(act: Act) -> Iterator[list[str]]:
    """The game after each stretch of the bot's play."""
    game, bot = gridrules.make(act.game, seed=SEED), gridrules.bots.make(act.bot)
    for frame in range(1, FRAMES + 1):
        bot.play(game, max_moves=act.max_moves * frame // FRAMES - game.moves)
        yield panel(f"{act.title}, by {bot.name}", game)


def side_by_side(left: list[str], right: list[str]) -> str:
    """Joins two panels, one below the other if the terminal is too narrow."""
    if width(left[0] + GAP + right[0]) > shutil.get_terminal_size().columns:
        return "\n".join([*left, "", *right, ""])
    pairs = zip_longest(left, right, fillvalue=" " * width(left[0]))
    return "".join(GAP.join(pair).rstrip() + "\n" for pair in pairs)


def animate(frames: Iterator[str]) -> None:
    """Draws each frame over the one before, as far as the window shows it. The last one stays."""
    frame, back = "", ""
    for frame in frames:
        lines = frame.splitlines()[: shutil.get_terminal_size().lines - 1]
        print(back + "\n".join(lines), flush=True)
        back = f"\x1b[{len(lines)}F\x1b[J"
        time.sleep(1 / FRAMES_A_SECOND)
    print(back + frame)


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
    print(bold(f"\ngridrules {gridrules.__version__}"), end=", ")
    print(f"{gridrules.kernel_name()} kernels, seed {SEED}\n")
    for left, right in PAIRS:
        frames = map(side_by_side, panels(left), panels(right))
        if sys.stdout.isatty():
            animate(frames)
        else:
            print(list(frames)[-1])

    print(bold(f"gymnasium.make_vec(id, num_envs={NUM_ENVS}), one thread, random legal actions"))
    for name in ["2048", "SameGame", "Tetris", "CrossClear"]:
        env_id = f"gridrules/{name}-v0"
        print(f"{env_id:<26}{steps_per_second(env_id):>12,.0f} steps/s")


if __name__ == "__main__":
    main()
