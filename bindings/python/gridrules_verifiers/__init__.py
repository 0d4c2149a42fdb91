"""The taskset `gridrules-verifiers`. `verifiers` finds one only in a package of that name."""

from gridrules.verifiers import GameEnv, GameTaskset

__all__ = ["GameEnv", "GameTaskset"]
