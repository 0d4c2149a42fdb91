"""The server. Its operator chooses the game and the bot, and a client only seeds and answers."""

import contextlib
import functools
import socket
from typing import Any

import uvicorn
from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse, PlainTextResponse
from gymnasium.error import ResetNeeded
from openenv.core import Environment, HTTPEnvServer, JsonRpcErrorCode, JsonRpcResponse, State
from openenv.core.env_server.types import EnvironmentMetadata
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from gridrules._native import __version__, _abridged_repr
from gridrules.openenv._client import TextAction, TextObservation
from gridrules.text import TextEnv

HOST, PORT, MAX_GAMES = "127.0.0.1", 8000, 64
MAX_MESSAGE_BYTES = 1 << 20
SPARE_CONNECTIONS = 64
# OpenEnv has more. Its `/mcp` would let anyone start games that outlive their client.
PATHS = {"/ws", "/health", "/metadata", "/schema", "/openapi.json", "/reset", "/step", "/state"}


class TextEnvironment(Environment[TextAction, TextObservation, State]):
    """One client's `TextEnv`, made from the same arguments, as OpenEnv's server takes it."""

    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self, game: str, **keywords: Any) -> None:
        super().__init__()
        self._env, self._state = TextEnv(game, **keywords), State()

    def reset(
        self, seed: int | None = None, episode_id: str | None = None, **others: Any
    ) -> TextObservation:
        for name in others:
            given = _abridged_repr(name)
            raise ValueError(f"reset takes only seed and episode_id, not {given}")
        state = State(episode_id=episode_id)
        text, info = self._env.reset(seed=seed)
        self._state = state
        return TextObservation(text=text, **info)

    def step(
        self, action: TextAction, timeout_s: float | None = None, **others: Any
    ) -> TextObservation:
        text, reward, terminated, truncated, info = self._env.step(action.answer)
        self._state.step_count = info["turns"]
        done = terminated or truncated
        return TextObservation(text=text, reward=reward, done=done, truncated=truncated, **info)

    @property
    def state(self) -> State:
        return self._state

    def get_metadata(self) -> EnvironmentMetadata:
        description = "A puzzle game that is played in text."
        return EnvironmentMetadata(name="gridrules", description=description, version=__version__)


def serve(
    game: str, *, host: str = HOST, port: int = PORT, max_games: int = MAX_GAMES, **keywords: Any
) -> None:
    """Give each client a `TextEnv(game, **keywords)` until interrupted, and print the address.

    The port 0 picks a free one. There is no password, so any other host needs a trusted network.
    """
    if max_games < 1:
        raise ValueError(f"max_games must be at least 1, not {max_games}")
    if not host:
        # To a socket that means every interface, and it is what an unset variable gives.
        raise ValueError("host is empty")
    # Or a bad keyword would be the first client's error.
    TextEnv(game, **keywords)
    config = uvicorn.Config(
        _application(functools.partial(TextEnvironment, game, **keywords), max_games),
        ws_max_size=MAX_MESSAGE_BYTES,
        limit_concurrency=max_games + SPARE_CONNECTIONS,
        log_level="warning",
    )
    family, name = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
    with socket.create_server((host, port), family=family, backlog=config.backlog) as listener:
        # Accepted sockets inherit this. Without it, each reply over HTTP can wait 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        print(f"http://{name}:{listener.getsockname()[1]}", flush=True)
        with contextlib.suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _application(make: functools.partial[TextEnvironment], max_games: int) -> ASGIApp:
    # The pages of documentation would load scripts from elsewhere.
    app = FastAPI(title="gridrules", version="1.0.0", docs_url=None, redoc_url=None)
    server = HTTPEnvServer(make, TextAction, TextObservation, max_concurrent_envs=max_games)
    server.register_routes(app)
    app.router.routes[:] = [route for route in app.routes if route.path in PATHS]
    app.add_api_route("/mcp", _no_tools, methods=["POST"])
    app.add_exception_handler(ValueError, _bad_request)
    app.add_exception_handler(ResetNeeded, _no_game)
    return _guarded(RequestBodyLimitMiddleware(app, max_body_size=MAX_MESSAGE_BYTES))


def _no_tools() -> dict[str, Any]:
    """The standard asks every server to answer here."""
    refusal = JsonRpcResponse.error_response(JsonRpcErrorCode.METHOD_NOT_FOUND, "play over /ws")
    answer: dict[str, Any] = refusal.model_dump()
    return answer


def _bad_request(request: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"detail": str(error)}, 422)


def _no_game(request: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"detail": "HTTP keeps no game between requests: play over /ws"}, 409)


def _guarded(app: ASGIApp) -> ASGIApp:
    """Refuse web pages, which can reach loopback, and sockets that ask to join a game."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        is_from_page = any(name == b"origin" for name, _ in scope.get("headers", ()))
        if scope["type"] == "websocket" and (is_from_page or scope["query_string"]):
            await send({"type": "websocket.close"})
        elif is_from_page:
            await PlainTextResponse("web pages may not use this server", 403)(scope, receive, send)
        else:
            await app(scope, receive, send)

    return guarded
