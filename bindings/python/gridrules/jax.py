"""The rules as pure JAX functions, for ``jit``, ``vmap`` and ``lax.scan``.

Each is written for one game, and under ``vmap`` serves all of them in the same native calls.
Those run on the CPU, so another device copies their arguments and results.

>>> import jax
>>> state = init("2048", jax.random.key(7))
>>> state = jax.jit(step)(state, state.action_mask.argmax(), jax.random.key(8))
>>> state.board.shape, afterstates(state).board.shape
((4, 4), (4, 4, 4))
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any

import numpy as np

from gridrules._host_calls import answer
from gridrules._native import Model, _xla_handler

try:
    import jax
    import jax.numpy as jnp
    from jax import Array
    from jax.typing import ArrayLike
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "gridrules.jax needs Python 3.11 and the extra 'jax': "
        f'pip install "gridrules[jax]" ({error})',
        name=error.name,
    ) from error

__all__ = ["Afterstate", "State", "afterstates", "apply", "chances", "from_board", "init", "step"]

_TARGET = "gridrules_model"
jax.ffi.register_ffi_target(_TARGET, _xla_handler(), platform="cpu")


@dataclass(frozen=True)
class State:
    """A position, with what the step to it gave."""

    board: Array
    """uint8, (rows, cols)."""
    state: Array
    """The rest of the position, as ``Model.state_names`` has it: uint32, and empty if none."""
    reward: Array
    """The step's points, float32."""
    terminated: Array
    """Whether the game is over."""
    action_mask: Array
    """Whether each action is legal. None is in a game that is over."""
    spec: str = field(metadata={"static": True})
    """The game and its options. It is static."""


@dataclass(frozen=True)
class Afterstate:
    """What an action leads to before its chance. One that is not legal leaves the position."""

    board: Array
    """uint8, (rows, cols)."""
    state: Array
    """See ``State.state``."""
    reward: Array
    """The action's points, float32."""
    legal: Array
    """Whether the action is legal."""
    spec: str = field(metadata={"static": True})
    """See ``State.spec``."""


jax.tree_util.register_dataclass(State)
jax.tree_util.register_dataclass(Afterstate)


def init(game: str, key: Array, **options: object) -> State:
    """Deal a game from a key. ``game`` and the options are as ``gridrules.make`` takes them."""
    if options.get("board") is not None:
        raise ValueError("init deals a board: give your own to from_board")
    model = Model(game, **options)
    seed = jax.random.bits(key, (2,), jnp.uint32)
    return _transition(model.spec, "deal", seed)


def from_board(
    game: str, board: ArrayLike, state: ArrayLike | None = None, **options: object
) -> State:
    """Start from a board of your own, which in Tetris and Cross Clear needs its state."""
    model = Model(game, **options)
    board = _integers("board", board, (model.rows, model.cols))
    if state is None and model.state_names:
        raise ValueError(f"a position of {model.spec} is more than its board: give its state too")
    if state is None:
        state = jnp.zeros(0, jnp.uint32)
    state = _integers("state", state, (len(model.state_names),))
    cells, words = board.astype(jnp.uint8), state.astype(jnp.uint32)
    fits = ((state >= 0) & (words.astype(state.dtype) == state)).all()
    if not isinstance(fits, jax.core.Tracer) and not fits:
        raise ValueError(f"state holds a number outside 0 to {2**32 - 1}")
    # No game has the cell 255, so even compiled code refuses what would wrap round.
    return _position(model.spec, jnp.where(fits & (cells == board), cells, jnp.uint8(255)), words)


def step(state: State, action: ArrayLike, key: Array) -> State:
    """Play an action, with the key for its chance. One out of range or not legal does nothing."""
    _check_one(state)
    # A narrower type could not hold the number of actions.
    action = _integers("action", action, ()) + jnp.int32(0)
    in_range = (action >= 0) & (action < _model(state.spec).num_actions)
    word = jax.random.bits(key, (), jnp.uint32)
    action = jnp.where(in_range, action, 0).astype(jnp.int32)
    played = _transition(state.spec, "step", state.board, state.state, action, word)
    unchanged = replace(state, reward=jnp.zeros_like(state.reward))
    chosen: State = jax.tree.map(partial(jnp.where, in_range), played, unchanged)
    return chosen


def afterstates(state: State) -> Afterstate:
    """The afterstate of every action, along a new first axis."""
    _check_one(state)
    actions = (_model(state.spec).num_actions,)
    results = [*_move_types(state.spec, actions), (actions, jnp.bool_)]
    boards, states, rewards, legal = _call(
        state.spec, "afterstates", results, state.board, state.state
    )
    boards = jnp.where(legal[:, None, None], boards, state.board)
    states = jnp.where(legal[:, None], states, state.state)
    return Afterstate(boards, states, rewards, legal, state.spec)


def chances(afterstate: Afterstate) -> Array:
    """The probability of each outcome, numbered as ``Model.chances`` does: float32."""
    _check_one(afterstate)
    outcomes = _model(afterstate.spec).num_outcomes
    results = [((outcomes,), jnp.float32)]
    (drawn,) = _call(afterstate.spec, "chances", results, *_awaiting(afterstate))
    return jnp.where(afterstate.legal, drawn, jnp.arange(outcomes) == 0)


