"""The OpenEnv server, in a process of its own, with OpenEnv's clients and with plain ones."""

import asyncio
import contextlib
import json
import os
import subprocess
import sys
import time

import httpx
import pytest
from openenv.cli._validation import validate_running_environment
from openenv.core import GenericEnvClient
from websockets.exceptions import ConnectionClosedError, InvalidStatus
from websockets.sync.client import connect

from gridrules.openenv import TextAction, TextClient, serve
from gridrules.text import TextEnv

SETTINGS = {"goal": 16, "max_turns": 30, "reward": "grade", "bot": "expectimax(depth=2)"}
COMMAND = [sys.executable, "-m", "gridrules.openenv"]
MAX_GAMES, MEBIBYTE, SEED = 3, 1 << 20, 987654321
MOVES = ["left", "[Up]", "no idea", "**right**", "<move>down</move>"] * 6


@pytest.fixture(scope="module")
def address():
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in SETTINGS.items()]
    command = [*COMMAND, *flags, "--port=0", f"--max-games={MAX_GAMES}"]
    # It would turn on the page of OpenEnv's own servers.
    variables = {**os.environ, "ENABLE_WEB_INTERFACE": "true"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=variables) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def socket_to(address, path="/ws", **keywords):
    return connect(address.replace("http", "ws") + path, proxy=None, **keywords)


def http(address):
    return httpx.Client(base_url=address, trust_env=False, timeout=30)


def ask(socket, kind, **data):
    socket.send(json.dumps({"type": kind, "data": data} if data else {"type": kind}))
    return json.loads(socket.recv(30))


@contextlib.contextmanager
def seated(address):
    """A socket with a game. The server frees the last client's a moment after it has gone."""
    for _ in range(100):
        with socket_to(address) as socket:
            with contextlib.suppress(Exception):
                kind = None
                kind = ask(socket, "reset", seed=SEED)["type"]
            if kind == "observation":
                yield socket
                return
        time.sleep(0.05)
    pytest.fail("no game came free")


def test_it_listens_on_loopback_and_meets_the_standard(address):
    assert address.startswith("http://127.0.0.1:")
    report = validate_running_environment(address, timeout_s=30)
    assert report["passed"], report


def test_the_typed_client_plays_what_a_text_env_does(address):
    env = TextEnv("2048", **SETTINGS)
    with TextClient(address) as client:
        assert client.reset(seed=7).observation.text == env.reset(seed=7)[0]
        for answer in MOVES:
            result = client.step(TextAction(answer=answer))
            text, reward, terminated, truncated, info = env.step(answer)
            seen = result.observation
            assert (seen.text, result.reward, seen.truncated) == (text, reward, truncated)
            assert {name: getattr(seen, name) for name in info} == info
            assert result.done == seen.done == (terminated or truncated)
            if result.done:
                break
        assert result.done
        assert client.state().step_count == info["turns"]
        with pytest.raises(RuntimeError, match="reset"):
            client.step(TextAction(answer="left"))
        assert client.reset().observation.text == env.reset()[0]


def test_clients_have_games_of_their_own(address):
    async def play(seed):
        env = TextEnv("2048", **SETTINGS)
        env.reset(seed=seed)
        async with GenericEnvClient(address) as client:
            await client.reset(seed=seed)
            for answer in MOVES[:5]:
                result = await client.step({"answer": answer})
                assert result.observation["text"] == env.step(answer)[0]

    async def both():
        await asyncio.gather(play(1), play(2))

    asyncio.run(both())


def test_games_are_bounded_and_freed_when_a_client_vanishes(address):
    with contextlib.ExitStack() as stack:
        sockets = [stack.enter_context(seated(address)) for _ in range(MAX_GAMES)]
        with socket_to(address) as extra:
            assert json.loads(extra.recv(30))["data"]["code"] == "CAPACITY_REACHED"
        # With no goodbye, as when its process is killed.
        sockets[0].close_socket()
        stack.enter_context(seated(address))
        assert ask(sockets[1], "step", answer="left")["data"]["observation"]["turns"] == 1


