"""A thread that reads a game or a batch gets a consistent answer, and never breaks another."""

import copy
import os
import pickle
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import gridrules
import gridrules.env
from gridrules.vector import VectorEnv


def side_by_side(play, read):
    """Call both over and over, until each has had 100 turns."""
    turns, failed = {play: 0, read: 0}, threading.Event()

    def repeat(call):
        try:
            while min(turns.values()) < 100 and not failed.is_set():
                call()
                turns[call] += 1
        except BaseException:
            failed.set()
            raise

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor() as pool:
            list(pool.map(repeat, turns))
    finally:
        sys.setswitchinterval(interval)


class Paused:
    """An integer that lets other code run while it is being read."""

    def __init__(self, number, meanwhile):
        self.number, self.meanwhile = number, meanwhile

    def __index__(self):
        self.meanwhile()
        return self.number


@pytest.mark.parametrize(
    "episodes",
    [
        lambda envs: envs.episodes,
        lambda envs: pickle.loads(pickle.dumps(envs._batch)).episodes,
        lambda envs: [game.episode for game in envs._batch.games()],
    ],
    ids=["property", "pickle", "games"],
)
def test_a_logger_sees_every_slot_at_one_step(episodes):
    # Every slot deals at every step, so all have had the same number of deals.
    envs = VectorEnv("2048", 64, max_episode_steps=1, autoreset_mode="SameStep")
    envs.reset(seed=7)

    def read():
        assert len({int(episode) % 2**32 for episode in episodes(envs)}) == 1
        assert not envs.scores.any()
        assert envs.action_masks().any(axis=1).all()

    side_by_side(lambda: envs.step(envs.random_actions()), read)


def test_two_threads_take_turns_to_step():
    envs, steps = VectorEnv("2048", 64, max_episode_steps=1, autoreset_mode="SameStep"), []
    envs.reset(seed=7)
    actions = np.zeros(64, int)
    side_by_side(
        lambda: steps.append(envs.step(actions)[3].all()),
        lambda: steps.append(envs.step(actions)[3].all()),
    )
    assert all(steps)
    assert (envs.episodes % 2**32 == len(steps)).all()


def test_other_threads_run_during_a_step():
    envs, go, ran = VectorEnv("samegame", 2000), threading.Event(), []
    envs.reset()
    actions, interval = envs.random_actions(), sys.getswitchinterval()
    envs.step(actions)
    # Now a thread gives up the GIL only of its own accord.
    sys.setswitchinterval(1000)
    try:
        threading.Thread(target=lambda: ran.append(go.wait())).start()
        go.set()
        assert any(envs.step(actions) and ran for _ in range(2000))
    finally:
        sys.setswitchinterval(interval)


def test_a_game_is_read_while_it_is_played():
    game = gridrules.make("2048", rows=8, cols=8)

    def read():
        assert len(game.tiles()) == 64
        last = game.last_step
        assert last is None or len(last.spawned) == 1
        assert gridrules.load(game.save()).moves <= game.moves

    side_by_side(lambda: game.step(game.moves % 4), read)


@pytest.mark.parametrize("make", [gridrules.make, gridrules.Replay])
@pytest.mark.parametrize("method", ["step", "advance", "reseed"])
def test_a_game_can_be_read_while_an_argument_is(make, method):
    played, seen = make("tetris"), []
    getattr(played, method)(Paused(3, lambda: seen.append(copy.copy(played))))
    assert seen == [make("tetris")]
    assert played != seen[0]


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs timers")
@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_a_logger_in_a_signal_handler_does_not_break_a_step(mode):
    envs, seen = VectorEnv("2048", 256, max_episode_steps=1, autoreset_mode=mode), []
    envs.reset(seed=7)
    actions = envs.random_actions()
    before = signal.signal(signal.SIGVTALRM, lambda *_: seen.append(envs.scores))
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.001, 0.001)
    try:
        while len(seen) < 30:
            envs.step(actions)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
    assert all(scores.shape == (256,) for scores in seen)


def test_a_call_within_a_call_is_refused_in_our_words():
    envs = VectorEnv("2048")
    envs.reset()
    with pytest.raises(RuntimeError, match="in the middle of another call"):
        envs.step([Paused(0, lambda: envs.scores)])
    assert envs.game(0).moves == 0


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_a_child_forked_in_the_middle_of_a_step_does_not_wait_for_it():
    envs, barrier = VectorEnv("2048"), threading.Barrier(2)
    envs.reset()
    with ThreadPoolExecutor() as pool:
        step = pool.submit(envs.step, [Paused(0, lambda: (barrier.wait(), barrier.wait()))])
        barrier.wait()
        if (child := os.fork()) == 0:
            try:
                envs.game(0)
            finally:
                os._exit("was forked while" not in str(sys.exc_info()[1]))
        barrier.wait()
        step.result()
    assert os.waitpid(child, 0)[1] == 0


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
@pytest.mark.parametrize("make", [gridrules.env.Env, lambda name: VectorEnv(name, 1)])
def test_a_copy_has_its_own_games(duplicate, make):
    original = make("tetris")
    original.reset(seed=7)
    twin = duplicate(original)
    drop = np.full(original.action_space.shape, gridrules.Tetris.DROP)
    first, again = (env.step(drop)[0]["board"] for env in (twin, original))
    assert (first == again).all()
    assert np.count_nonzero(again) == 8


def test_a_step_names_the_action_that_it_read_while_another_thread_rewrites_them():
    envs, actions = VectorEnv("2048", 4096), np.zeros(4096, np.int64)
    envs.reset(seed=1)
    rows = np.zeros((200, 4096), np.int64)
    rows[::2] = 9
    # NumPy lets go of the GIL as it writes each row over the same memory.
    same = np.lib.stride_tricks.as_strided(actions, rows.shape, (0, actions.itemsize))
    refusals = set()

    def step():
        try:
            envs.step(actions)
        except ValueError as error:
            refusals.add(str(error).split(": ")[1])

    side_by_side(step, lambda: np.copyto(same, rows))
    actions[0] = 9
    step()
    assert refusals == {"action 9 is out of range"}


@pytest.mark.parametrize("action", [2**16, 2**16 + 1, -(2**16), -1])
def test_the_copy_of_the_actions_does_not_wrap_them(action):
    envs = VectorEnv("2048", 40)
    envs.reset(seed=1)
    with pytest.raises(ValueError, match=f"slot 39: action {action} "):
        envs.step(np.array([0] * 39 + [action]))
