"""End a step of the build with a plain message instead of a traceback."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from fairroll.errors import FairRollError

DISK_FULL = "The disk is full. Free some space, then run the same command again."
NO_SPACE = re.compile("No space left on device|Disk quota exceeded")


@contextmanager
def plain_failures(then: str = "") -> Iterator[None]:
    """Turn bad input and a failing disk into an exit with a message."""
    try:
        yield
    except FairRollError as error:
        raise SystemExit(f"{error}{then}") from None
    except OSError as error:
        advice = f"{error}. Put that right, then run the same command again."
        raise SystemExit(DISK_FULL if NO_SPACE.search(str(error)) else advice) from None
