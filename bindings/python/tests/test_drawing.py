"""Pictures show the game, keep their size, and reach notebooks and videos."""

import io
import random

import gymnasium
import numpy as np
import pytest
from PIL import Image

import gridrules
from gridrules._drawing import BACKGROUND, HEADER_HEIGHT, MARGIN, png, rgb_array

GAMES = [
    ("2048", {}),
    ("2048", {"rows": 3, "cols": 7}),
    ("samegame", {}),
    ("samegame", {"preset": "standard"}),
    ("samegame", {"rows": 1, "cols": 1}),
    ("crossclear", {}),
    ("crossclear", {"rows": 32, "cols": 31, "colors": 16, "level": 1000}),
    ("tetris", {}),
    ("tetris", {"preset": "research"}),
    ("tetris", {"preset": "research", "rows": 4, "cols": 16}),
    ("tetris", {"preset": "guideline"}),
]
BODY_TOP = MARGIN + HEADER_HEIGHT


def where(pixels, color):
    return (pixels == color).all(axis=-1)


@pytest.mark.parametrize(("name", "options"), GAMES)
def test_an_episode_has_one_even_size(name, options):
    game, choices = gridrules.make(name, **options), random.Random(0)
    shapes = {rgb_array(game).shape}
    while not game.is_over:
        game.step(choices.choice(game.legal_actions()))
        if game.is_over or game.moves % 16 == 1:
            shapes.add(rgb_array(game).shape)
    ((height, width, channels),) = shapes
    assert (height % 2, width % 2, channels) == (0, 0, 3)


@pytest.mark.parametrize(("name", "options"), GAMES)
def test_the_png_holds_the_frame(name, options):
    game = gridrules.make(name, **options)
    assert np.array_equal(Image.open(io.BytesIO(png(game))), rgb_array(game))


def test_each_cell_has_its_colour_in_its_place():
    game = gridrules.make("samegame", rows=5, cols=8, colors=9)
    board = rgb_array(game)[BODY_TOP:-MARGIN, MARGIN:-MARGIN]
    side = board.shape[1] // 8
    above_labels = board[side // 6 :: side, side // 2 :: side]
    assert above_labels.reshape(-1, 3).tolist() == [list(tile.fill) for tile in game.tiles()]


@pytest.mark.parametrize("exponent", [1, 7, 11, 17, 40])
def test_a_number_shows_and_stays_inside_its_tile(exponent):
    game = gridrules.Game2048(board=[[exponent, 0], [0, 0]])
    is_fill = where(rgb_array(game)[BODY_TOP:], game.tiles()[0].fill)
    rows, cols = is_fill.nonzero()
    height = rows.max() - rows.min()
    band = is_fill[rows.min() + height // 4 : rows.max() - height // 4, cols.min() : cols.max() + 1]
    assert band[:, :4].all()
    assert band[:, -4:].all()
    assert not band.all()


def test_the_header_follows_the_score():
    merging, sliding = (gridrules.Game2048(board=[[0, 1, last], [0, 0, 0]]) for last in (1, 2))
    assert np.array_equal(rgb_array(merging)[:BODY_TOP], rgb_array(sliding)[:BODY_TOP])
    for game in (merging, sliding):
        game.step(game.LEFT)
    assert not np.array_equal(rgb_array(merging)[:BODY_TOP], rgb_array(sliding)[:BODY_TOP])


def test_the_held_piece_shows_in_its_colour():
    game = gridrules.Tetris(preset="guideline")
    row, col = game.piece_cells[0]
    color = game.tiles()[row * game.cols + col].fill
    # The first bag has each piece once, so this colour is nowhere else.
    assert not where(rgb_array(game)[:, -5 * MARGIN :], color).any()
    game.step(game.HOLD)
    assert where(rgb_array(game)[:, -5 * MARGIN :], color).any()


def test_a_frame_is_the_callers_own():
    game = gridrules.make("tetris")
    frame = rgb_array(game)
    kept = frame.copy()
    frame[:] = BACKGROUND
    assert frame.dtype == np.uint8
    assert np.array_equal(rgb_array(game), kept)


def test_a_notebook_gets_the_picture():
    game = gridrules.make("2048")
    assert game._repr_png_() == png(game)


@pytest.mark.parametrize("title", ["2048", "SameGame", "Tetris", "CrossClear"])
def test_record_video(title, tmp_path):
    moviepy = pytest.importorskip("moviepy", reason="Gymnasium records with MoviePy")
    env = gymnasium.make(f"gridrules/{title}-v0", render_mode="rgb_array")
    with gymnasium.wrappers.RecordVideo(env, str(tmp_path / "videos")) as env:
        _, info = env.reset(seed=7)
        for _ in range(5):
            *_, info = env.step(info["action_mask"].argmax())
        last = env.unwrapped.render()
    with moviepy.VideoFileClip(next(tmp_path.glob("videos/*.mp4"))) as clip:
        frames = list(clip.iter_frames())
    assert len(frames) == 6
    # The codec is lossy.
    assert np.abs(frames[-1].astype(int) - last).mean() < 8
