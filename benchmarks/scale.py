"""The workflow's real jobs, each in a process of its own: time as a run grows, and peak memory."""

import contextlib
import subprocess
import sys
import tempfile
from typing import NamedTuple

from tabulate import tabulate

from fairroll.pipeline import studies
from fairroll.pipeline.config import Config
from fairroll.pipeline.layout import Layout, lay_out
from fairroll.pipeline.studies.abilities import USUAL

DEFAULT = Config().samples
MOST_MB = 300

# Linux counts a parent's memory in its child's peak, so a bare Python starts each job.
METER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def report() -> str:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        return f"{growth()}\n\n{peaks()}"


def growth() -> str:
    """One method's job. Start-up and the side checks cost the same at any size."""
    sizes = [DEFAULT * times for times in (1, 10, 100)]
    costs = [simulate(lay_out("abilities", Config(samples=n, shard_size=n)), USUAL) for n in sizes]
    extra = [""] + [
        f"{(costs[i].seconds - costs[i - 1].seconds) / (sizes[i] - sizes[i - 1]) * 1e6:.2f}"
        for i in range(1, len(sizes))
    ]
    rows = [
        (f"{size:,}", f"{cost.seconds:.1f}", more, f"{cost.megabytes:.0f}")
        for size, cost, more in zip(sizes, costs, extra, strict=True)
    ]
    headers = ("4d6, drop the lowest: histories", "CPU (s)", "Per extra million (s)", "Peak (MB)")
    return tabulate(rows, headers, tablefmt="github", disable_numparse=True)


def peaks() -> str:
    """Every job at ten times the default size, and the heaviest of each kind."""
    rows = []
    for name in studies.NAMES:
        study = lay_out(name, Config(samples=10 * DEFAULT))
        megabytes = (
            measure("exact", study.exact_order, study.exact).megabytes,
            max(simulate(study, job).megabytes for job in study.shard_orders),
            measure("collect", study.collect_order, study.exact).megabytes,
        )
        verdict = "met" if max(megabytes) < MOST_MB else "MISSED"
        rows.append((name, *(f"{peak:.0f}" for peak in megabytes), f"{MOST_MB} MB: {verdict}"))
    headers = (f"Peak (MB) at {10 * DEFAULT:,}", "Exact", "Heaviest simulation", "Check", "Target")
    return tabulate(rows, headers, tablefmt="github", disable_numparse=True)


def simulate(study: Layout, job: str) -> Cost:
    return measure("simulate", study.shard_orders[job], study.shard_pattern.format(job=job))


def measure(*step: str) -> Cost:
    """Run a step as its rule does."""
    command = [sys.executable, "-c", METER, sys.executable, "-m", "fairroll.pipeline", *step]
    seconds, peak = subprocess.check_output(command).split()[-2:]
    return Cost(float(seconds), int(peak) / 1e6)
