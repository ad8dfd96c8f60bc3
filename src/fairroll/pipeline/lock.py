"""One build at a time in a folder, by a lock that dies with its owner."""

import sys
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from fairroll.pipeline.failures import PREFIX

WAITING = "Another build is running here; waiting for it to end."


def wait_for(path: Path) -> BaseFileLock:
    """Take a lock, saying so if that means waiting. It lasts until released or dropped."""
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path, thread_local=False)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        print(PREFIX + WAITING, file=sys.stderr)
        lock.acquire()
    return lock
