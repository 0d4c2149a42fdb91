"""Fast, exact, deterministic rules for 2048, SameGame, Tetris and Cross Clear.

A seed gives the same game on every platform and in every release.

>>> game = gridrules.make("2048", seed=7)
>>> game.step(game.legal_actions()[0]).legal
True
>>> gridrules.load(game.save()) == game
True
"""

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
    Tetris,
    Versus,
    __version__,
    kernel_name,
    load,
    make,
    read_board,
    read_boards,
)
from gridrules._records import (
    Afterstates,
    BatchAfterstates,
    Children,
    Group,
    LastStep,
    Lock,
    Positions,
    Step,
    Tile,
    Transitions,
)
from gridrules._registration import register_environments as _register_environments

__all__ = [
    "FEATURE_NAMES",
    "Afterstate",
    "Afterstates",
    "BatchAfterstates",
    "Children",
    "CrossClear",
    "Game",
    "Game2048",
    "Group",
    "LastStep",
    "Lock",
    "Model",
    "Outcome",
    "Placement",
    "Position",
    "Positions",
    "Replay",
    "SameGame",
    "Step",
    "Tetris",
    "Tile",
    "Transitions",
    "Versus",
    "__version__",
    "bots",
    "kernel_name",
    "load",
    "make",
    "read_board",
    "read_boards",
]

_register_environments()
