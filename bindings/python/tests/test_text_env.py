"""`TextEnv`: its goals, turns, rewards and observations."""

import copy
import doctest
import pickle
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env

import gridrules
from gridrules.env import Env
from gridrules.text import TextEnv

PRESETS = ["basic", "research", "guideline", "placements"]
GAMES = ["2048", "samegame", "crossclear", *(f"tetris(preset={name})" for name in PRESETS)]
FIXTURE = Path(__file__).parents[3] / "fixtures/v1/text/env.pickle"
LIGHT = "expectimax(depth=2)"


def started(game, seed=7, **keywords):
    env = TextEnv(game, **keywords)
    env.reset(seed=seed)
    return env


def test_its_example():
    names = {"gridrules": gridrules}
    example = doctest.DocTestParser().get_doctest(TextEnv.__doc__, names, "TextEnv", None, None)
    assert doctest.DocTestRunner(verbose=False).run(example) == (0, 4)


@pytest.mark.parametrize("spec", GAMES)
def test_gymnasium_accepts_it(spec):
    made = gymnasium.envs.registration.EnvSpec("Text-v0", "gridrules.text:TextEnv")
    check_env(gymnasium.make(made, game=spec, render_mode="rgb_array").unwrapped)


@pytest.mark.parametrize("spec", GAMES)
def test_it_plays_the_seeds_game_and_shows_the_position(spec):
    env, game = TextEnv(spec, legal_moves=True), gridrules.make(spec, seed=987654321)
    text, info = env.reset(seed=987654321)
    assert text.startswith(game.rules_text().rstrip())
    for turn in range(1, 9):
        names = [game.action_name(action) for action in game.legal_actions()]
        assert game.render(labels=True).rstrip() in text
        assert f"\nLegal moves: {'; '.join(names)}\n" in text
        assert "987654321" not in f"{text}{info}"
        action = game.legal_actions()[turn % len(names)]
        text, reward, *ends, info = env.step(f"I think <move>{game.action_name(action)}</move>")
        assert (reward, ends) == (game.step(action).reward, [False, False])
        assert (info["action"], info["score"], info["turns"]) == (action, game.score, turn)
        assert game.rules_text().rstrip() not in text
    assert env.game == game


@pytest.mark.parametrize("spec", GAMES)
def test_an_observation_does_not_depend_on_the_generator(spec):
    env = started(spec, legal_moves=True, repeat_rules=True)
    other, game = copy.copy(env), env.game
    game.reseed(8, 3)
    other._env.__setstate__((game.save(), 0))
    assert env.step("pass") == other.step("pass")
    assert env.step("pass")[0].startswith(game.rules_text().rstrip())


def test_resets_deal_as_the_other_environment_does():
    # Many of these deals are over from the start.
    text, arrays = TextEnv("samegame", rows=1, cols=2), Env("samegame", rows=1, cols=2)
    for seed in 3, None, None, None, 4, None:
        text.reset(seed=seed)
        arrays.reset(seed=seed)
        assert text.game == arrays.game
    assert text.game.episode > 1
    assert started("2048", None).game.seed != started("2048", None).game.seed


def test_a_reset_takes_a_board_for_one_episode():
    env = TextEnv("2048", rows=2, cols=2, goal=16)
    env.reset(seed=7, options={"board": [[3, 3], [0, 0]]})
    for options, cause in [
        ({"board": [[4, 0], [0, 0]]}, "already meets the goal"),
        ({"board": np.ones((3, 3), int)}, "rows"),
        ({"boards": 1}, "no option 'boards'"),
    ]:
        with pytest.raises(ValueError, match=cause):
            env.reset(options=options)
    assert env.step("left")[1:3] == (16, True)
    env.reset()
    assert env.game == gridrules.make("2048", rows=2, cols=2, seed=7, episode=1)


@pytest.mark.parametrize("reward", ["points", "goal", "grade"])
@pytest.mark.parametrize(
    "answer", ["", "left", "right or down", "ü\ud83d", "x" * 5_000_000 + " [right]"], ids=len
)
def test_an_answer_that_cannot_be_played_only_costs_a_turn(answer, reward):
    env = started("2048", board=[[1, 0], [0, 0]], max_turns=2, reward=reward, bot=LIGHT)
    before = env.game
    text, earned, *ends, info = env.step(answer)
    assert (earned, ends, info["legal"], info["quality"]) == (0, [False, False], False, 0)
    assert info["reason"].rstrip(".") in text
    assert text.endswith("Turns left: 1")
    assert len(text) < 1000
    assert text in env.observation_space
    assert env.step(answer)[2:4] == (False, True)
    assert env.game == before
    with pytest.raises(ResetNeeded):
        env.step("right")


def test_a_wasted_turn_never_earns_more_than_a_move():
    # The only move scores 0 and leaves four tiles of a colour, which costs (4 - 2) ** 2.
    env = started("samegame", preset="standard", board=[[1, 2, 1, 3, 1, 4, 1, 5, 5]])
    assert env.step("pass")[1] == -4
    assert env.step("row 1, column 9")[1:3] == (-4, True)


