"""Distributions into a table, a row per outcome, and back again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from fairroll.distribution import Distribution
from fairroll.pipeline.jobs import Key, Results
from fairroll.pipeline.tables import read_table, write_table

# The columns of subject, variant, statistic and engine.
_LABELS = range(4)


@dataclass(frozen=True)
class Stored:
    """The distributions in a file, by engine, and the record of what made them."""

    exact: Results
    simulated: Results
    about: Mapping[str, Any]


def write_distributions(path: Path, keys: Sequence[str], stored: Stored) -> None:
    """Write both engines' distributions to one Parquet file."""
    items = [*stored.exact.items(), *stored.simulated.items()]
    results = [result for _, result in items]
    owner = np.repeat(np.arange(len(items), dtype=np.int32), [len(r.values) for r in results])
    labels = [[(*key, result.engine)[i] for key, result in items] for i in _LABELS]
    is_exact = np.array([result.samples is None for result in results], dtype=bool)[owner]

    def joined(parts: list[Any], kind: type) -> Any:
        return np.concatenate([np.empty(0, kind), *parts], dtype=kind, casting="unsafe")

    columns = [
        *(np.array(texts, object)[owner] for texts in labels),
        joined([result.values for result in results], np.float64),
        joined([result.probabilities for result in results], np.float64),
        pa.array(joined([result.weights for result in results], np.int64), mask=is_exact),
    ]
    write_table(path, "distributions", keys, columns, stored.about)


def read_distributions(path: Path) -> Stored:
    """Read what `write_distributions` wrote."""
    table, about = read_table(path, "distributions", coded=_LABELS)
    stored = Stored({}, {}, about)
    if not len(table):
        return stored
    labels = [table.column(i).combine_chunks() for i in _LABELS]
    changes = np.any([np.diff(label.indices.to_numpy()) != 0 for label in labels], axis=0)
    edges = [0, *(np.flatnonzero(changes) + 1).tolist(), len(table)]
    starts = np.array(edges[:-1])
    texts = (np.array(x.dictionary.to_pylist(), object)[x.indices.take(starts)] for x in labels)
    names = zip(*texts, strict=True)
    values, chances = table["value"].to_numpy(), table["probability"].to_numpy()
    counts = table["count"].fill_null(0).to_numpy()
    for (start, end), (*key, engine) in zip(pairwise(edges), names, strict=True):
        outcomes = values[start:end]
        if np.array_equal(outcomes, np.round(outcomes)):
            outcomes = outcomes.astype(np.int64)
        if engine == "exact":
            stored.exact[Key(*key)] = Distribution(outcomes, chances[start:end])
        else:
            rolled = counts[start:end]
            stored.simulated[Key(*key)] = Distribution(outcomes, rolled, int(rolled.sum()))
    return stored
