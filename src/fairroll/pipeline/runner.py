"""Run Snakemake on a report, and boil its output down to progress and one plain outcome."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from fairroll.errors import FairRollError
from fairroll.pipeline.failures import DISK_FULL, NO_SPACE, PREFIX
from fairroll.pipeline.lock import WAITING

_STEPS = re.compile(r"(\d+) of (\d+) steps")
_RULE = re.compile(r"(?:local)?rule (\w+):")
# With less room than this, a failure that does not say why is put down to the disk.
_SCANT_BYTES = 1 << 20
_LAST_LINES = 25


@dataclass
class Progress:
    """How far a build has got."""

    done: int = 0
    steps: int = 0
    rule: str = "planning"
    log: list[str] = field(default_factory=list)

    def read(self, line: str) -> None:
        """Take in a line of Snakemake's log."""
        self.log.append(line)
        if counts := _STEPS.match(line):
            self.done, self.steps = map(int, counts.groups())
        elif rule := _RULE.match(line):
            self.rule = rule[1]
        elif line.startswith(PREFIX + WAITING):
            self.rule = "waiting for another build in this folder"


def run_snakemake(folder: Path, arguments: Sequence[str], show: Callable[[Progress], None]) -> None:
    """Build a report with this Python. Raises `FairRollError` with the cause if that fails."""
    progress, said = Progress(), list[str]()
    with subprocess.Popen(
        [sys.executable, "-m", "snakemake", "--nocolor", *arguments],
        cwd=folder,
        env={**os.environ, "PYTHONIOENCODING": "utf-8"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    ) as snakemake:
        assert snakemake.stdout
        assert snakemake.stderr
        # The steps speak on standard output, and Snakemake itself on standard error.
        listener = threading.Thread(target=said.extend, args=[snakemake.stdout], daemon=True)
        listener.start()
        try:
            for line in snakemake.stderr:
                progress.read(line)
                show(progress)
        except KeyboardInterrupt:
            _stop(snakemake.pid)
            raise
        listener.join()
    if snakemake.returncode:
        raise FairRollError(_cause(folder, said, progress.log))


def _cause(folder: Path, said: list[str], log: list[str]) -> str:
    if NO_SPACE.search("".join(said + log)) or shutil.disk_usage(folder).free < _SCANT_BYTES:
        return DISK_FULL
    ours = [line for line in said + log if line.startswith(PREFIX) and WAITING not in line]
    rest = [line for line in said if not line.startswith(PREFIX)]
    if not ours:
        rest = rest or [line[:200].rstrip() + "\n" for line in log]
        ours = ["The build stopped early. Run the same command again to finish it."]
    lines = [*rest[-_LAST_LINES:], *dict.fromkeys(line.removeprefix(PREFIX) for line in ours)]
    return "".join(lines).strip()


def _stop(pid: int) -> None:
    """End Snakemake and its steps at once. They write atomically, so nothing is left half done."""
    with contextlib.suppress(psutil.NoSuchProcess):
        family = [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]
        for process in family:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.send_signal(signal.SIGINT)
        for process in psutil.wait_procs(family, timeout=2)[1]:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
