"""Draws the states of a game as an animated GIF."""

import io
from collections.abc import Sequence
from itertools import groupby

from PIL import Image

from gridrules import Game
from gridrules._drawing import BACKGROUND, rgb_array

# Browsers slow a shorter frame right down.
SHORTEST_FRAME_MS = 20
LAST_FRAME_MS = 2000
# Equal pictures share one frame, and a GIF cannot hold a frame of over 655 seconds.
LONGEST_FRAME_MS = 60_000


def encode(games: Sequence[Game], per_second: float) -> bytes:
    # Cross Clear's board can grow between levels, but a GIF has one size.
    one_of_each_size = {(game.rows, game.cols): game for game in games}.values()
    shapes = [rgb_array(game).shape for game in one_of_each_size]
    size = max(shape[1] for shape in shapes), max(shape[0] for shape in shapes)

    def draw(game: Game) -> Image.Image:
        canvas = Image.new("RGB", size, BACKGROUND)
        canvas.paste(Image.fromarray(rgb_array(game)))
        return canvas.quantize(method=Image.Quantize.FASTOCTREE)

    frame_ms = max(round(1000 / per_second), SHORTEST_FRAME_MS)
    stills = [(picture, len(list(run))) for picture, run in groupby(map(draw, games))]
    first, *rest = (picture for picture, _ in stills)
    durations = [min(count * frame_ms, LONGEST_FRAME_MS) for _, count in stills]
    durations[-1] = max(durations[-1], LAST_FRAME_MS)
    file = io.BytesIO()
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return file.getvalue()
