"""`VersusVectorEnv`, held to the single match."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env

import gridrules
from gridrules import Versus, bots
from gridrules.vector import VersusVectorEnv

RULES = pytest.mark.parametrize("rules", ["guideline", "league"])
SPINS = ["none", "mini", "full"]
ID = "gridrules/TetrisVersus-v0"


def greedy(envs):
    """Actions that last long enough to send garbage, and differ between the players."""
    children = envs.children()
    weights = np.array([[-1, 1, -1, -1, -4, -1, 0, 0], [-1, 0, -1, -2, -3, 0, -1, 0]])
    values = np.full((envs.num_envs, 2, 1920), -np.inf)
    own = (children.features * weights[children.players]).sum(1) + 9 * children.attacks
    values[children.parents, children.players, children.actions] = own
    return values.argmax(2)


def state_of(versus, player, sent, rules):
    game = versus.games[player]
    piece, held = (7 if own is None else own for own in (game.piece, game.held_piece))
    waiting = sum(rows for rows, _ in versus.waiting[player])
    state = [piece, *game.piece_queue, held, game.combo, game.back_to_back, waiting]
    return [*state, versus.turns, sent[player], game.chain] if rules == "league" else state


@RULES
def test_a_slot_plays_what_a_versus_does(rules):
    envs = VersusVectorEnv(6, rules=rules, max_turns=120)
    envs.reset(seed=7)
    matches = [Versus(rules=rules, max_turns=120, seed=7, episode=i << 32) for i in range(6)]
    sent, ends, has_garbage = np.zeros((6, 2), int), set(), False
    for turn in range(150):
        actions = greedy(envs)
        if turn > 50:
            actions[:3, 1] = envs.random_actions()[:3, 1]
        observations, rewards, terminated, truncated, info = envs.step(actions)
        assert observations in envs.observation_space
        for slot, versus in enumerate(matches):
            if versus.is_over:
                episode, sent[slot] = versus.games[0].episode + 1, 0
                versus = matches[slot] = Versus(rules=rules, max_turns=120, seed=7, episode=episode)
            else:
                sent[slot] += versus.step(*actions[slot])
            first, second = versus.losers
            assert rewards[slot].tolist() == [second - first, first - second]
            assert terminated[slot] == (first or second)
            assert truncated[slot] == (versus.is_over and not terminated[slot])
            ends.add((terminated[slot], truncated[slot]))
            for own in range(2):
                order = own, 1 - own
                boards = [versus.games[player].board for player in order]
                states = [state_of(versus, player, sent[slot], rules) for player in order]
                assert np.array_equal(observations["boards"][slot, own], boards)
                assert observations["states"][slot, own].tolist() == states
            masks = True if terminated[slot] else np.array(versus._action_masks())
            assert (info["action_mask"][slot] == masks).all()
        has_garbage |= (observations["boards"] == gridrules.Tetris.GARBAGE).any()
        assert np.array_equal(envs.sent, sent)
        if turn % 50 == 49:
            assert [envs.versus(slot) for slot in range(6)] == matches
    assert has_garbage
    assert len(ends) == 3


@RULES
def test_children_are_what_each_placement_does(rules):
    envs = VersusVectorEnv(2, rules=rules)
    envs.reset(seed=3)
    seen = set()
    for _ in range(40):
        envs.step(greedy(envs))
        children = envs.children(boards=True)
        listed = children.parents, children.players, children.actions
        assert np.array_equal(envs.action_masks().nonzero(), listed)
        games = envs.versus(1).games
        placements = games[1].placements(hold=True)
        for index in np.flatnonzero((children.parents == 1) & (children.players == 1)):
            game = copy.copy(games[1])
            alike = [own for own in placements if own.action == children.actions[index]]
            placement = max(alike, key=lambda own: SPINS.index(own.spin))
            game.place(placement)
            assert children.rewards[index] == game.score - games[1].score
            assert np.array_equal(children.features[index], placement.features)
            assert np.array_equal(children.boards[index], game.board)
            lock = game.last_lock
            spin = SPINS[children.spins[index]]
            own = children.rows_cleared[index], spin, children.attacks[index]
            assert own == (lock.rows, lock.spin, lock.attack)
            seen.add((spin != "none", lock.attack > 0))
    assert {(True, False), (False, True)} <= seen
    assert envs.children().boards is None


def test_an_illegal_action_loses():
    envs = VersusVectorEnv(4)
    envs.reset(seed=1)
    actions = envs.random_actions()
    actions[1, 0] = actions[2, 1] = actions[3] = 0
    _, rewards, terminated, truncated, _ = envs.step(actions)
    assert rewards.tolist() == [[0, 0], [-1, 1], [1, -1], [0, 0]]
    assert (terminated.tolist(), truncated.any()) == ([False, True, True, True], False)
    assert [envs.versus(slot).winner for slot in range(4)] == [None, 1, 0, None]
    assert set(envs.children().parents) == {0}


@pytest.mark.parametrize(
    ("actions", "error", "words"),
    [
        ([[0, 0], [0, 1920]], ValueError, "slot 1, player 1: action 1920 is out of range"),
        ([[0, -1], [0, 0]], ValueError, "slot 0, player 1: action -1"),
        ([0, 0], ValueError, r"shape \(2, 2\), not \(2,\)"),
        (np.zeros((2, 2)), TypeError, "integers"),
    ],
)
def test_bad_actions_change_nothing(actions, error, words):
    envs = VersusVectorEnv(2)
    with pytest.raises(ResetNeeded):
        envs.step([[0, 0], [0, 0]])
    envs.reset(seed=1)
    with pytest.raises(error, match=words):
        envs.step(actions)
    assert envs.versus(0) == Versus(seed=1)


@pytest.mark.parametrize(
    ("keywords", "error", "words"),
    [
        ({"seed": 1}, ValueError, "call reset"),
        ({"step_ms": 1}, TypeError, "step_ms"),
        ({"opponent": "expectimax"}, ValueError, "plays only"),
        ({"opponent": "nobody"}, ValueError, "there is no bot"),
        ({"opponent": 3}, TypeError, "opponent must be"),
        ({"num_envs": 0}, ValueError, "1 to 1048576 slots"),
        ({"num_threads": 0}, ValueError, "threads"),
        ({"board": np.tri(40, 10, dtype=int) * (np.arange(10) < 9)}, ValueError, "1000 deals"),
    ],
)
def test_bad_keywords(keywords, error, words):
    with pytest.raises(error, match=words):
        VersusVectorEnv(**keywords)


@pytest.mark.parametrize("opponent", [None, "random"])
def test_the_autoreset_modes_agree(opponent):
    same, manual = (
        VersusVectorEnv(5, opponent=opponent, autoreset_mode=mode, episode_stats=True)
        for mode in ("SameStep", "Disabled")
    )
    same.reset(seed=2), manual.reset(seed=2)
    for _ in range(40):
        actions = same.random_actions()
        observations, rewards, terminated, _, info = same.step(actions)
        last, expected, *_ = manual.step(actions)
        assert np.array_equal(rewards, expected)
        if terminated.any():
            assert np.array_equal(info["episode"]["r"], rewards)
            assert np.array_equal(info["episode"]["l"], manual.turns * terminated)
            for slot in np.flatnonzero(terminated):
                assert np.array_equal(info["final_obs"][slot]["boards"], last["boards"][slot])
            with pytest.raises(ResetNeeded):
                manual.step(actions)
            last, _ = manual.reset(options={"reset_mask": terminated})
        assert np.array_equal(observations["states"], last["states"])
    assert (same.episodes % 2**32 > 0).all()


def play(envs, turns):
    return [pickle.dumps(envs.step(envs.random_actions())[:4]) for _ in range(turns)]


@pytest.mark.parametrize("opponent", [None, "random", "attacker(width=2)"])
def test_threads_copies_and_pickles_change_nothing(opponent):
    size = 300 if opponent is None else 9
    one, three = (
        VersusVectorEnv(size, rules="league", opponent=opponent, num_threads=threads)
        for threads in (1, 3)
    )
    one.reset(seed=5), three.reset(seed=5)
    assert play(one, 15) == play(three, 15)
    others = three, copy.copy(one), pickle.loads(pickle.dumps(one))
    expected = play(one, 15)
    assert all(play(envs, 15) == expected for envs in others)


def test_the_opponent_plays_as_its_bot_does():
    envs, bot = gymnasium.make_vec(ID, 2, rules="league"), bots.make("stacker")
    observations, info = envs.reset(seed=[4, 5])
    assert (observations["states"].shape, info["action_mask"].shape) == ((2, 2, 13), (2, 1920))
    versus = Versus(rules="league", seed=5)
    while not versus.is_over:
        actions = envs.random_actions()
        versus.step(actions[1], bot.placement(versus.games[1]).action)
        rewards = envs.step(actions)[1]
    assert (envs.versus(1), rewards[1]) == (versus, -1)
    assert not envs.children().players.any()


def test_a_random_opponent_differs_by_slot_and_by_its_seed():
    def replies(opponent):
        envs = VersusVectorEnv(8, opponent=opponent, queue="TT")
        envs.reset(seed=1)
        return [board.tobytes() for board in envs.step(envs.random_actions())[0]["boards"][:, 1]]

    assert len(set(replies("random"))) > 4
    assert replies(bots.make("random", seed=1)) != replies("random")


def test_the_single_environment():
    check_env(gymnasium.make(ID, render_mode="rgb_array").unwrapped)
    env = gymnasium.make(ID, max_episode_steps=2, episode_stats=True)
    _, info = env.reset(seed=7)
    for _ in range(2):
        *_, truncated, info = env.step(env.action_space.sample(info["action_mask"]))
    assert (truncated, info["episode"]["l"], env.unwrapped.versus.turns) == (True, 2, 2)
    with pytest.raises(ValueError, match="needs an opponent"):
        gymnasium.make(ID, opponent=None)


def test_styles_spaces_and_pictures():
    envs = VersusVectorEnv(3, mask_in_observation=True, mask_dtype="int8", render_mode="rgb_array")
    observations, info = envs.reset(seed=1)
    assert observations in envs.observation_space
    actions = envs.action_space.sample(info["action_mask"])
    assert not envs.step(actions)[2].any()
    assert np.array_equal(envs.render()[2], envs.versus(2).draw())


def test_a_match_can_be_put_in_a_slot():
    envs, versus = VersusVectorEnv(2), Versus(seed=9, episode=4)
    envs.reset(seed=1)
    versus.step(*(mask.argmax() for mask in versus._action_masks()))
    envs.set_versus(1, versus)
    assert envs.versus(1) == versus
    with pytest.raises(ValueError, match="cannot take"):
        envs.set_versus(1, Versus(rules="league"))
    envs.reset()
    assert envs.versus(1) == Versus(seed=9, episode=5)


def test_a_placement_that_no_action_plays_is_named_by_its_turn():
    # A T in this slot is a mini spin if it turns last, and no spin if it drops.
    board = [[0] * 10, [0] + [9] * 9]
    versus, envs = gridrules.Versus(queue="T", board=board), VersusVectorEnv(queue="T", board=board)
    places = versus.games[0].placements()
    spun = [place.cells for place in places if place.spin != places[0].spin]
    plain = next(place for place in places if place.cells in spun and place.spin == places[0].spin)
    versus.step(plain, plain)
    envs.reset()
    with pytest.raises(ValueError, match="turn 0 has a placement without the best spin"):
        envs.set_versus(0, versus)
