"""Pictures show the game, keep their size, and reach notebooks and videos."""

import io
import random

import gymnasium
import numpy as np
import pytest
from PIL import Image

import gridrules
from gridrules.env import Env
from gridrules.vector import VectorEnv

GAMES = [
    ("2048", {}),
    ("2048", {"rows": 3, "cols": 7}),
    ("samegame", {}),
    ("samegame", {"preset": "standard"}),
    ("samegame", {"rows": 1, "cols": 2, "colors": 1}),
    ("crossclear", {}),
    ("crossclear", {"rows": 32, "cols": 31, "colors": 16, "level": 1000}),
    ("tetris", {}),
    ("tetris", {"preset": "research"}),
    ("tetris", {"preset": "research", "rows": 4, "cols": 16}),
    ("tetris", {"preset": "guideline"}),
    ("tetris", {"preset": "placements"}),
]
MARGIN, BODY_TOP, PANEL_COLS = 16, 68, 5


def where(pixels, color):
    return (pixels == color).all(axis=-1)


@pytest.mark.parametrize(("name", "options"), GAMES)
def test_an_episode_has_one_even_size(name, options):
    game, choices = gridrules.make(name, **options), random.Random(0)
    shapes = {game.draw().shape}
    while not game.is_over:
        game.step(choices.choice(game.legal_actions()))
        if game.is_over or game.moves % 16 == 1:
            shapes.add(game.draw().shape)
    ((height, width, channels),) = shapes
    assert (height % 2, width % 2, channels) == (0, 0, 3)


@pytest.mark.parametrize(("name", "options"), GAMES)
def test_the_png_holds_the_frame(name, options):
    game = gridrules.make(name, **options)
    assert np.array_equal(Image.open(io.BytesIO(game._repr_png_())), game.draw())


