"""Fast, exact, deterministic rules for 2048, SameGame, Tetris and Cross Clear.

A seed gives the same game on every platform and in every release.

>>> game = gridrules.make("2048", seed=7)
>>> game.step(game.legal_actions()[0]).legal
True
>>> gridrules.load(game.save()) == game
True
"""

import importlib as _importlib
import typing as _typing

from gridrules import _python_m, bots  # noqa: F401
from gridrules._native import (
    FEATURE_NAMES,
    Afterstate,
    CrossClear,
    Game,
    Game2048,
    Model,
    Outcome,
    Placement,
    Position,
    Replay,
    SameGame,
    Session,
    Tetris,
    Versus,
    __version__,
    kernel_name,
    load,
    make,
    open_document,
    options,
    read_board,
    read_boards,
    read_game,
)
from gridrules._records import (
    Afterstates,
    Audit,
    BatchAfterstates,
    Children,
    Group,
    Hint,
    LastStep,
    Lock,
    Option,
    Positions,
    Step,
    Tile,
    Transitions,
    VersusChildren,
)
from gridrules._registration import register_environments as _register_environments

__all__ = [
    "FEATURE_NAMES",
    "Afterstate",
    "Afterstates",
    "Audit",
    "BatchAfterstates",
    "Children",
    "CrossClear",
    "Game",
    "Game2048",
    "Group",
    "Hint",
    "LastStep",
    "Lock",
    "Model",
    "Option",
    "Outcome",
    "Placement",
    "Position",
    "Positions",
    "Replay",
    "SameGame",
    "Session",
    "Step",
    "Tetris",
    "Tile",
    "Transitions",
    "Versus",
    "VersusChildren",
    "__version__",
    "bots",
    "kernel_name",
    "load",
    "make",
    "open_document",
    "options",
    "read_board",
    "read_boards",
    "read_game",
]

if _typing.TYPE_CHECKING:
    from gridrules import env as env
    from gridrules import jax as jax
    from gridrules import openenv as openenv
    from gridrules import pettingzoo as pettingzoo
    from gridrules import sb3 as sb3
    from gridrules import text as text
    from gridrules import vector as vector
    from gridrules import verifiers as verifiers
else:

    def __getattr__(name: str) -> object:
        """Import a submodule on first use, since some are slow to import and need an extra."""
        if name not in (
            "env",
            "jax",
            "openenv",
            "pettingzoo",
            "sb3",
            "text",
            "vector",
            "verifiers",
        ):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return _importlib.import_module(f"{__name__}.{name}")


_register_environments()
