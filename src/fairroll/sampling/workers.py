"""Work through numbered jobs on several cores, giving the results in order."""

import os
import signal
import sys
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent import futures
from contextlib import contextmanager
from typing import Any

from fairroll.errors import FairRollError

Job = Callable[[int], Any]

# A fork inherits lambdas and notebook functions, which cannot be pickled. Where forking is unsafe
# or missing, threads do too, and run side by side while they are inside NumPy.
_FORKS = sys.platform == "linux"
_BATCH_SECONDS = 0.05  # Waking the parent for every result would take time from the workers.
_worker = threading.local()


def all_cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def in_order(job: Job, numbers: range, cores: int) -> Generator[Any, None, None]:
    """`job(number)` for each number. Closing the generator stops the work."""
    if (cores := min(cores, len(numbers))) <= 1:
        yield from map(job, numbers)
        return
    pending, size = deque[futures.Future[Any]](), 1
    with _pool(job, cores) as pool:
        while numbers or pending:
            while numbers and len(pending) < 2 * cores:
                pending.append(pool.submit(_work, numbers[:size]))
                numbers = numbers[size:]
            results, seconds_each = pending.popleft().result()
            size = max(1, min(int(_BATCH_SECONDS / seconds_each), len(numbers) // (2 * cores)))
            yield from results


@contextmanager
def _pool(job: Job, cores: int) -> Iterator[futures.Executor]:
    import multiprocessing

    # A daemon is itself a worker, and may not have processes of its own.
    if not _FORKS or multiprocessing.current_process().daemon:
        with futures.ThreadPoolExecutor(cores, "", setattr, (_worker, "job", job)) as threads:
            yield threads
        return
    fork = multiprocessing.get_context("fork")
    pool = futures.ProcessPoolExecutor(cores, fork, _adopt, (job, os.getpid()))
    # Workers that are forked while Ctrl-C is held back never hear it. The parent ends them.
    held = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        # Python warns of any fork beside threads, and a notebook always has some.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            pool.submit(int)
        signal.pthread_sigmask(signal.SIG_SETMASK, held)
        yield pool
    except futures.BrokenExecutor as error:
        raise FairRollError(
            "A worker stopped without an answer, perhaps for lack of memory. Try fewer cores "
            "or a smaller block."
        ) from error
    finally:
        for process in list(pool._processes.values()):  # `kill_workers`, before Python 3.14
            process.kill()
        pool.shutdown(cancel_futures=True)
        signal.pthread_sigmask(signal.SIG_SETMASK, held)


def _adopt(job: Job, parent: int) -> None:
    import ctypes

    _worker.job = job
    ctypes.CDLL(None).prctl(1, signal.SIGKILL)  # PR_SET_PDEATHSIG: die if the parent does
    if os.getppid() != parent:
        os._exit(1)


def _work(numbers: range) -> tuple[list[Any], float]:
    start = time.perf_counter()
    return [*map(_worker.job, numbers)], (time.perf_counter() - start) / len(numbers) + 1e-9
