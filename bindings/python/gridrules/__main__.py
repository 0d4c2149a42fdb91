"""`python -m gridrules`, which is the command `gridrules`."""

import sys

from gridrules._cli import main

if __name__ == "__main__":
    sys.exit(main())
