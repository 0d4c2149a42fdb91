"""What earlier releases stored still opens and plays on. See fixtures/README.md."""

import json
import pickle
import struct
from pathlib import Path

import numpy as np
import pytest
from checksums import checksum, play

import gridrules
from gridrules import bots
from gridrules._native import _Batch, _VersusBatch

ROOT = Path(__file__).parents[3]
V1 = ROOT / "fixtures/v1"
TUPLES = [(0, 1, 2, 3, 4, 5), (4, 5, 6, 7, 8, 9), (0, 1, 2, 4, 5, 6), (4, 5, 6, 8, 9, 10)]

needs_numpy_2 = pytest.mark.skipif(
    np.lib.NumpyVersion(np.__version__) < "2.0.0", reason="NumPy 2 wrote these pickles"
)


def each(folder):
    """Run a test on each file of a folder that is named after a worked game."""
    paths = sorted((V1 / folder).glob("*.*.*"))
    assert paths, f"{folder} is empty"
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


def unpickle(path):
    return pickle.loads(path.read_bytes())


class WorkedGame:
    """The worked game that a file is named after, and the inputs that are left to play."""

    def __init__(self, path):
        name, line = path.stem.split(".")
        lines = (ROOT / f"vectors/{name}.jsonl").read_text().splitlines()
        self.record = record = json.loads(lines[int(line) - 1])
        turns = list(zip(record["inputs"], record["scores"], record["checksums"], strict=True))
        self.rest = turns[len(turns) // 2 :]

    def assert_plays_on(self, game):
        for given, score, expected in self.rest:
            play(game, given)
            assert (game.score, checksum(game)) == (score, expected)
        assert game.board.tolist() == self.record["end"]
        assert (game.moves, game.is_over) == (self.record["moves"], self.record["is_over"])

    def assert_steps_on(self, step):
        """`step` plays an action in an environment, and gives each slot's game."""
        for given, score, expected in self.rest:
            if isinstance(given, int):
                games = step(given)
                assert {(game.score, checksum(game)) for game in games} == {(score, expected)}
                if games[0].is_over:
                    break
        assert games[0].moves == self.record["moves"]


def stepper(batch):
    def step(action):
        batch.step([action, action])
        return [batch.game(0), batch.game(1)]

    return step


def load_batch(path):
    return _Batch.restore(path.read_text(), "NextStep", True, False, True, (0, 0, 0))


@each("saves")
def test_save(path):
    WorkedGame(path).assert_plays_on(gridrules.load(path.read_text()))


@each("replays")
def test_replay(path):
    replay, worked = gridrules.Replay.load(path.read_text()), WorkedGame(path)
    assert replay.start.board.tolist() == worked.record["start"]
    worked.assert_plays_on(replay.game)


def test_replay_with_every_kind_of_input():
    replay = gridrules.Replay.load((V1 / "replays/every-input.json").read_text())
    assert replay.start.board.tolist() == [[5, 0, 5, 2, 0, 2]]
    assert replay.inputs == [
        ("step", 1),
        ("step", 0),
        ("advance", 1500),
        ("step", 4),
        ("reseed", 2**64 - 1, 8),
        ("next_level",),
        ("advance", 250),
    ]
    # A win raises the level, grows each side by 2 and deals the next episode. Level 2 has 180 s.
    game = replay.game
    assert (game.seed, game.episode, game.level, game.time_left_ms) == (2**64 - 1, 9, 2, 179_750)
    dealt = gridrules.make("crossclear", seed=2**64 - 1, episode=9, rows=3, cols=8, colors=2)
    assert game.board.tolist() == dealt.board.tolist()


@each("batches")
def test_batch(path):
    WorkedGame(path).assert_steps_on(stepper(load_batch(path)))


def test_batch_with_settings():
    # Cross Clear has 10 s at level 19, and two steps of 3 s have passed. Slot 0 idled in both, and
    # slot 1 took a pair in the second. Three idle steps truncate an episode, and so do four steps.
    batch = load_batch(V1 / "batches/settings.jsonl")
    assert batch.scores.tolist() == [0, 2]
    _, _, terminated, truncated, _ = batch.step([0, 0])
    assert (terminated.tolist(), truncated.tolist()) == ([False, False], [True, False])
    boards, _, terminated, truncated, _ = batch.step([0, 0])
    assert (terminated.tolist(), truncated.tolist()) == ([False, True], [False, True])
    assert boards.tolist() == [[[5, 0, 5, 2, 0, 2]], [[0, 0, 0, 2, 0, 2]]]
    assert (batch.seeds.tolist(), batch.episodes.tolist()) == ([7, 7], [1, 2**32])


def test_linear_weights_play_as_dellacherie_does():
    def actions(bot):
        return bot.play(gridrules.make("tetris", preset="research", seed=7), max_moves=200)

    linear = bots.make("linear", weights=V1 / "weights/linear.json")
    assert actions(linear) == actions(bots.make("dellacherie"))


@pytest.mark.parametrize(
    ("name", "steps"),
    [
        ("linear", 2),
        ("ntuple", 1),
        ("attacker", 1),
        ("contour", 1),
        ("coherence", 1),
        ("ntuple-by-coherence", 2),
    ],
)
def test_a_checkpoint_trains_on(name, steps):
    path, bot = V1 / f"weights/{name}.weights", "ntuple" if "coherence" in name else name
    header, _ = json.JSONDecoder().raw_decode(path.read_bytes().decode("latin-1"))
    trainer = bots.Trainer.load(path)
    assert trainer.curve == [bots.CurvePoint(*point) for point in header["training"]["curve"]]
    if bot == "linear":
        assert trainer.weights.linear == pytest.approx(header["weights"])
    trainer.train(1)
    assert (trainer.weights.bot, trainer.steps) == (bot, steps + 1)


def test_a_checkpoint_of_coherence_goes_on_by_its_own_method():
    resumed = bots.Trainer.load(V1 / "weights/coherence.weights")
    unbroken = bots.Trainer("coherence", decay=0.5, forgetting=0, retry=0, restart=0)
    resumed.train(1)
    unbroken.train(2)
    assert (resumed.spec, resumed.weights) == (unbroken.spec, unbroken.weights)


def test_training_goes_on_from_the_weights_of_the_plain_trainer(tmp_path):
    path = V1 / "weights/ntuple.weights"
    trainer = bots.Trainer.load(path)
    assert trainer.spec == (
        "ntuple(seed=0,decay=0.5,forgetting=0.0001,retry=0.9,restart=0.6,four_percent=10)"
    )
    trainer.save(tmp_path / "again")
    again = bots.Trainer.load(tmp_path / "again")
    assert again.weights == bots.Weights.load(path)
    again.train(1)
    fresh = bots.Trainer("ntuple")
    fresh.train(2)
    assert again.weights not in [bots.Weights.load(path), fresh.weights]


def test_ntuple_weights_mean_what_the_format_says():
    path = V1 / "weights/ntuple.weights"
    _, end = json.JSONDecoder().raw_decode(path.read_bytes().decode("latin-1"))
    table = dict(struct.iter_unpack("<If", path.read_bytes()[end:]))

    def worth(afterstate):
        turned = [np.rot90(afterstate.board, turns) for turns in range(4)]
        return afterstate.reward + sum(
            table.get(int(f"{number}" + "".join(f"{view.flat[c]:x}" for c in cells[::-1]), 16), 0)
            for view in [*turned, *map(np.transpose, turned)]
            for number, cells in enumerate(TUPLES)
        )

    game, bot = gridrules.make("2048", seed=7), bots.make("ntuple", weights=path, depth=1)
    for _ in range(40):
        worths = {slide: worth(game.position.afterstate(slide)) for slide in game.legal_actions()}
        action = bot.act(game)
        assert worths[action] == pytest.approx(max(worths.values()), rel=1e-4)
        game.step(action)


@each("pickles/games")
def test_pickled_game(path):
    WorkedGame(path).assert_plays_on(unpickle(path))


@each("pickles/replays")
def test_pickled_replay(path):
    WorkedGame(path).assert_plays_on(unpickle(path).game)


@needs_numpy_2
@each("pickles/envs")
def test_pickled_environment(path):
    env = unpickle(path)

    def step(action):
        assert env.step(action)[0] in env.observation_space
        return [env.game]

    WorkedGame(path).assert_steps_on(step)
    assert env.reset()[0] in env.observation_space


@needs_numpy_2
@each("pickles/vector-envs")
def test_pickled_vector_environment(path):
    envs = unpickle(path)
    WorkedGame(path).assert_steps_on(stepper(envs))
    assert envs.reset()[0] in envs.observation_space


def test_pickled_records():
    assert unpickle(V1 / "pickles/records.pickle") == [
        gridrules.Step(reward=16, legal=True, is_over=False),
        gridrules.LastStep(
            action=1,
            points=2,
            moved=[(3, 4)],
            merged=[5],
            spawned=[6],
            locked=[7],
            cleared_cells=[8],
            cleared_rows=[9],
        ),
        gridrules.Tile(label="2", fill=(1, 2, 3), ink=(4, 5, 6)),
        gridrules.Lock(rows=2, spin="full", back_to_back=True, perfect=False),
        bots.CurvePoint(games=4, moves=3, points=2, wins=1),
    ]


@needs_numpy_2
def test_pickled_afterstates():
    one, many = unpickle(V1 / "pickles/afterstates.pickle")
    assert [one.actions, one.boards, one.rows_cleared, one.features] == [1, 2, 3, 4]
    assert [many.legal, many.boards, many.rows_cleared, many.features] == [1, 2, 3, 4]
    assert (many.states, many.rewards) == (None, None)


def assert_slot_1_holds_a_game_from_elsewhere(batch):
    # It was given the seed 99 on two tiles of 128, and has merged them.
    assert (batch.seeds.tolist(), batch.scores[1]) == ([7, 99], 256)
    assert batch.game(1).board[0, 0] == 8


def test_batch_with_own_positions():
    batch = load_batch(V1 / "batches/own-positions.jsonl")
    assert_slot_1_holds_a_game_from_elsewhere(batch)
    assert batch.layout[1] == 9
    batch.reset(None, np.ones(2, bool), None)
    assert (batch.seeds.tolist(), batch.episodes.tolist()) == ([7, 7], [1, 2**32 + 1])


@needs_numpy_2
def test_pickled_vector_environment_with_trainers_options():
    envs = unpickle(V1 / "pickles/own-positions.pickle")
    assert_slot_1_holds_a_game_from_elsewhere(envs)
    info = {}
    while not info.get("_episode", [False, False])[1]:
        observations, *_, info = envs.step(envs.random_actions())
    assert info["episode"]["r"][1] == envs.scores[1] >= 256
    assert observations["action_mask"].dtype == np.int8


def test_pickled_means_of_search():
    held = unpickle(V1 / "pickles/search.pickle")
    for spec, position in held["positions"].items():
        assert position == gridrules.make(spec, seed=7).position
    assert held["model"] == gridrules.Model("2048", rows=2, cols=2)
    assert held["afterstate"].apply(held["outcome"]).board.tolist() == [[2, 2], [2, 3]]

    game, fresh = gridrules.make("samegame", seed=7), bots.make("random", seed=3)
    fresh.act(game)
    assert [held["random"].act(game) for _ in range(9)] == [fresh.act(game) for _ in range(9)]
    game = gridrules.make("tetris", preset="research", seed=7)
    for bot in [held["linear"], bots.make("linear", weights=held["weights"])]:
        assert np.array_equal(bot.values(game), bots.make("dellacherie").values(game))


@pytest.mark.parametrize(
    "name",
    ["tetris-modern.3", "tetris-placements.1", "tetris-league.2", "tetris-league-placements.2"],
)
def test_modern_tetris(name):
    worked = WorkedGame(V1 / "modern" / f"{name}.json")
    stored = (V1 / "modern" / f"{name}.json").read_text().splitlines()
    for game in [gridrules.load(stored[0]), gridrules.Replay.load(stored[1]).game]:
        worked.assert_plays_on(game)
        assert game.attack == worked.record["attack"]


def test_a_league_save_has_its_chain_and_its_last_attack():
    # From a chain of 9, an I clears four rows of garbage, and the next breaks the chain with one.
    games = map(gridrules.load, (V1 / "modern/league-chain.json").read_text().splitlines())
    assert [(game.chain, game.last_lock.attack) for game in games] == [(10, 6), (0, 9)]


def test_a_match_and_a_position_with_given_pieces():
    # On five rows with a well, player 0 has held and cleared four, and player 1 has laid an O.
    versus = gridrules.Versus.load((V1 / "modern/match.json").read_text())
    assert [game.attack for game in versus.games] == [4, 0]
    assert (versus.turns, versus.waiting[1][0][0], versus.winner) == (1, 4, 0)
    given = gridrules.make("tetris(preset=guideline,queue=TIOLJSZTTIIOOLLJJSSZZ,kicks=srs+)")
    assert unpickle(V1 / "modern/pickles.pickle") == [versus, given.position]


def test_a_replay_in_which_garbage_rises():
    # The O is shifted left, spawns again over two rows of garbage, and is dropped.
    game = gridrules.Replay.load((V1 / "modern/rise.json").read_text()).game
    assert game.board[36:].tolist() == [[0] * 4 + [7, 7] + [0] * 4] * 2 + [[0] + [9] * 9] * 2


@needs_numpy_2
def test_a_batch_of_matches():
    envs = unpickle(V1 / "matches/vector-env.pickle")
    save = (V1 / "matches/batch.jsonl").read_text()
    alone = _VersusBatch.restore(save, None, "NextStep", True, True, (0, 0, 0), None)
    for slot, saved in enumerate(map(json.loads, save.splitlines()[1:])):
        versus = gridrules.Versus(rules="league", max_turns=50, seed=7, episode=slot << 32)
        for turn in np.reshape(saved["actions"], (-1, 2)):
            versus.step(*turn)
        versus.resign(*saved["resigned"])
        assert envs.versus(slot) == alone.versus(slot) == versus
    _, rewards, _, _, info = envs.step([0, 0])
    assert (rewards.tolist(), info["episode"]["l"].tolist()) == ([-1, 0], [7, 0])
    assert envs.episodes.tolist() == [0, 2**32 + 1]
