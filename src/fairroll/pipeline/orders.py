"""A step's instructions, as a file named after its contents.

Rules take an order as an input. Users' text thus never reaches a shell, and a changed setting
makes a new file, which reruns the steps that read it and no others.
"""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from pathlib import Path

from fairroll.files import write_text
from fairroll.pipeline.jobs import Job
from fairroll.text import slug

FOLDER = Path(".snakemake/orders")
_VERSION = version("fairroll")


@dataclass(frozen=True)
class Order:
    """Which jobs of a study to work out. Exact steps have no seed."""

    study: str
    jobs: tuple[Job, ...]
    seed: int | None = None
    shard: tuple[int, int] = (0, 1)
    shard_files: tuple[str, ...] = ()
    """What to collect. A large run has too many to list on a command line."""
    settings: Mapping[str, str] = field(default_factory=dict)
    """What the collected tables record of the config."""

    def file(self) -> str:
        """Write this order unless it is there already, and give its path."""
        text = json.dumps({**asdict(self), "package_version": _VERSION}, indent=1)
        path = FOLDER / f"{self.study}-{hashlib.sha256(text.encode()).hexdigest()[:16]}.json"
        if not path.is_file() or path.read_bytes() != text.encode():
            write_text(path, text)
        return path.as_posix()

    @classmethod
    def read(cls, path: Path) -> "Order":
        """The order in a file."""
        given = json.loads(path.read_bytes())
        jobs = tuple(Job(**job) for job in given["jobs"])
        shard, files = tuple(given["shard"]), tuple(given["shard_files"])
        return cls(given["study"], jobs, given["seed"], shard, files, given["settings"])


def shard_name(job: str, shard: Sequence[int]) -> str:
    """The stem of the file that holds one shard of a job."""
    index, count = shard
    return slug(job) if count == 1 else f"{slug(job)}.{index + 1}-of-{count}"
