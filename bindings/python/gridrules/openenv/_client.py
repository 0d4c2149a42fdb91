"""The messages, and the client that sends them."""

from typing import Any

from openenv.core import Action, EnvClient, Observation, State
from openenv.core.client_types import StepResult


class TextAction(Action):
    """A model's whole answer, which names a move."""

    answer: str


class TextObservation(Observation):
    """What the model is shown, as `text`, and the `info` of a `TextEnv` for whoever trains it."""

    text: str
    score: int
    turns: int
    is_success: bool
    truncated: bool = False
    legal: bool | None = None
    action: int | None = None
    reason: str | None = None
    quality: float | None = None
    rank: int | None = None
    regret: float | None = None


class TextClient(EnvClient[TextAction, TextObservation, State]):
    """One game on a server, for as long as it is connected. Use `with` or `async with`."""

    def _step_payload(self, action: TextAction) -> dict[str, Any]:
        return {"answer": action.answer}

    def _parse_result(self, payload: dict[str, Any]) -> StepResult[TextObservation]:
        outcome = {"reward": payload["reward"], "done": payload["done"]}
        return StepResult(TextObservation(**payload["observation"], **outcome), **outcome)

    def _parse_state(self, payload: dict[str, Any]) -> State:
        return State(**payload)
