"""`gridrules.bots` converts its arguments, and shares the interpreter with threads and signals."""

import copy
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import gridrules
from gridrules import bots

DELLACHERIE = [-1, 1, -1, -1, -4, -1, 0, 0]
SMALL = "linear(rows=6,population=12,elite=3,trials=2)"


def endless_game():
    return gridrules.make("tetris", preset="research", rows=32, cols=16)


def moves_of(bot, spec="tetris(preset=research)"):
    return bot.play(gridrules.make(spec), max_moves=60)


@pytest.mark.parametrize(
    ("bot", "spec"),
    [
        ("expectimax(depth=2)", "2048"),
        ("bcts", "tetris(preset=research)"),
        ("stacker", "tetris(preset=guideline)"),
        ("beam(nodes=2000)", "samegame"),
        ("hint", "tetris"),
        ("random", "crossclear"),
    ],
)
def test_play_is_act_and_step_in_turn(bot, spec):
    played, stepped, actor = gridrules.make(spec), gridrules.make(spec), bots.make(bot)
    actions = bots.make(bot).play(played, max_moves=8)
    assert len(actions) == 8 or played.is_over
    for action in actions:
        assert actor.act(stepped) == action
        assert stepped.step(action).legal
    assert stepped == played


def test_keywords_replace_the_spec_but_the_default_seed_does_not():
    assert bots.make("random").spec == "random(seed=0)"
    assert bots.make(" Random(Seed = 5)").spec == "random(seed=5)"
    assert bots.make("random(seed=5)", seed=0).spec == "random(seed=0)"
    assert bots.make("random").with_seed(2**64 - 1).spec == f"random(seed={2**64 - 1})"
    wanted = bots.make("expectimax(depth=3,cutoff=0.25)").spec
    for depth, cutoff in [(3, 0.25), ("3", "0.25"), (np.int8(3), np.float32(0.25))]:
        assert bots.make("expectimax(depth=1)", depth=depth, cutoff=cutoff).spec == wanted


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
def test_a_copy_goes_on_alike_and_a_new_seed_starts_afresh(duplicate):
    bot = bots.make("random", seed=3)
    first = moves_of(bot)
    twin = duplicate(bot)
    assert moves_of(twin) == moves_of(bot) != first
    assert moves_of(bot.with_seed(3)) == first


@pytest.mark.parametrize("kind", [list, tuple, np.array])
def test_eight_numbers_are_weights(kind):
    linear = bots.make("linear", weights=kind(DELLACHERIE))
    assert moves_of(linear) == moves_of(bots.make("dellacherie"))


