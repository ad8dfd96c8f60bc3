"""Refuse an array that cannot fit before the operating system kills the process for it."""

import sys
from contextlib import suppress
from pathlib import Path

from fairroll.errors import FairRollError

# Asking the system takes longer than filling a small array.
_WORTH_ASKING = 1 << 26
# An operation needs room for its temporary arrays beside its result.
_WORKING_COPIES = 3
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


class OutOfMemoryError(FairRollError, MemoryError):
    """The arrays asked for would not fit in memory."""


def reserve(size: int) -> None:
    """Raise unless there is room to work out a result of `size` bytes."""
    if size > _WORTH_ASKING and (needed := size * _WORKING_COPIES) > (free := available()):
        raise OutOfMemoryError(
            f"This needs about {needed // 10**6:,} MB of memory and {free // 10**6:,} MB is free. "
            "Write the model as a function of a Roller and pass it to the runner, "
            "fairroll.simulate(model, repetitions), which works through a block at a time. "
            "If you already do, give it a smaller block=."
        )


def available() -> int:
    """Free bytes: the least that the machine, the container and `ulimit` leave this process."""
    import psutil

    process = psutil.Process()
    used = process.memory_info()
    room = [psutil.virtual_memory().available]
    for limit in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # no container, or one whose limit is "max"
            room.append(int(Path(limit).read_text()) - used.rss)
    if sys.platform == "linux" and (space := process.rlimit(psutil.RLIMIT_AS)[0]) > 0:
        room.append(space - used.vms)
    return max(int(min(room)), 0)