@pytest.mark.parametrize(
    ("spec", "board", "goal", "answer", "is_reached"),
    [
        ("2048", [[6, 6], [0, 0]], 128, "left", True),
        ("2048", [[6, 6], [0, 0]], 256, "left", False),
        ("2048", [[10, 10], [0, 0]], None, "left", True),
        ("samegame", [[1, 1, 1, 1, 2, 2]], 8, "row 1, column 1", True),
        ("samegame", [[1, 1, 1, 1, 2, 2]], 9, "row 1, column 1", False),
        ("samegame", [[1, 1]], None, "row 1, column 1", True),
        ("crossclear", [[1, 0, 1, 2, 0, 2]], 2, "row 1, column 2", True),
        ("tetris(queue=I)", [[1, 1, 1, 0, 0, 0, 0, 1, 1, 1]], 1, "drop", True),
        ("tetris(queue=I)", [[1, 1, 1, 0, 0, 0, 0, 1, 1, 1]], 2, "drop", False),
    ],
)
def test_a_goal_ends_the_episode_and_is_rewarded(spec, board, goal, answer, is_reached):
    env = started(spec, board=board, goal=goal, reward="goal", max_turns=1)
    _, reward, terminated, truncated, info = env.step(answer)
    assert info["legal"]
    assert reward == terminated == info["is_success"] == (not truncated) == is_reached


@pytest.mark.parametrize("bot", [None, LIGHT])
def test_a_grade_is_the_bots(bot):
    env, judge = started("2048", reward="grade", bot=bot), gridrules.bots.make(bot or "hint")
    for _ in range(6):
        game = env.game
        action = game.legal_actions()[-1]
        grade = judge.grade(game, action)
        _, reward, _, _, info = env.step(game.action_name(action))
        assert reward == info["quality"] == grade.quality
        assert (info["rank"], info["regret"]) == (grade.rank, grade.regret)


@pytest.mark.parametrize(
    ("spec", "keywords", "cause"),
    [
        ("2048", {"goal": 100}, "tile from 8 up"),
        ("samegame", {"goal": 0}, "goal must be at least 1"),
        ("tetris", {"reward": "goal"}, "needs a goal"),
        ("2048", {"reward": "rows"}, "points, goal or grade"),
        ("2048", {"max_turns": 0}, "max_turns"),
        ("2048", {"bot": "beam"}, "beam plays only"),
        ("2048", {"render_mode": "human"}, "render_mode"),
        ("2048", {"gaol": 8}, "gaol"),
        ("2048(seed=7)", {}, "reset"),
        ("samegame(rows=1,cols=1)", {}, "over from the start"),
    ],
)
def test_a_bad_setting_is_refused(spec, keywords, cause):
    with pytest.raises(ValueError, match=cause):
        TextEnv(spec, **keywords)


def test_a_step_needs_a_reset_and_a_string():
    with pytest.raises(ResetNeeded):
        TextEnv("2048").step("left")
    with pytest.raises(TypeError, match="must be a str"):
        started("2048").step(0)


def test_it_draws_the_game():
    env = started("2048", render_mode="rgb_array")
    assert np.array_equal(env.render(), gridrules.make("2048", seed=7).draw())


def in_play():
    """What the fixture holds."""
    board = [[1, 1, 0], [0, 2, 0], [0, 0, 0]]
    keywords = {"goal": 64, "max_turns": 5, "reward": "grade", "bot": LIGHT, "legal_moves": True}
    env = started("2048", board=board, **keywords)
    env.step("left")
    env.step("pass")
    return env


@pytest.mark.parametrize(
    "duplicate",
    [
        copy.copy,
        lambda env: pickle.loads(pickle.dumps(env)),
        pytest.param(
            lambda _: pickle.loads(FIXTURE.read_bytes()),
            marks=pytest.mark.skipif(np.__version__ < "2", reason="NumPy 2 wrote this pickle"),
        ),
    ],
)
def test_a_copy_goes_on_alone(duplicate):
    env = in_play()
    other = duplicate(env)
    for answer in "down", "right", "up":
        assert env.step(answer) == other.step(answer)
    assert env.reset() == other.reset()
    assert env.game == other.game


def test_gymnasium_vectorises_it():
    envs = gymnasium.vector.SyncVectorEnv([lambda: TextEnv("2048")] * 2)
    envs.reset(seed=[7, 7])
    texts, *_, infos = envs.step(("left", "pass"))
    assert texts == tuple(started("2048").step(answer)[0] for answer in ("left", "pass"))
    assert infos["legal"].tolist() == [True, False]
    with pytest.raises(ValueError, match="shared_memory"):
        gymnasium.vector.AsyncVectorEnv([lambda: TextEnv("2048")])


def test_a_bot_that_cannot_grade_is_refused_at_once():
    with pytest.raises(ValueError, match="random cannot grade"):
        TextEnv("2048", reward="grade", bot="random")
