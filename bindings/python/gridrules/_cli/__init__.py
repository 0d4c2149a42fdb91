"""The command `gridrules`: picks a subcommand, and turns each failure into one line."""

import argparse
import ast
import re
import signal
from collections.abc import Sequence
from typing import NoReturn

from gridrules import __version__
from gridrules._cli import hint, play, replay, run, signals, streams, tbp, train, versus
from gridrules._native import _quoted, _quoted_path

COMMANDS = {
    "play": play,
    "hint": hint,
    "run": run,
    "train": train,
    "replay": replay,
    "versus": versus,
    "tbp": tbp,
}
FAILED, MISUSED = 1, 2
# A shell reports this plus the number of the signal that ended a program.
SIGNALLED = 128
PIPE_CLOSED = SIGNALLED + 13

# argparse's messages that repeat an argument, as it came or as its repr.
RAW_ECHO = re.compile(
    r"(?s)(?:unrecognized arguments|ambiguous option): (.*?)(?: could match --help, --version)?\Z"
)
REPR_ECHO = re.compile(
    r"""argument [^:]+: (?:invalid choice:|ignored explicit argument) ((['"])(?:\\.|[^\\])*?\2)"""
)


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        streams.complain(f"{_quoting_echo(message)} (see {self.prog} --help)")
        self.exit(MISUSED)

    def _print_message(self, message: str, file: object = None) -> None:
        # argparse's own would hide a failure to print the help or the version.
        streams.say(message, end="")


def _quoting_echo(message: str) -> str:
    if echo := RAW_ECHO.match(message):
        text = echo[1]
    elif echo := REPR_ECHO.match(message):
        text = ast.literal_eval(echo[1])
    else:
        return message
    return message[: echo.start(1)] + _quoted(text) + message[echo.end(1) :]


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command line, and give its exit status."""
    with signals.handled():
        try:
            streams.prepare()
            with signals.allowed():
                options = _parser().parse_args(arguments)
                options.command(options)
        except signals.Stopped as stop:
            ctrl_c = stop.number == signal.SIGINT
            streams.complain("interrupted" if ctrl_c else f"stopped by {stop.number.name}")
            return SIGNALLED + stop.number
        except BrokenPipeError:
            return PIPE_CLOSED
        except OSError as error:
            cause = error.strerror or str(error)
            streams.complain(
                f"{_quoted_path(error.filename)}: {cause}" if error.filename else cause
            )
            return FAILED
        except ValueError as error:
            streams.complain(str(error))
            return FAILED
        except MemoryError:
            streams.complain("there is not enough memory")
            return FAILED
        finally:
            streams.finish()
    return 0


def _parser() -> Parser:
    parser = Parser(prog="gridrules", description="Play, get hints, and measure and train bots.")
    parser.add_argument("--version", action="version", version=f"gridrules {__version__}")
    commands = parser.add_subparsers(required=True)
    for name, module in COMMANDS.items():
        command = commands.add_parser(
            name, help=module.__doc__, description=module.__doc__, allow_abbrev=False
        )
        module.add_arguments(command)
        command.set_defaults(command=module.main)
    return parser
