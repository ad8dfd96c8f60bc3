"""The files that the workflow reads and writes for a study."""

from dataclasses import dataclass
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
