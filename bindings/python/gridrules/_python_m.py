"""Runs `python -m gridrules` at once. Python would import the whole package before `__main__`."""

import re
import sys

# While Python looks for the module of -m, "-m" stands in the place of that module's name.
if sys.argv[:1] == ["-m"]:
    _name = sys.orig_argv[-len(sys.argv) :][0]
    # It may be joined to its flags, as in -Imgridrules.
    if re.fullmatch(r"(-[^m]*m)?gridrules", _name):
        from _gridrules_command import main

        sys.exit(main())