def apply(afterstate: Afterstate, outcome: ArrayLike) -> State:
    """The position after an outcome. The first possible one stands in for one that is not.

    Its reward is 0, since the afterstate has the action's.
    """
    spec, possible = afterstate.spec, chances(afterstate) > 0
    chosen = possible & (jnp.arange(len(possible)) == _integers("outcome", outcome, ()))
    outcome = jnp.where(chosen.any(), chosen, possible).argmax().astype(jnp.int32)
    applied = _transition(spec, "apply", *_awaiting(afterstate), outcome)
    board = jnp.where(afterstate.legal, applied.board, afterstate.board)
    return _position(spec, board, applied.state)


@cache
def _model(spec: str) -> Model:
    return Model(spec)


def _integers(name: str, value: ArrayLike, shape: tuple[int, ...]) -> Array:
    array = jnp.asarray(value)
    if not jnp.issubdtype(array.dtype, jnp.integer):
        raise TypeError(f"{name} must be integers, not {array.dtype}")
    if isinstance(value, np.ndarray | np.generic) and (value.astype(array.dtype) != value).any():
        raise ValueError(f"{name} holds a number that does not fit JAX's {array.dtype}")
    if array.shape != shape:
        raise ValueError(f"{name} must have the shape {shape}, not {array.shape}: use vmap")
    return array


def _check_one(position: State | Afterstate) -> None:
    model = _model(position.spec)
    _integers("board", position.board, (model.rows, model.cols))


def _awaiting(afterstate: Afterstate) -> tuple[Array, Array]:
    """What the model takes as an afterstate even if the action was not legal."""
    # In a game without states, an empty board always is one.
    is_kept = afterstate.legal | (afterstate.state.size > 0)
    return jnp.where(is_kept, afterstate.board, 0), afterstate.state


def _position(spec: str, board: Array, state: Array) -> State:
    results = [((_model(spec).num_actions,), jnp.bool_)]
    (mask,) = _call(spec, "action_masks", results, board, state)
    fields = (board, state, jnp.zeros((), jnp.float32), ~mask.any())
    board, state, reward, over = (_varying_like(each, mask) for each in fields)
    return State(board, state, reward, over, mask, spec)


_Type = tuple[tuple[int, ...], Any]


def _move_types(spec: str, axes: tuple[int, ...]) -> list[_Type]:
    model = _model(spec)
    return [
        ((*axes, model.rows, model.cols), jnp.uint8),
        ((*axes, len(model.state_names)), jnp.uint32),
        (axes, jnp.float32),
    ]


def _transition(spec: str, call: str, *arguments: Array) -> State:
    flags: list[_Type] = [((), jnp.bool_), ((_model(spec).num_actions,), jnp.bool_)]
    board, state, reward, over, mask = _call(spec, call, _move_types(spec, ()) + flags, *arguments)
    return State(board, state, reward, over, mask, spec)


def _call(spec: str, call: str, results: Sequence[_Type], *arguments: Array) -> Any:
    types = tuple(jax.ShapeDtypeStruct(shape, dtype) for shape, dtype in results)
    answers = _on_any_device(spec, call, types, *arguments)
    return [_varying_like(result, *arguments) for result in answers]


_Types = tuple[jax.ShapeDtypeStruct, ...]


# Outside compiled code the default device would choose, and not that of the arguments.
@partial(jax.jit, static_argnums=(0, 1, 2), inline=True)
def _on_any_device(spec: str, call: str, types: _Types, *arguments: Array) -> Any:
    return jax.lax.platform_dependent(
        *arguments,
        cpu=partial(_natively, spec, call, types),
        default=partial(_by_callback, spec, call, types),
    )


def _natively(spec: str, call: str, types: _Types, *arguments: Array) -> list[Array]:
    native = jax.ffi.ffi_call(_TARGET, types, vmap_method="broadcast_all")
    return list(native(*arguments, spec=spec, call=call))


def _by_callback(spec: str, call: str, types: _Types, *arguments: Array) -> list[Array]:
    """Only arrays with entries cross to the host and back."""
    rank = arguments[0].ndim

    def on_host(*given: Any) -> list[Any]:
        axes = given[0].shape[:-rank]
        return [
            result.astype(kind.dtype, copy=False).reshape((*axes, *kind.shape))
            for result, kind in zip(answer(_model(spec), call, list(given)), types, strict=True)
            if result is not None
        ]

    wanted = [kind for kind in types if kind.size]
    given = [argument if argument.size else None for argument in arguments]
    answers = iter(jax.pure_callback(on_host, wanted, *given, vmap_method="broadcast_all"))
    return [next(answers) if kind.size else jnp.zeros(kind.shape, kind.dtype) for kind in types]


def _varying_like(array: Array, *sources: Array) -> Array:
    """``shard_map`` takes a constant or a native call's result to be the same on every device."""
    axes = {axis for source in sources for axis in jax.typeof(source).manual_axis_type.varying}
    missing = tuple(axes - jax.typeof(array).manual_axis_type.varying)
    return jax.lax.pcast(array, missing, to="varying") if missing else array
