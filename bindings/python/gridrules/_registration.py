"""Tells Gymnasium the id of each game."""

import gymnasium

from gridrules._native import _Batch


def register_environments() -> None:
    """Register ``gridrules/{title}-v0`` for each game that the core lists, a preset and matches."""
    for game, title in [*_Batch.titles(), ("tetris(preset=placements)", "TetrisPlacements")]:
        gymnasium.register(
            f"gridrules/{title}-v0",
            entry_point="gridrules.env:Env",
            vector_entry_point="gridrules.vector:VectorEnv",
            kwargs={"game": game},
        )
    gymnasium.register(
        "gridrules/TetrisVersus-v0",
        entry_point="gridrules.env:VersusEnv",
        vector_entry_point="gridrules.vector:VersusVectorEnv",
        kwargs={"opponent": "stacker"},
    )