def test_no_game_can_be_started_or_joined_through_mcp(address):
    create = {"jsonrpc": "2.0", "id": 1, "method": "openenv/session/create"}
    with http(address) as client:
        assert client.post("/mcp", json=create).json()["error"]["code"] == -32601
    with seated(address) as socket:
        own = ask(socket, "mcp", **create)["data"]["result"]["session_id"]
        for path in "/mcp", f"/ws?session_id={own}":
            with pytest.raises(InvalidStatus, match="403"), socket_to(address, path):
                pass


def test_nothing_that_a_client_receives_has_the_seed(address):
    with seated(address) as socket:
        replies = [ask(socket, "reset", seed=SEED), ask(socket, "step", answer="left")]
        state = ask(socket, "state")
    assert str(SEED) not in json.dumps(replies)
    assert state["data"] == {"episode_id": None, "step_count": 1}


@pytest.mark.parametrize(
    "data",
    [
        {"weights": "mine.weights"},
        {"board": "board.txt"},
        {"options": {"board": [[1, 1], [0, 0]]}},
        {"bot": "expectimax(depth=12)"},
        {"game": "samegame(rows=32,cols=32)"},
        {"max_turns": 10**9},
        {"seed": 2**64},
        {"seed": -1},
        {"seed": "seven"},
    ],
    ids=str,
)
def test_a_client_chooses_nothing_but_a_seed(address, data):
    with seated(address) as socket:
        ask(socket, "step", answer="no idea")
        assert next(iter(data)) in ask(socket, "reset", **data)["data"]["message"]
        assert ask(socket, "step", answer="left", **data)["type"] == "error"
        assert ask(socket, "step", answer="no idea")["data"]["observation"]["turns"] == 2
    with http(address) as client:
        assert client.post("/reset", json=data).status_code == 422


@pytest.mark.parametrize("answer", ["x" * (MEBIBYTE - 100), "\ud83d", "\0"], ids=len)
def test_any_answer_within_the_limit_only_costs_a_turn(address, answer):
    with seated(address) as socket:
        seen = ask(socket, "step", answer=answer)["data"]["observation"]
    assert (seen["legal"], seen["turns"]) == (False, 1)


def test_messages_are_bounded(address):
    # It is sent compressed, so this also bounds what the server unpacks.
    with seated(address) as socket, pytest.raises(ConnectionClosedError, match="1009"):
        ask(socket, "step", answer="x" * MEBIBYTE)
    body = json.dumps({"action": {"answer": "x" * MEBIBYTE}}).encode()
    with http(address) as client:
        for content in body, iter([body[:1000], body[1000:]]):
            headers = {"content-type": "application/json"}
            assert client.post("/step", content=content, headers=headers).status_code == 413


def test_http_deals_but_keeps_no_game(address):
    with http(address) as client:
        first = client.post("/reset", json={"seed": 7}).json()["observation"]["text"]
        assert first == TextEnv("2048", **SETTINGS).reset(seed=7)[0]
        refusal = client.post("/step", json={"action": {"answer": "left"}})
        assert (refusal.status_code, "/ws" in refusal.text) == (409, True)


def test_it_has_no_pages_and_serves_none(address):
    with http(address) as client:
        for path in "/", "/web", "/docs", "/redoc", "/list_environments":
            assert client.get(path).status_code == 404
        assert client.post("/reset", headers={"origin": address}).status_code == 403
    with pytest.raises(InvalidStatus, match="403"), socket_to(address, origin=address):
        pass


@pytest.mark.parametrize("keywords", [{"goal": 100}, {"max_games": 0}, {"host": ""}], ids=str)
def test_a_bad_setting_is_refused_at_the_start(keywords):
    with pytest.raises(ValueError, match=next(iter(keywords))):
        serve("2048", port=0, **keywords)


def test_the_command_says_why_it_cannot_start(address):
    port = address.rpartition(":")[2]
    result = subprocess.run([*COMMAND, "--port", port], capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.startswith("error: ")
    assert port in result.stderr
