"""`gridrules.jax` is the model, under JAX's transformations and in mctx's search."""

import doctest

import jax
import jax.numpy as jnp
import manual
import mctx
import numpy as np
import pytest
from jax.interpreters import mlir

import gridrules
import gridrules.jax as rules

# JAX and mctx warn about matters of their own.
pytestmark = pytest.mark.filterwarnings("default")

jax.config.update("jax_num_cpu_devices", 2)

SPECS = [
    "2048",
    "2048(four_percent=100)",
    "samegame(rows=5,cols=6)",
    "tetris",
    "tetris(preset=research,rows=8,cols=6)",
    "tetris(preset=guideline)",
    "crossclear(rows=5,cols=7,colors=3)",
]
each_spec = pytest.mark.parametrize("spec", SPECS)


@pytest.fixture(params=["native", "callback"])
def either_path(request, monkeypatch):
    """Gives the CPU its own path, or the one that other devices take."""
    if request.param == "callback":
        monkeypatch.setattr(rules, "_natively", rules._by_callback)
    rules._on_any_device.clear_cache()
    yield
    rules._on_any_device.clear_cache()


both_paths = pytest.mark.usefixtures("either_path")


def keys(seed, *shape):
    return jax.random.split(jax.random.key(seed), shape)


def deal(spec, *shape):
    init = jax.vmap(lambda key: rules.init(spec, key))
    states = init(keys(0, *shape).ravel())
    return jax.tree.map(lambda leaf: leaf.reshape(*shape, *leaf.shape[1:]), states)


def states_of(position):
    return position.state if position.state.size else None


def test_the_modules_example():
    assert doctest.testmod(rules) == (0, 4)


@both_paths
@each_spec
def test_a_scan_plays_as_the_model(spec):
    def advance(state, keys):
        actions = jax.random.categorical(keys[0], jnp.where(state.action_mask, 0.0, -1e9))
        state = jax.vmap(rules.step)(state, actions, keys)
        return state, (actions, state)

    start, all_keys, model = deal(spec, 9), keys(1, 40, 9), gridrules.Model(spec)
    _, (actions, played) = jax.jit(lambda state: jax.lax.scan(advance, state, all_keys))(start)
    boards, states = start.board, states_of(start)
    for move, own_keys in enumerate(all_keys):
        words = jax.vmap(lambda key: jax.random.bits(key, (), jnp.uint32))(own_keys)
        expected = model.step(boards, actions[move], words, states=states)
        boards, states = expected.boards, expected.states
        assert np.array_equal(played.board[move], boards)
        assert np.array_equal(played.reward[move], expected.rewards)
        assert np.array_equal(played.terminated[move], expected.terminated)
        assert np.array_equal(played.action_mask[move], expected.action_mask)
    assert not np.array_equal(boards, start.board)


@both_paths
@each_spec
def test_afterstates_chances_and_outcomes_are_the_models(spec):
    start, model = deal(spec, 5), gridrules.Model(spec)
    after = jax.jit(jax.vmap(rules.afterstates))(start)
    expected = model.afterstates(start.board, states=states_of(start))
    legal = expected.legal
    assert np.array_equal(after.legal, legal)
    assert np.array_equal(after.reward, expected.rewards)
    assert np.array_equal(after.board[legal], expected.boards[legal])

    states = None if expected.states is None else expected.states[legal]
    chances = jax.vmap(jax.vmap(rules.chances))(after)
    assert np.allclose(chances[legal], model.chances(expected.boards[legal], states=states))
    outcomes = chances.argmax(axis=-1)
    applied = jax.vmap(jax.vmap(rules.apply))(after, outcomes)
    boards = model.apply(expected.boards[legal], outcomes[legal], states=states).boards
    assert np.array_equal(applied.board[legal], boards)
    assert np.array_equal(applied.board[~legal], start.board[np.nonzero(~legal)[0]])


@both_paths
@pytest.mark.parametrize("spec", ["2048", "tetris"])
def test_a_deal_is_the_models(spec):
    high, low = np.array(jax.random.bits(keys(0, 3)[2], (2,), jnp.uint32)).tolist()
    expected = gridrules.Model(spec).deal([high << 32 | low])
    for dealt in [
        jax.tree.map(lambda leaf: leaf[2], deal(spec, 3)),
        rules.init(spec, keys(0, 3)[2]),
    ]:
        assert np.array_equal(dealt.board, expected.boards[0])
        assert np.array_equal(dealt.action_mask, expected.action_mask[0])


@pytest.mark.parametrize("spec", ["2048", "tetris"])
@pytest.mark.parametrize(("platform", "counts"), [("cpu", [1, 0]), ("cuda", [0, 1])])
def test_a_gpu_gets_a_callback_in_place_of_the_native_call(spec, platform, counts, monkeypatch):
    # JAX looks for the GPU's backend when it lowers a callback, and then does not use it.
    monkeypatch.setattr(mlir.ModuleContext, "get_backend", lambda *_, **__: None)
    traced = jax.jit(jax.vmap(by_step)).trace(deal(spec, 4), keys(0, 4))
    text = traced.lower(lowering_platforms=(platform,)).as_text()
    targets = ["gridrules_model", "xla_ffi_python_gpu_callback"]
    assert [text.count(f"custom_call @{target}") for target in targets] == counts


def test_nested_vmaps_make_one_native_call():
    step = jax.jit(jax.vmap(jax.vmap(rules.step)))
    arguments = deal("2048", 3, 7), jnp.zeros((3, 7), int), keys(1, 3, 7)
    text = step.lower(*arguments).as_text()
    assert text.count("custom_call @gridrules_model") == 1
    alone = rules.step(*jax.tree.map(lambda leaf: leaf[2, 5], arguments))
    assert np.array_equal(step(*arguments).board[2, 5], alone.board)


