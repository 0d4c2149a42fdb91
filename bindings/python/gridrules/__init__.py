"""Fast, exact, deterministic rules for 2048, SameGame, Tetris and Cross Clear."""

from gridrules._native import __version__, kernel_name

__all__ = [
    "__version__",
    "kernel_name",
]
