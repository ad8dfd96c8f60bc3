"""Result tables on disk: Parquet files that say what made them."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from fairroll.errors import FairRollError
from fairroll.files import atomic

FORMAT_VERSION = 1
_STAMP = b"fairroll"


@dataclass(frozen=True)
class Column:
    """A column's Arrow type and what it holds."""

    kind: str
    meaning: str


_STATISTIC = Column("string", "What is measured.")
_ENGINE = Column("string", "'exact' or 'simulated'.")
_SAMPLES = Column("int64", "How many rolls or games were counted. Empty if exact.")

# In every table these follow two text columns that the study names: its subject and its variant.
SCHEMAS: dict[str, dict[str, Column]] = {
    "distributions": {
        "statistic": _STATISTIC,
        "engine": _ENGINE,
        "value": Column("float64", "One outcome. For a yes-or-no statistic, 1 is yes."),
        "probability": Column("float64", "Its chance, or its share of the simulated rolls."),
        "count": Column("int64", "How many times it was rolled. Empty if exact."),
    },
    "summary": {
        "statistic": _STATISTIC,
        "engine": _ENGINE,
        "mean": Column("float64", "The average. For a yes-or-no statistic, the chance of yes."),
        "sd": Column("float64", "The standard deviation."),
        "p05": Column("float64", "The smallest value whose cumulative probability reaches 5%."),
        "p50": Column("float64", "The same for 50%: the median."),
        "p95": Column("float64", "The same for 95%."),
        "samples": _SAMPLES,
        "se": Column("float64", "The standard error of the mean. Empty if exact."),
    },
    "agreement": {
        "statistic": _STATISTIC,
        "samples": Column("int64", "How many rolls or games were counted."),
        "test": Column("string", "The bound that was used, or 'none' if no exact answer exists."),
        "distance": Column("float64", "How far the simulation is from the exact answer."),
        "bound": Column("float64", "The distance at which the build would have failed."),
    },
}


def write_table(
    path: Path, kind: str, keys: Sequence[str], columns: Sequence[Any], about: Mapping[str, Any]
) -> None:
    """Write the columns of a table of one of the `SCHEMAS`, atomically, with `about` attached."""
    stamp = {"format_version": FORMAT_VERSION, "package_version": version("fairroll"), "kind": kind}
    fields = [(key, "string") for key in keys] + [(n, c.kind) for n, c in SCHEMAS[kind].items()]
    schema = pa.schema(fields, metadata={_STAMP: json.dumps({**stamp, **about})})
    with atomic(path) as scratch, scratch.open("wb") as file:
        table = pa.Table.from_arrays(list(columns), schema=schema)
        pq.write_table(table, file, compression="zstd", write_page_checksum=True)


def read_table(path: Path, kind: str) -> tuple[pa.Table, dict[str, Any]]:
    """A table and the record of what made it. A file that is not one of ours is named."""
    try:
        table = pq.ParquetFile(pa.BufferReader(path.read_bytes()), page_checksum_verification=True)
        about = json.loads((table.schema_arrow.metadata or {}).get(_STAMP, "{}"))
        _check_stamp(path, kind, about, table.schema_arrow.names)
        return table.read(use_threads=False), about
    except FairRollError:
        raise
    except FileNotFoundError:
        raise FairRollError(f"{path} is missing. Run `make` or `fairroll build`.") from None
    except (OSError, ValueError, pa.ArrowException):
        raise unusable(path, "is cut short or damaged") from None


def unusable(path: Path, reason: str) -> FairRollError:
    """The error for a result file that must be made again."""
    return FairRollError(f"{path} {reason}. Delete it, then run `make` or `fairroll build`.")


def _check_stamp(path: Path, kind: str, about: object, names: list[str]) -> None:
    if not isinstance(about, dict) or not isinstance(about.get("format_version"), int):
        raise unusable(path, "was not written by Fair Rolls")
    if about["format_version"] > FORMAT_VERSION:
        raise FairRollError(
            f"{path} has format {about['format_version']}, newer than this Fair Rolls reads "
            f"({FORMAT_VERSION}). Upgrade, or delete it and run `make` or `fairroll build`."
        )
    if about.get("kind") != kind or names[2:] != list(SCHEMAS[kind]):
        raise unusable(path, f"is not a Fair Rolls {kind} table")