def test_each_cell_has_its_colour_in_its_place():
    game = gridrules.make("samegame", rows=5, cols=8, colors=9)
    board = game.draw()[BODY_TOP:-MARGIN, MARGIN:-MARGIN]
    side = board.shape[1] // 8
    above_labels = board[side // 6 :: side, side // 2 :: side]
    assert above_labels.reshape(-1, 3).tolist() == [list(tile.fill) for tile in game.tiles()]


@pytest.mark.parametrize("exponent", [1, 7, 11, 17, 40])
def test_a_number_shows_and_stays_inside_its_tile(exponent):
    game = gridrules.Game2048(board=[[exponent, 0], [0, 0]])
    is_fill = where(game.draw()[BODY_TOP:], game.tiles()[0].fill)
    rows, cols = is_fill.nonzero()
    height = rows.max() - rows.min()
    band = is_fill[rows.min() + height // 4 : rows.max() - height // 4, cols.min() : cols.max() + 1]
    assert band[:, :4].all()
    assert band[:, -4:].all()
    assert not band.all()


def test_the_header_follows_the_score():
    merging, sliding = (gridrules.Game2048(board=[[0, 1, last], [0, 0, 0]]) for last in (1, 2))
    assert np.array_equal(merging.draw()[:BODY_TOP], sliding.draw()[:BODY_TOP])
    for game in (merging, sliding):
        game.step(game.LEFT)
    assert not np.array_equal(merging.draw()[:BODY_TOP], sliding.draw()[:BODY_TOP])


def test_the_held_piece_shows_in_its_colour():
    game = gridrules.Tetris(preset="guideline")
    row, col = game.piece_cells[0]
    color = game.tiles()[row * game.cols + col].fill
    # The first bag has each piece once, so this colour is nowhere else.
    assert not where(game.draw()[:, -5 * MARGIN :], color).any()
    game.step(game.HOLD)
    assert where(game.draw()[:, -5 * MARGIN :], color).any()


def test_a_frame_is_the_callers_own():
    game = gridrules.make("tetris")
    frame = game.draw()
    kept = frame.copy()
    frame[:] = 0
    assert frame.dtype == np.uint8
    assert np.array_equal(game.draw(), kept)


@pytest.mark.parametrize(
    "game",
    [
        gridrules.Game2048(board=np.arange(64).reshape(8, 8) % 41),
        gridrules.CrossClear(rows=32, cols=32, colors=16),
    ],
)
def test_a_frame_fits_the_palette_of_a_gif(game):
    assert Image.fromarray(game.draw()).getcolors(256) is not None


def test_the_panel_does_not_widen_a_small_boards_frame():
    assert gridrules.Tetris(preset="research", rows=4, cols=4).draw().shape[1] <= 480


def in_play(name, count, **keywords):
    envs = VectorEnv(name, count, **keywords)
    envs.reset(seed=7)
    for _ in range(6):
        envs.step(envs.random_actions())
    return envs


@pytest.mark.parametrize(("name", "options"), GAMES)
def test_a_slots_picture_is_the_body_of_its_games(name, options):
    envs = in_play(name, 3, **options)
    for slot in range(3):
        game = envs.game(slot)
        body = game.draw()[BODY_TOP:-MARGIN]
        side = len(body) // (game.rows - game.hidden_rows)
        picture = envs.draw(side)[slot]
        assert picture.shape[1] == side * (game.cols + PANEL_COLS * (name == "tetris"))
        left = (body.shape[1] - picture.shape[1]) // 2
        differs = (body[:, left : left + picture.shape[1]] != picture).any(axis=-1)
        # Only a game's own picture has captions, which stand in the panel's empty cells.
        assert not differs[:, : side * game.cols].any()
        assert where(picture[differs], body[0, 0]).all()


@pytest.mark.parametrize("side", [1, 2, 4, 5, 6, 8, 10, 11, 13, 21, 22])
@pytest.mark.parametrize(("name", "options"), GAMES)
def test_a_batch_fills_each_cell_with_its_colour(name, options, side):
    envs = in_play(name, 2, **options)
    pictures = envs.draw(side)
    assert np.array_equal(envs.draw(side, out=np.full_like(pictures, 123)), pictures)
    for slot, picture in enumerate(pictures):
        game = envs.game(slot)
        above_labels = picture[side // 8 :: side, side // 2 :: side][:, : game.cols]
        fills = [list(tile.fill) for tile in game.tiles()[game.hidden_rows * game.cols :]]
        assert above_labels.reshape(-1, 3).tolist() == fills


@pytest.mark.parametrize("name", ["2048", "samegame", "crossclear", "tetris(preset=guideline)"])
@pytest.mark.parametrize("threads", [1, 2, 3])
def test_each_slot_of_a_large_batch_is_drawn_as_if_alone(name, threads):
    envs, alone = in_play(name, 12_000, num_threads=threads), in_play(name, 1)
    pictures = envs.draw(2)
    for slot in [*range(0, 12_000, 251), 11_999]:
        if not envs.game(slot).is_over:
            alone.set_game(0, envs.game(slot))
            assert np.array_equal(pictures[slot], alone.draw(2)[0])


def test_a_picture_that_is_held_is_left_alone():
    env = Env("2048")
    env.reset(seed=7)
    first = env.draw()
    kept = first.copy()
    env.step(env.game.legal_actions()[0])
    assert first.shape == (32, 32, 3)
    assert not np.array_equal(env.draw(), kept)
    assert np.array_equal(first, kept)


def test_out_is_filled_and_returned():
    envs, frames = in_play("2048", 2), np.zeros((2, 2, 4, 4, 3), np.uint8)
    out = frames[1]
    assert envs.draw(1, out=out) is out
    assert np.array_equal(frames, [np.zeros_like(out), envs.draw(1)])


def read_only(array):
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    ("side", "out", "error", "message"),
    [
        (0, None, ValueError, "from 1 to 128"),
        (129, None, ValueError, "from 1 to 128"),
        (8.0, None, TypeError, "cell_size must be an integer"),
        (1, [], TypeError, "a NumPy array"),
        (1, np.zeros((2, 4, 4, 3)), TypeError, "uint8, not float64"),
        (1, np.zeros((2, 3, 4, 4), np.uint8), ValueError, r"shape \(2, 4, 4, 3\)"),
        (1, np.zeros((2, 4, 4, 3), np.uint8, order="F"), ValueError, "contiguous"),
        (1, read_only(np.zeros((2, 4, 4, 3), np.uint8)), ValueError, "writeable"),
    ],
)
def test_a_bad_argument_is_refused(side, out, error, message):
    with pytest.raises(error, match=message):
        in_play("2048", 2).draw(side, out=out)
    assert not np.any(out)


def test_drawing_needs_a_reset():
    with pytest.raises(gymnasium.error.ResetNeeded):
        VectorEnv("2048").draw()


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
        # MoviePy leaves the pipes open if FFmpeg happens to have ended.
        clip.reader.proc.communicate()
    assert len(frames) == 6
    # The codec is lossy.
    assert np.abs(frames[-1].astype(int) - last).mean() < 8
