"""Draws boards and pieces. Whatever a colour tells, a character tells too."""

from functools import cache
from typing import TypeVar

from gridrules import Game, Tetris, Tile
from gridrules._cli.play.controls import Aiming, Controls, Pointing
from gridrules._cli.play.text import Block, Line, Span, framed, gap

Cell = TypeVar("Cell")

POINTING_CELL_WIDTH = 3
PIECES = 7
GHOST_LABEL = ":"


def sliding_board(game: Game, *, roomy: bool) -> Block:
    tiles = game.tiles()
    size = max(8 if roomy else 6, *(len(tile.label) for tile in tiles))
    block: Block = []
    for row in _rows(game, tiles):
        labels: Line = [gap(1)]
        margin: Line = [gap(1)]
        for tile in row:
            labels += [(f"{_style(tile)} bold", (tile.label or ".").center(size)), gap(1)]
            margin += [(_style(tile), " " * size), gap(1)]
        if block:
            block.append([gap((size + 1) * game.cols + 1)])
        block += [margin, labels, margin] if roomy else [labels]
    return framed(block)


def pointing_board(game: Game, controls: Pointing, *, with_cursor: bool) -> Block:
    doomed = set(game.would_remove(controls.action)) if with_cursor else set()
    spans: Line = []
    for index, tile in enumerate(game.tiles()):
        cell, style, marks = divmod(index, game.cols), _style(tile), "  "
        if index in doomed:
            style, marks = f"{style} bold reverse", "()"
        if with_cursor and cell == controls.cursor:
            style, marks = "#ffffff bg:#000000 bold", "[]"
        if cell in controls.hinted:
            style, marks = f"{style} bold", "><"
        spans.append((style, marks[0] + (tile.label or ".") + marks[1]))
    return framed(_rows(game, spans))


def well(game: Tetris, controls: Controls, *, with_aim: bool) -> Block:
    tiles = game.tiles()
    spans = [_mino(tile) for tile in tiles]
    for row, col in controls.hinted:
        tile = tiles[row * game.cols + col]
        spans[row * game.cols + col] = f"{_style(tile)} #ffffff bold", "<>"
    if with_aim and isinstance(controls, Aiming):
        choice = controls.aim.choice
        marks = "<>" if choice.cells == controls.hinted else "@@"
        for row, col in choice.cells:
            spans[row * game.cols + col] = f"{_style(_piece_tiles()[choice.piece])} bold", marks
    return framed(_rows(game, spans)[game.hidden_rows :], lid=False)


@cache
def piece(number: int | None) -> Block:
    """A piece as it spawns, on two lines."""
    if number is None:
        return [[], []]
    tile = _piece_tiles()[number]
    cells = Tetris(preset="guideline", queue=tile.label * 2).next_piece_cells
    return [
        [_mino(tile) if (row, col) in cells else gap(2) for col in range(4)] for row in range(2)
    ]


@cache
def _piece_tiles() -> list[Tile]:
    """How each piece looks, read from a board that has one cell of each."""
    sample = Tetris(preset="guideline", board=[[*range(1, PIECES + 1), 0, 0, 0]])
    return sample.tiles()[-sample.cols :][:PIECES]


def _mino(tile: Tile) -> Span:
    if tile.label in ("", GHOST_LABEL):
        return _style(tile), tile.label * 2 or " ."
    # A stack of letters is hard to read, so where there is colour they are only a texture.
    shade = bytes(level * 7 // 8 for level in tile.fill)
    return f"{_style(tile)} #{shade.hex()}", tile.label * 2


def _style(tile: Tile) -> str:
    ink = bytes(tile.ink).hex() if tile.label else "5c6370"
    return f"#{ink} bg:#{bytes(tile.fill).hex()}"


def _rows(game: Game, cells: list[Cell]) -> list[list[Cell]]:
    return [cells[start : start + game.cols] for start in range(0, len(cells), game.cols)]
