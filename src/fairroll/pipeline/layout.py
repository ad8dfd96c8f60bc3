"""The files that the workflow reads and writes."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fairroll.pipeline import studies
from fairroll.pipeline.config import Config
from fairroll.pipeline.jobs import Job
from fairroll.pipeline.orders import Order, shard_name
from fairroll.pipeline.sources import sources
from fairroll.pipeline.tables import SCHEMAS


@dataclass(frozen=True)
class Layout:
    """A study's inputs and outputs, as paths from the report's folder."""

    code: list[str]
    exact_order: str
    shard_orders: dict[str, str]
    collect_order: str
    exact: str
    shard_pattern: str
    shards: list[str]
    tables: list[str]

    def shard_order(self, wildcards: Any) -> str | list[str]:
        """The order for the shard that Snakemake asks for."""
        return self.shard_orders.get(wildcards.job, [])


def lay_out(study: str, config: Config) -> Layout:
    """Plan a study's jobs under a config, and write their orders."""
    jobs = tuple(studies.load(study).jobs(config))
    pattern = f"results/{study}/simulated/{{job}}.parquet"
    shard_orders = {
        shard_name(job.name, (index, count)): Order(study, (job,), config.seed, (index, count))
        for job in jobs
        for count in [config.shards(job.samples) if job.shardable else 1]
        for index in range(count)
    }
    shards = [pattern.format(job=name) for name in shard_orders]
    unsized = tuple(Job(job.name, job.rule, 0, job.options) for job in jobs)
    collect = Order(study, jobs, config.seed, shard_files=tuple(shards), settings=config.recorded)
    return Layout(
        code=sources("fairroll.pipeline.__main__", f"{studies.__name__}.{study}"),
        exact_order=Order(study, unsized).file(),
        shard_orders={name: order.file() for name, order in shard_orders.items()},
        collect_order=collect.file(),
        exact=f"results/{study}/exact.parquet",
        shard_pattern=pattern,
        shards=shards,
        tables=[f"results/{study}/{kind}.parquet" for kind in SCHEMAS],
    )


def chapter_files() -> list[str]:
    """What the book is written from, leaving out its build folder and editors' hidden files."""
    folders = [path for path in Path("book").glob("[!.]*") if path.name != "_build"]
    found = [*folders, *(path for top in (*folders, Path("docs")) for path in top.rglob("[!.]*"))]
    return sorted(str(path) for path in (*found, Path("CITATION.cff")) if path.is_file())


def rule_graph(rules: Iterable[Any], target: str) -> str:
    """As JSON, each of Snakemake's rules that a target needs, with the rules that feed it."""
    needs = {}
    for rule in rules:
        # One file of each folder will do, and a large run has very many.
        files = {Path(file).parent: file for file in rule.input if isinstance(file, str)}.values()
        needs[rule.name] = [other.name for other in rules if any(map(other.is_producer, files))]
    wanted = [target]
    for name in wanted:
        wanted += [earlier for earlier in needs[name] if earlier not in wanted]
    return json.dumps({name: earlier for name, earlier in needs.items() if name in wanted})
