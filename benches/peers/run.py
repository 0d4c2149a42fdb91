"""Install the peers in an environment of their own, and time gridrules beside them.

Needs Linux and Python 3.11 or later. Other options go to the benchmark: --rounds and --steps.
"""

import argparse
import os
import subprocess
import sys
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
ENVIRONMENT = ROOT / "target" / "peers"
PYTHON = ENVIRONMENT / "bin" / "python"
PINS = HERE / "requirements.txt"
ENVPOOL = "envpool==1.2.5"


def install(*arguments: str | Path, check: bool = True) -> None:
    """Run pip, leaving standard output to the table."""
    command = [PYTHON, "-m", "pip", "install", "--quiet", "--constraint", PINS, *arguments]
    subprocess.run(command, stdout=sys.stderr, check=check)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--package",
        type=Path,
        metavar="DIRECTORY",
        help="import an already built gridrules from this directory instead of building it",
    )
    for name, work in [
        ("training", "the n-tuple trainer instead, with --steps games in each round"),
        ("text", "a text step of 2048 beside TextArena's instead"),
        ("scan", "2048 inside JAX instead"),
        ("gpu", "the peers on an NVIDIA GPU, or JAX_PLATFORMS, beside ours on all cores instead"),
    ]:
        text = f"time {work}"
        parser.add_argument(f"--{name}", dest="script", action="store_const", const=name, help=text)
    arguments, others = parser.parse_known_args()
    if arguments.package and not (arguments.package / "gridrules").is_dir():
        parser.error(f"{arguments.package} holds no directory named gridrules")

    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True)
    install("--requirement", PINS)
    # EnvPool has wheels for few platforms. Without it, its rows say so.
    install("--only-binary", ":all:", ENVPOOL, check=False)
    variables = dict(os.environ)
    if arguments.script != "gpu":
        variables["JAX_PLATFORMS"] = "cpu"
    elif variables.setdefault("JAX_PLATFORMS", "cuda") == "cuda":
        install("jax[cuda12]")
    if arguments.package:
        variables["PYTHONPATH"] = str(arguments.package.resolve())
    else:
        install("--force-reinstall", "--no-deps", ROOT)

    if arguments.script != "gpu":
        # The child inherits the core, and so does every thread that XLA or EnvPool starts in it.
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    benchmark = HERE / f"{arguments.script or 'compare'}.py"
    return subprocess.run([PYTHON, benchmark, *others], env=variables).returncode


if __name__ == "__main__":
    sys.exit(main())
