"""Draws a game as a picture, in the colours that the core gives its tiles."""

import functools
import io
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from gridrules._native import Game, Tetris
from gridrules._records import Tile

Color = tuple[int, int, int]
Pixels = NDArray[np.uint8]

BACKGROUND: Color = (22, 25, 33)
CAPTION: Color = (139, 148, 168)
FIGURE: Color = (240, 243, 250)

# Lengths are in pixels. All are even, since video codecs want even sides.
MARGIN = 16
HEADER_HEIGHT = 52
BOARD_SIDE = 448
SMALLEST_CELL, LARGEST_CELL = 20, 112
SMALLEST_WIDTH = 280
PREVIEW_CELL = 16
PANEL_WIDTH = 4 * PREVIEW_CELL
CAPTION_HEIGHT = 18
CAPTION_SIZE, FIGURE_SIZE = 12, 26

# Pillow does not smooth the edges of shapes, so tiles are drawn this much larger and shrunk.
OVERSAMPLING = 4


def rgb_array(game: Game) -> Pixels:
    """Draw the game as (height, width, 3). The size depends on its options alone."""
    body = _board(game)
    if isinstance(game, Tetris):
        body = _side_by_side([body, _blank(0, MARGIN), _panel(game)])
    width = max(body.shape[1], SMALLEST_WIDTH)
    frame = _blank(HEADER_HEIGHT + body.shape[0] + 2 * MARGIN, width + 2 * MARGIN)
    _paste(frame, _header(game, width), MARGIN, MARGIN)
    _paste(frame, body, MARGIN + HEADER_HEIGHT, MARGIN + (width - body.shape[1]) // 2)
    return frame


def png(game: Game) -> bytes:
    """Draw the game as a PNG file."""
    file = io.BytesIO()
    Image.fromarray(rgb_array(game)).save(file, "PNG")
    return file.getvalue()


def _board(game: Game) -> Pixels:
    rows, cols = game.rows - game.hidden_rows, game.cols
    side = min(max(BOARD_SIDE // max(rows, cols), SMALLEST_CELL), LARGEST_CELL) // 2 * 2
    # Tetris's labels are for terminals without colour, and its colours decide nothing.
    labelled = not isinstance(game, Tetris)
    tiles = game.tiles()[game.hidden_rows * cols :]
    cells = np.array([_tile(tile, side, labelled) for tile in tiles])
    return cells.reshape(rows, cols, side, side, 3).swapaxes(1, 2).reshape(-1, cols * side, 3)


@functools.lru_cache(maxsize=512)
def _tile(tile: Tile, side: int, labelled: bool) -> Pixels:
    large = side * OVERSAMPLING
    gap = max(1, side // 24) * OVERSAMPLING
    image = Image.new("RGB", (large, large), BACKGROUND)
    draw = ImageDraw.Draw(image)
    draw.rounded_rectangle((gap, gap, large - gap - 1, large - gap - 1), large // 8, tile.fill)
    if labelled and tile.label:
        font = _fitting_font(tile.label, large * 0.46, large * 0.76)
        draw.text((large / 2, large / 2), tile.label, tile.ink, font, anchor="mm")
    return np.asarray(image.reduce(OVERSAMPLING))


def _header(game: Game, width: int) -> Pixels:
    figures = _figures(game)
    # The score has the longest figure, so it gets a double share.
    share = width // (len(figures) + 1)
    widths = [2 * share] + [share] * (len(figures) - 1)
    return _side_by_side(list(map(_figure, figures, figures.values(), widths)))


def _figures(game: Game) -> dict[str, str]:
    values: dict[str, Any] = game.values
    title = "FINAL SCORE" if game.is_over else "SCORE"
    figures = {title: f"{game.score:,}", "MOVES": f"{game.moves:,}"}
    for caption, name in [("GOAL", "winning_score"), ("LINES", "lines"), ("LEVEL", "level")]:
        if name in values:
            figures[caption] = f"{values[name]:,}"
    if "time_left_ms" in values:
        seconds = -(-values["time_left_ms"] // 1000)
        figures["TIME"] = f"{seconds // 60}:{seconds % 60:02}"
    return figures


@functools.lru_cache(maxsize=64)
def _figure(caption: str, text: str, width: int) -> Pixels:
    line = _text(text, FIGURE, FIGURE_SIZE, HEADER_HEIGHT - CAPTION_HEIGHT, width)
    return np.vstack([_caption(caption, width), line])


def _panel(game: Tetris) -> Pixels:
    """Draw the pieces that are not on the board: those to come, and the held one."""
    values: dict[str, Any] = game.values
    if "piece_queue" in values:
        groups = {"NEXT": values["piece_queue"], "HOLD": [values["held_piece"]]}
    elif "next_piece" in values:
        groups = {"NEXT": [values["next_piece"]]}
    else:
        groups = {"PIECE": [values["piece"]]}
    parts = []
    for caption, pieces in groups.items():
        parts += [_caption(caption, PANEL_WIDTH), *map(_preview, pieces)]
    return np.vstack(parts)


@functools.cache
def _preview(piece: int | None) -> Pixels:
    preview = _blank(3 * PREVIEW_CELL, PANEL_WIDTH)
    if piece is None:
        return preview
    # Shapes and colours live in the core, which tells them for a game that holds the piece.
    board = np.zeros((4, 4), np.uint8)
    board[-1, -1] = piece + 1
    game = Tetris(preset="research", board=board, queue="ILJTZSO"[piece])
    cell = _tile(game.tiles()[-1], PREVIEW_CELL, False)
    for row, col in game.piece_shape:
        _paste(preview, cell, row * PREVIEW_CELL, col * PREVIEW_CELL)
    return preview


@functools.lru_cache(maxsize=64)
def _caption(text: str, width: int) -> Pixels:
    return _text(text, CAPTION, CAPTION_SIZE, CAPTION_HEIGHT, width)


def _text(text: str, color: Color, size: int, height: int, width: int) -> Pixels:
    indent = 2
    image = Image.new("RGB", (width, height), BACKGROUND)
    font = _fitting_font(text, size, width - 4 * indent)
    ImageDraw.Draw(image).text((indent, size * 0.8), text, color, font, anchor="ls")
    return np.asarray(image)


def _fitting_font(text: str, size: float, width: float) -> ImageFont.FreeTypeFont:
    """Give the font at `size`, or smaller where the text would be wider than `width`."""
    points = int(size)
    while points > 1 and _font(points).getlength(text) > width:
        points -= 1
    return _font(points)


@functools.cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    return cast(ImageFont.FreeTypeFont, ImageFont.load_default(size))


def _side_by_side(parts: list[Pixels]) -> Pixels:
    whole = _blank(max(part.shape[0] for part in parts), sum(part.shape[1] for part in parts))
    left = 0
    for part in parts:
        _paste(whole, part, 0, left)
        left += part.shape[1]
    return whole


def _blank(height: int, width: int) -> Pixels:
    return np.tile(np.array(BACKGROUND, np.uint8), (height, width, 1))


def _paste(target: Pixels, part: Pixels, top: int, left: int) -> None:
    target[top : top + part.shape[0], left : left + part.shape[1]] = part
