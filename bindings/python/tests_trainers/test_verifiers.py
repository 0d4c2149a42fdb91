"""Real rollouts of `verifiers`, against a scripted model on loopback."""

import asyncio
import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import fmean

import pytest
import uv
import verifiers.v1 as vf

from gridrules.text import TextEnv
from gridrules.verifiers import load_environment

ANSWERS = ["I keep the corner. <move>left</move>", "No idea.", "[Up]", "\\boxed{right}"]


class ScriptedModel(BaseHTTPRequestHandler):
    """The chat completions of OpenAI's interface, whole or as a stream."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests.append(request)
        turn = sum(message["role"] == "assistant" for message in request["messages"])
        is_stream = request.get("stream")
        message = {"role": "assistant", "content": ANSWERS[turn]}
        choice = {"index": 0, "delta" if is_stream else "message": message, "finish_reason": "stop"}
        body = json.dumps(
            {
                "id": "chat",
                "object": "chat.completion.chunk" if is_stream else "chat.completion",
                "created": 0,
                "model": request["model"],
                "choices": [choice],
                "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
            }
        )
        self.send_response(200)
        self.send_header("content-type", "text/event-stream" if is_stream else "application/json")
        self.end_headers()
        self.wfile.write((f"data: {body}\n\ndata: [DONE]\n\n" if is_stream else body).encode())


@pytest.fixture
def model(monkeypatch):
    # Or `verifiers` would install uv into the home folder.
    monkeypatch.setenv("PATH", str(Path(uv.find_uv_bin()).parent), prepend=os.pathsep)
    with ThreadingHTTPServer(("127.0.0.1", 0), ScriptedModel) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def roll_out(env, model):
    address = f"http://127.0.0.1:{model.server_port}/v1"
    client = vf.EvalClientConfig(base_url=address, api_key_var="SCRIPTED_MODEL_KEY")
    context = vf.ModelContext(client=client, model="scripted", sampling=vf.SamplingConfig())

    async def run():
        async with env.serving():
            return await env.run_episode(next(iter(env.taskset)), context)

    episode = asyncio.run(run())
    assert episode.ok, (episode.errors, [trace.errors for trace in episode.traces])
    (trace,) = episode.traces
    return trace


@pytest.mark.parametrize(("reward", "total"), [("points", sum), ("grade", fmean)])
def test_a_rollout_is_the_episode_of_a_text_env(model, reward, total):
    settings = {"max_turns": len(ANSWERS), "reward": reward, "bot": "expectimax(depth=2)"}
    trace = roll_out(load_environment("2048(rows=3,cols=3)", seed=7, **settings), model)

    env = TextEnv("2048(rows=3,cols=3)", **settings)
    first, _ = env.reset(seed=7)
    texts, rewards, _, _, infos = zip(*map(env.step, ANSWERS), strict=True)
    last = model.requests[-1]
    assert [it["content"] for it in last["messages"] if it["role"] == "user"] == [
        first,
        *texts[:-1],
    ]
    assert not last.get("tools")
    assert trace.reward == pytest.approx(total(rewards))
    assert trace.reward > 0
    assert trace.metrics["legal"] == fmean(info["legal"] for info in infos) < 1
    assert trace.metrics["quality"] == pytest.approx(fmean(info["quality"] for info in infos))
    assert trace.metrics["score"] == env.game.score


def test_tasks_are_seeded():
    tasks = load_environment("samegame", seed=5, legal_moves=True).taskset.take(3)
    env = TextEnv("samegame", legal_moves=True)
    assert [task.data.prompt for task in tasks] == [env.reset(seed=seed)[0] for seed in (5, 6, 7)]


def test_the_library_finds_it_by_its_id_and_runs_it_on_this_machine():
    config = vf.resolve_env_config({"taskset": {"id": "gridrules-verifiers", "goal": 64}})
    assert (config.player.harness.id, config.player.runtime.type) == ("null", "subprocess")
    assert "tile of 64" in next(iter(vf.load_environment(config).taskset)).data.prompt


@pytest.mark.parametrize("settings", [{"goal": 100}, {"seed": -1}, {"gaol": 64}], ids=str)
def test_a_bad_setting_is_refused_at_the_start(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        load_environment(**settings)
