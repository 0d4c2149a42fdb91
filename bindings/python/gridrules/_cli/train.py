"""Train a bot's weights."""

import argparse
import importlib.util
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gridrules._cli import arguments, files, signals, streams, terminal
from gridrules._native import _parse_spec, _quoted, _quoted_path
from gridrules.bots import Trainer


class Course(NamedTuple):
    """How the steps of one bot's training are counted."""

    unit: str
    default_steps: int
    steps_a_point: int
    """The steps of one point of the curve, after which the bar moves and a checkpoint may come."""


COURSES = {
    "ntuple": Course("game", 100_000, 1000),
    "coherence": Course("generation", 2000, 1),
    "contour": Course("generation", 100, 1),
    "linear": Course("generation", 40, 1),
    "attacker": Course("generation", 60, 1),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("spec", metavar="SPEC", help='the trainer and its options, as in "coherence(seed=1)"')
    add(
        "--out",
        type=arguments.output_file,
        required=True,
        metavar="FILE",
        help="where the weights go",
    )
    for unit in dict.fromkeys(course.unit for course in COURSES.values()):
        defaults = ", ".join(
            f"{own.default_steps:,} for {name}" for name, own in COURSES.items() if own.unit == unit
        )
        purpose = f"the total to reach (default {defaults})"
        add(f"--{unit}s", type=arguments.whole(1), metavar="N", help=purpose)
    arguments.add_threads(parser, "the threads to train on; contour has one")
    add(
        "--checkpoint-seconds",
        type=arguments.real(0, 1_000_000),
        default=60,
        metavar="S",
        help="how often FILE is written (default 60), as it is at the end and on a signal to stop",
    )
    existing = parser.add_mutually_exclusive_group().add_argument
    existing("--resume", action="store_true", help="go on from FILE")
    existing("--force", action="store_true", help="start afresh even though FILE exists")
    add("--plot", type=arguments.output_file, metavar="FILE.png", help="draw the learning curve")


def main(options: argparse.Namespace) -> None:
    files.check_writable(options.out)
    if options.plot:
        _check_plot(options.plot, options.out)
    with files.claiming(options.out):
        _reach_total(options)


def _reach_total(options: argparse.Namespace) -> None:
    trainer = _resume(options.spec, options.out) if options.resume else Trainer(options.spec)
    out = _quoted_path(options.out)
    if options.out.exists() and not (options.resume or options.force):
        raise ValueError(f"{out} exists: --resume goes on from it, and --force replaces it")
    name, _ = _parse_spec(trainer.spec)
    course, total = COURSES[name], _total(options, name)
    if total > trainer._max_steps:
        raise ValueError(f"{name} trains for at most {trainer._max_steps:,} {course.unit}s")
    with signals.deferred():
        if trainer.steps < total:
            files.keep_game(options.out)
            outcome = _train(trainer, course, total, options)
        else:
            outcome = f"{out} already has {trainer.steps:,} {course.unit}s"
        # Neither a failed plot nor a closed pipe loses the other half of the output.
        try:
            if options.plot and not signals.received():
                from gridrules._cli.plot import learning_curve

                files.write(options.plot, learning_curve(trainer))
        finally:
            if outcome:
                streams.say(outcome)


def _check_plot(path: Path, out: Path) -> None:
    if path.suffix.lower() != ".png":
        raise ValueError(f"{_quoted_path(path)}: the plot is a PNG, so its name must end in .png")
    files.check_writable(path, out)
    if importlib.util.find_spec("matplotlib") is None:
        raise ValueError("--plot needs matplotlib: install the extra gridrules[plot]")


def _resume(spec: str, path: Path) -> Trainer:
    trainer = Trainer.load(path)
    (name, given), (stored_name, stored) = _parse_spec(spec), _parse_spec(trainer.spec)
    # A trainer spells the options, so that 0.10 agrees with 0.1.
    merged = ",".join(f"{key}={value}" for key, value in dict(stored + given).items())
    if name != stored_name or Trainer(f"{name}({merged})").spec != trainer.spec:
        raise ValueError(
            f"{_quoted_path(path)} holds {trainer.spec}, which disagrees with {_quoted(spec)}"
        )
    return trainer


def _total(options: argparse.Namespace, name: str) -> int:
    totals = {course.unit: getattr(options, f"{course.unit}s") for course in COURSES.values()}
    course = COURSES[name]
    for unit, total in totals.items():
        if total and unit != course.unit:
            raise ValueError(f"{name} takes --{course.unit}s, not --{unit}s")
    return totals[course.unit] or course.default_steps


def _train(trainer: Trainer, course: Course, total: int, options: argparse.Namespace) -> str | None:
    """Train until the total or a signal, and save. Give the closing line, if a step was made."""
    first_steps, first_moves, seconds = trainer.steps, _moves(trainer), 0.0
    saved_steps, saved_at = first_steps, time.monotonic()
    try:
        with (
            suppress(signals.Stopped),
            terminal.progress_bar(total, course.unit, first_steps) as bar,
        ):
            while trainer.steps < total:
                steps = course.steps_a_point - trainer.steps % course.steps_a_point
                start = time.perf_counter()
                try:
                    with signals.allowed():
                        trainer.train(min(steps, total - trainer.steps), threads=options.threads)
                finally:
                    seconds += time.perf_counter() - start
                bar.set_postfix_str(f"recent mean {_recent_mean(trainer):,.0f}", refresh=False)
                bar.update(trainer.steps - bar.n)
                if time.monotonic() - saved_at >= options.checkpoint_seconds:
                    trainer.save(options.out)
                    saved_steps, saved_at = trainer.steps, time.monotonic()
    finally:
        if trainer.steps > saved_steps:
            trainer.save(options.out)
    if trainer.steps == first_steps:
        return None
    moves = _moves(trainer) - first_moves
    return (
        f"{_quoted_path(options.out)}: {trainer.steps:,} {course.unit}s, "
        f"recent mean {_recent_mean(trainer):,.1f}; "
        f"{moves:,} moves in {seconds:,.1f} s, {moves / seconds:,.0f} moves a second"
    )


def _moves(trainer: Trainer) -> int:
    return sum(point.moves for point in trainer.curve)


def _recent_mean(trainer: Trainer) -> float:
    last = trainer.curve[-1]
    return last.points / last.games
