"""Starts the commands. It lies outside the package, whose imports take ten times as long."""

import os
import signal
import sys
from importlib.machinery import ExtensionFileLoader, ModuleSpec, PathFinder


def main(*subcommand: str) -> int:
    # The command has a handler of its own, which must not call Python's too.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    package = os.path.join(os.path.dirname(__path__[0]), "gridrules")
    native = PathFinder.find_spec("_native", [package])
    assert native
    assert native.origin
    loader = ExtensionFileLoader("_command", native.origin)
    module = loader.create_module(ModuleSpec("_command", loader, origin=native.origin))
    loader.exec_module(module)
    status: int = module.run_command([*subcommand, *sys.argv[1:]])
    return status


def tbp() -> int:
    return main("tbp")