def test_training_resumes_and_its_weights_play(tmp_path):
    path = tmp_path / "Upper Case (1).Weights"
    whole, half = bots.Trainer(SMALL), bots.Trainer(SMALL)
    whole.train(4, threads=2)
    half.train(2)
    half.save(path)
    resumed = bots.Trainer.load(path)
    resumed.train(2)
    assert (resumed.steps, resumed.spec, resumed.curve) == (4, whole.spec, whole.curve)
    assert [point.games for point in whole.curve] == [12 * 2] * 4
    assert resumed.weights == whole.weights != half.weights == bots.Weights.load(path)
    wanted = moves_of(bots.make("linear", weights=half.weights.linear))
    for weights in [path, str(path), half.weights]:
        assert moves_of(bots.make("linear", weights=weights)) == wanted


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: bots.make("nobody"), ValueError, ", ".join(bots.NAMES)),
        (lambda: bots.make(7), TypeError, "name must be a str"),
        (lambda: bots.make("random", seed=-1), ValueError, "seed must be"),
        (lambda: bots.make("random", seed=True), TypeError, "seed must be"),
        (lambda: bots.make("expectimax", depth=2.0), ValueError, "whole number"),
        (lambda: bots.make("expectimax", depth=[2]), TypeError, "number or a str"),
        (lambda: bots.make("expectimax", cutoff=float("nan")), ValueError, "cutoff"),
        (lambda: bots.make("linear"), ValueError, "needs weights"),
        (lambda: bots.make("bcts", weights=DELLACHERIE), ValueError, "for linear"),
        (lambda: bots.make("linear", weights=range(10**12)), ValueError, "eight"),
        (lambda: bots.make("linear", weights=[1e300] * 8), ValueError, "a weight must"),
        (lambda: bots.make("linear", weights=b"12345678"), TypeError, "weights must"),
        (lambda: bots.make("linear", weights=["1"] * 8), TypeError, "weights must"),
        (lambda: bots.make("linear", weights="no/such"), FileNotFoundError, "such"),
        (lambda: bots.Weights.load(__file__), ValueError, "cannot read the weights"),
        (lambda: bots.make("hint").act("2048"), TypeError, "gridrules.Game"),
        (lambda: bots.make("bcts").play(gridrules.Game2048()), ValueError, "plays only"),
        (lambda: bots.make("hint").act(gridrules.SameGame(board=[[1]])), ValueError, "over"),
        (lambda: bots.make("hint").play(gridrules.Game2048(), -1), ValueError, "negative"),
        (lambda: bots.make("hint").solve(gridrules.Game2048()), ValueError, "only SameGame"),
        (lambda: bots.make("beam").solve(gridrules.SameGame(board=[[1]])), ValueError, "over"),
        (lambda: bots.Trainer("bcts"), ValueError, "the trainers are coherence, ntuple"),
        (lambda: bots.Trainer(SMALL).train(1, threads=0), ValueError, "1 to 256"),
        (lambda: bots.Trainer(SMALL).train(2**63), ValueError, "at most"),
        (lambda: bots.Trainer(SMALL).save("no/such"), FileNotFoundError, "such"),
    ],
)
def test_bad_input(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.fixture
def _no_preemption():
    """A thread keeps the GIL until it waits."""
    before = sys.getswitchinterval()
    sys.setswitchinterval(60)
    yield
    sys.setswitchinterval(before)


def caught_in_play(pool, bot):
    """A game that the bot has begun in the pool, and cannot hand back without the GIL."""
    while True:
        game = endless_game()
        playing = pool.submit(bot.play, game, 5000)
        while not playing.done():
            if "in use" in repr(bot):
                return game, playing
            time.sleep(0)


@pytest.mark.usefixtures("_no_preemption")
def test_other_threads_read_a_game_in_play_and_get_clear_errors():
    bot = bots.make("bcts")
    with ThreadPoolExecutor() as pool:
        game, playing = caught_in_play(pool, bot)
        assert game == endless_game()
        with pytest.raises(RuntimeError, match="in use by another thread"):
            bot.act(game)
        game.step(0)
        with pytest.raises(RuntimeError, match="another thread changed the game"):
            playing.result()
    assert game.moves == 1
    assert len(bot.play(game, 5)) == 5


@pytest.fixture
def interrupt_soon():
    """Ctrl-C's handler, run once the process has computed for a moment."""
    if not hasattr(signal, "setitimer"):
        pytest.skip("needs interval timers")
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    yield lambda: signal.setitimer(signal.ITIMER_VIRTUAL, 0.1)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    signal.signal(signal.SIGVTALRM, before)


def test_an_interrupted_game_holds_the_moves_so_far(interrupt_soon):
    game, again, bot = endless_game(), endless_game(), bots.make("bcts")
    interrupt_soon()
    with pytest.raises(KeyboardInterrupt):
        bot.play(game)
    bot.play(again, game.moves)
    assert game == again != endless_game()


def test_a_long_search_is_interrupted(interrupt_soon):
    game, bot = gridrules.Game2048(rows=8, cols=8), bots.make("expectimax", depth=12, cutoff=1e-6)
    interrupt_soon()
    with pytest.raises(KeyboardInterrupt):
        bot.act(game)


def test_interrupted_training_keeps_whole_steps(interrupt_soon):
    trainer, again = bots.Trainer(SMALL), bots.Trainer(SMALL)
    interrupt_soon()
    with pytest.raises(KeyboardInterrupt):
        trainer.train(100_000)
    assert 0 < trainer.steps < 100_000
    again.train(trainer.steps)
    assert again.weights == trainer.weights
