"""The command `gridrules`: picks a subcommand, and turns each failure into one line."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from gridrules import __version__
from gridrules._cli import replay, run, train

FAILED, MISUSED = 1, 2
# What a shell reports for a program that SIGINT or SIGPIPE ended.
INTERRUPTED, PIPE_CLOSED = 130, 141


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        _complain(f"{message} (see {self.prog} --help)")
        self.exit(MISUSED)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command line, and give its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A file's name may hold letters that the console's encoding lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            options = _parser().parse_args(arguments)
            options.command(options)
        finally:
            _flush()
    except KeyboardInterrupt:
        _complain("interrupted")
        return INTERRUPTED
    except BrokenPipeError:
        return PIPE_CLOSED
    except OSError as error:
        _complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        return FAILED
    except ValueError as error:
        _complain(str(error))
        return FAILED
    except MemoryError:
        _complain("there is not enough memory")
        return FAILED
    return 0


def _parser() -> Parser:
    parser = Parser(prog="gridrules", description="Measure bots, train them, and watch replays.")
    parser.add_argument("--version", action="version", version=f"gridrules {__version__}")
    commands = parser.add_subparsers(required=True)
    for name, module in {"run": run, "train": train, "replay": replay}.items():
        command = commands.add_parser(
            name, help=module.__doc__, description=module.__doc__, allow_abbrev=False
        )
        module.add_arguments(command)
        command.set_defaults(command=module.main)
    return parser


def _flush() -> None:
    try:
        print(end="", flush=True)
    except OSError:
        # Python flushes again as it exits, and would report that failure with a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def _complain(message: str) -> None:
    print("gridrules:", *message.splitlines(), file=sys.stderr)
