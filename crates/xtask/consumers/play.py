"""Use an installed gridrules that has no extras. Arguments: Python's version, the examples."""

import importlib.metadata
import importlib.util
import json
import subprocess
import sys
import sysconfig
from pathlib import Path

import gymnasium
import numpy as np

import gridrules

COMMAND = Path(sysconfig.get_path("scripts"), "gridrules")


def check_files() -> None:
    assert Path(gridrules.__file__).resolve().is_relative_to(Path(sys.prefix).resolve())
    names = {file.name for file in importlib.metadata.files("gridrules") or []}
    assert {"LICENSE", "py.typed", "_native.pyi"} <= names


def play_a_game() -> None:
    # The first two moves of a worked game in vectors/.
    game = gridrules.make("samegame", seed=7)
    game.step(1)
    game.step(72)
    assert game.score == 394
    gridrules.bots.make("beam(nodes=1000)").play(game)
    assert game.is_over
    assert game.score > 394


def step_environments() -> None:
    for title in ["2048", "SameGame", "Tetris", "CrossClear"]:
        env = gymnasium.make(f"gridrules/{title}-v0", render_mode="rgb_array")
        _, info = env.reset(seed=7)
        observation, *_ = env.step(info["action_mask"].argmax())
        assert observation in env.observation_space
        assert np.ptp(np.asarray(env.render())) > 0

        envs = gymnasium.make_vec(f"gridrules/{title}-v0", num_envs=4)
        _, info = envs.reset(seed=7)
        observations, *_ = envs.step(info["action_mask"].argmax(axis=1))
        assert observations in envs.observation_space


def use_the_command() -> None:
    line = "run 2048 --bot expectimax(depth=1) --games 2 --max-moves 9 --replay best.json --json"
    report = json.loads(subprocess.check_output([COMMAND, *line.split()]))
    assert report["moves"]["total"] == 2 * 9
    subprocess.run([COMMAND, "replay", "best.json", "--gif", "best.gif"], check=True)
    assert Path("best.gif").read_bytes().startswith(b"GIF89a")
    greeting = subprocess.check_output([COMMAND.with_name("gridrules-tbp")], input=b"")
    assert json.loads(greeting)["type"] == "info"


def ask_for_extras(examples: Path) -> None:
    record = (
        "import gymnasium as g, gridrules;"
        "g.wrappers.RecordVideo(g.make('gridrules/2048-v0', render_mode='rgb_array'), 'videos')"
    )
    features: list[tuple[str, list[str | Path], str]] = [
        ("stable_baselines3", [sys.executable, "-c", "import gridrules.sb3"], "gridrules[sb3]"),
        ("jax", [sys.executable, "-c", "import gridrules.jax"], "gridrules[jax]"),
        ("pettingzoo", [sys.executable, "-c", "import gridrules.pettingzoo"], "[pettingzoo]"),
        ("ray", [sys.executable, examples / "ray_rollouts.py"], "gridrules[ray]"),
        # The recorder is Gymnasium's, and so is the extra.
        ("moviepy", [sys.executable, "-c", record], "gymnasium[other]"),
    ]
    for module, command, advice in features:
        assert importlib.util.find_spec(module) is None, f"{module} came without its extra"
        result = subprocess.run(command, capture_output=True, text=True)
        assert result.returncode != 0, command
        assert advice in result.stderr.lower(), result.stderr
    extras = importlib.metadata.metadata("gridrules").get_all("Provides-Extra", [])
    assert sorted(extras) == ["jax", "pettingzoo", "plot", "ray", "sb3"]


def main() -> None:
    version, examples = sys.argv[1:]
    assert sysconfig.get_python_version() == version, f"{sys.version} is not Python {version}"
    check_files()
    play_a_game()
    step_environments()
    use_the_command()
    ask_for_extras(Path(examples))
    print(f"Played on Python {version}, NumPy {np.__version__}, Gymnasium {gymnasium.__version__}")


if __name__ == "__main__":
    main()
