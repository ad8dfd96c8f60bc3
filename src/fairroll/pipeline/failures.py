"""End a step of the build with one plain line instead of a traceback."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from fairroll.errors import FairRollError

PREFIX = "Fair Rolls: "
"""Starts each such line, so that it can be found among Snakemake's own output."""
DISK_FULL = "The disk is full. Free some space, then run the same command again."
NO_SPACE = re.compile("No space left on device|Disk quota exceeded")


@contextmanager
def plain_failures() -> Iterator[None]:
    """Turn bad input and a failing disk into a message and exit status 2."""
    try:
        yield
    except FairRollError as error:
        _stop(str(error))
    except OSError as error:
        if NO_SPACE.search(str(error)):
            _stop(DISK_FULL)
        _stop(f"{error}. Put that right, then run the same command again.")


def _stop(message: str) -> None:
    for line in message.splitlines():
        print(PREFIX + line, file=sys.stderr)
    sys.exit(2)