@pytest.mark.parametrize("action", [1, -1, 4, 2**20])
def test_an_action_that_is_not_legal_does_nothing(action):
    state = rules.from_board("2048", [[1, 1], [0, 0]], rows=2, cols=2)
    stepped = jax.jit(rules.step)(state, action, jax.random.key(0))
    assert stepped.board.tolist() == [[1, 1], [0, 0]]
    assert stepped.reward == 0


@both_paths
@pytest.mark.parametrize("cell", [200, 257, -1])
def test_a_board_that_no_game_holds_is_an_error(cell):
    with pytest.raises((ValueError, jax.errors.JaxRuntimeError), match="board 0"):
        jax.block_until_ready(rules.from_board("2048", [[cell, 1], [0, 0]], rows=2, cols=2))


def test_a_batch_without_vmap_is_an_error():
    with pytest.raises(ValueError, match="use vmap"):
        rules.afterstates(deal("2048", 3))


def test_stochastic_muzero_finds_the_merge_that_needs_a_move_first():
    # Only right puts the two 512s in one column. No move scores at once.
    board = [[9, 0, 0, 0], [1, 2, 3, 9], [2, 3, 4, 5], [3, 4, 5, 6]]
    state = jax.vmap(lambda _: rules.from_board("2048", board))(jnp.arange(4))

    def logits(state):
        return jnp.where(state.action_mask, 0.0, -1e9)

    def decide(_, key, action, state):
        every = jax.vmap(rules.afterstates)(state)
        after = jax.tree.map(lambda leaf: leaf[jnp.arange(4), action], every)
        chances = jnp.log(jax.vmap(rules.chances)(after) + 1e-30)
        output = mctx.DecisionRecurrentFnOutput(
            chance_logits=chances, afterstate_value=after.reward
        )
        return output, after

    def draw(_, key, outcome, after):
        state = jax.vmap(rules.apply)(after, outcome)
        output = mctx.ChanceRecurrentFnOutput(
            action_logits=logits(state),
            value=jnp.zeros(4),
            reward=after.reward,
            discount=1.0 - state.terminated,
        )
        return output, state

    @jax.jit
    def search(state):
        return mctx.stochastic_muzero_policy(
            params=(),
            rng_key=jax.random.key(0),
            root=mctx.RootFnOutput(prior_logits=logits(state), value=jnp.zeros(4), embedding=state),
            decision_recurrent_fn=decide,
            chance_recurrent_fn=draw,
            num_simulations=64,
            invalid_actions=~state.action_mask,
            max_depth=4,
            temperature=0,
        )

    assert state.action_mask[0].sum() > 1
    assert search(state).action.tolist() == [2] * 4


@pytest.mark.parametrize("dtype", [jnp.int8, jnp.uint8, jnp.uint32])
def test_an_action_of_any_integer_type_is_played(dtype):
    start, key = rules.init("samegame(rows=16,cols=16,colors=2)", keys(1, 1)[0]), keys(2, 1)[0]
    played = rules.step(start, start.action_mask.argmax().astype(dtype), key)
    assert (played.board > 0).sum() < 256


def test_a_number_that_would_wrap_round_is_refused():
    with pytest.raises(ValueError, match="action holds a number that does not fit"):
        rules.step(rules.init("2048", keys(1, 1)[0]), np.int64(2**32), keys(2, 1)[0])


@pytest.mark.parametrize("page", manual.pages("py", "search"))
def test_manual_example(page, tmp_path):
    manual.run_python(page, tmp_path, partners=True)


@pytest.mark.parametrize(("x64", "error"), [(True, 2**32), (True, -(2**32)), (False, -(2**31))])
def test_a_state_that_would_wrap_round_is_refused(x64, error):
    spec = "tetris(preset=guideline)"
    start = rules.init(spec, jax.random.key(0))
    state = np.array(start.state, np.int64)

    def make(state):
        return jax.block_until_ready(rules.from_board(spec, start.board, state))

    with jax.enable_x64(x64):
        assert np.array_equal(make(state).state, state)
        state[gridrules.Model(spec).state_names.index("attack")] += error
        with pytest.raises(ValueError, match="state holds a number outside 0 to 4294967295"):
            make(state)
        with pytest.raises((ValueError, jax.errors.JaxRuntimeError), match="board 0"):
            jax.block_until_ready(jax.jit(make)(state))


def by_step(state, key):
    return rules.step(state, jax.random.categorical(key, 1e9 * state.action_mask), key)


def by_afterstate(state, key):
    after = jax.tree.map(lambda leaf: leaf[state.action_mask.argmax()], rules.afterstates(state))
    return rules.apply(after, jax.random.categorical(key, jnp.log(rules.chances(after))))


@both_paths
@pytest.mark.parametrize("spec", ["2048", "tetris(preset=research)"])
@pytest.mark.parametrize("move", [by_step, by_afterstate])
@pytest.mark.parametrize("start", ["given", "init", "from_board"])
def test_shard_map_over_a_scan_plays_as_one_device(spec, move, start):
    def play(state, keys):
        if start == "init":
            state = rules.init(spec, keys[0])
        elif start == "from_board":
            state = rules.from_board(spec, state.board, states_of(state))
        return jax.lax.scan(lambda state, key: (move(state, key), None), state, keys)[0]

    mesh, split = jax.sharding.Mesh(np.array(jax.devices()), "games"), jax.P("games")
    sharded = jax.shard_map(jax.vmap(play), mesh=mesh, in_specs=split, out_specs=split)
    arguments = deal(spec, 4), keys(1, 4, 5)
    assert np.array_equal(jax.jit(sharded)(*arguments).board, jax.vmap(play)(*arguments).board)
