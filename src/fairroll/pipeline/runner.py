"""Run Snakemake on a report for `fairroll`, which shows progress and one plain outcome."""

import contextlib
import io
import json
import logging
import shutil
import signal
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from snakemake.cli import args_to_api, parse_args
from snakemake.logging import logger
from tqdm import tqdm

from fairroll.errors import FairRollError
from fairroll.pipeline.failures import DISK_FULL, NO_SPACE

# With less room than this, a failure that does not say why is put down to the disk.
_SCANT_BYTES = 1 << 20
_LAST_LINES = 25
_BAR = "{percentage:3.0f}%|{bar:20}| {n_fmt}/{total_fmt} steps, {elapsed}, {desc}"


def run_snakemake(
    folder: Path, targets: Sequence[str], cores: int | None, overrides: Mapping[str, Any]
) -> None:
    """Make the targets of a report. Raises `FairRollError` with the cause if that fails."""
    arguments = [*targets, "--cores", str(cores or "all")]
    if overrides:
        arguments += ["--config", *(f"{key}={json.dumps(v)}" for key, v in overrides.items())]
    with contextlib.chdir(folder), tqdm(total=0, disable=None, leave=False, bar_format=_BAR) as bar:
        watcher = _Watcher(bar)
        with contextlib.redirect_stderr(io.StringIO()):  # It announces the profile.
            parser, parsed = parse_args(arguments)
        # The limit is for clusters. Its timers keep waking the scheduler, and outlast the last job.
        if parsed.executor is None:
            parsed.max_jobs_per_timespan = None
        logger.addFilter(watcher)
        usual = signal.signal(signal.SIGINT, watcher.interrupt)
        try:
            if args_to_api(parsed, parser):
                return
        except SystemExit as refusal:
            watcher.causes.append(str(refusal))
        finally:
            signal.signal(signal.SIGINT, usual)
            logger.removeFilter(watcher)
            if watcher.interrupted:
                raise KeyboardInterrupt from None
        cause = "\n".join(dict.fromkeys(watcher.causes or watcher.errors))
        if NO_SPACE.search(cause) or shutil.disk_usage(".").free < _SCANT_BYTES:
            cause = DISK_FULL
        raise FairRollError(cause)


class _Watcher(logging.Filter):
    """Takes Snakemake's events in place of its own display."""

    def __init__(self, bar: "tqdm[Any]") -> None:
        self.bar, self.interrupted = bar, False
        self.rules = {"all", "results"}
        self.causes: list[str] = []
        self.errors: list[str] = []

    def filter(self, record: Any) -> bool:
        event = getattr(record, "event", None)
        if event == "progress":
            self.bar.n, self.bar.total = record.done, record.total
        elif event == "job_info":
            self.bar.set_description_str(record.rule_name)
            if self.bar.disable and record.rule_name not in self.rules:
                self.rules.add(record.rule_name)
                print(f"Running {record.rule_name}", file=sys.stderr)
        elif event == "job_error":
            self.causes.append(_why(record.rule_name, [Path(log) for log in record.log]))
        elif record.levelno >= logging.ERROR:
            self.errors.append(record.getMessage().strip())
        return False

    def interrupt(self, *_: object) -> None:
        # Snakemake takes Ctrl-C for a plain failure, and its event loop may break noisily.
        self.interrupted, sys.stderr = True, io.StringIO()
        raise KeyboardInterrupt


def _why(rule: str, logs: list[Path]) -> str:
    said = "".join(log.read_text("utf-8", "replace") for log in logs if log.is_file())
    silent = f"The rule '{rule}' stopped early. Run the same command again to finish the build."
    return "\n".join(said.strip().splitlines()[-_LAST_LINES:]) or silent
