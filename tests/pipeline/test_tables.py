import json
import re
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairroll.distribution import Distribution
from fairroll.errors import FairRollError
from fairroll.pipeline.jobs import Key
from fairroll.pipeline.store import Stored, read_distributions, write_distributions
from fairroll.pipeline.tables import SCHEMAS, read_table

HERE = Path(__file__).parent
KEYS = st.builds(Key, st.text(max_size=3), st.sampled_from("ab"), st.sampled_from("xy"))
TALLIES = st.dictionaries(
    st.integers(-9, 9).map(lambda n: n / 2), st.integers(1, 10**12), min_size=1
)


def results(build):
    return st.dictionaries(KEYS, TALLIES.map(lambda t: build([*t], [*t.values()])), max_size=4)


@given(results(Distribution.exact), results(Distribution.counted))
def test_distributions_survive_the_disk(tmp_path_factory, exact, simulated):
    path = tmp_path_factory.getbasetemp() / "trip.parquet"
    write_distributions(path, ["a", "b"], Stored(exact, simulated, {"seed": 3}))
    stored = read_distributions(path)
    assert (stored.exact, stored.simulated, stored.about["seed"]) == (exact, simulated, 3)


def test_distributions_that_straddle_row_groups_survive(tmp_path):
    exact = {Key(name, "b", "c"): Distribution.exact(range(50_000)) for name in "zyx"}
    simulated = {key: Distribution.counted([1, 2], [3, 4]) for key in exact}
    path = tmp_path / "long.parquet"
    write_distributions(path, ["a", "b"], Stored(exact, simulated, {}))
    assert pq.read_metadata(path).num_row_groups > 2
    stored = read_distributions(path)
    assert (stored.exact, stored.simulated) == (exact, simulated)


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "table.parquet"
    d100 = {Key("a", "b", "c"): Distribution.exact(range(100))}
    write_distributions(path, ["a", "b"], Stored(d100, {}, {}))
    return path


def restamp(path):
    table = pq.read_table(path)
    stamp = json.loads(table.schema.metadata[b"fairroll"]) | {"format_version": 99}
    pq.write_table(table.replace_schema_metadata({"fairroll": json.dumps(stamp)}), path)


def flip_a_bit(path):
    data = bytearray(path.read_bytes())
    column = pq.read_metadata(path).row_group(0).column(4)
    data[column.data_page_offset - 5] ^= 1
    path.write_bytes(data)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-40]), "cut short or damaged"),
        (lambda path: path.write_bytes(b""), "cut short or damaged"),
        (flip_a_bit, "cut short or damaged"),
        (lambda path: pd.DataFrame({"a": [1]}).to_parquet(path), "not written by Fair Rolls"),
        (restamp, "has format 99, newer"),
        (Path.unlink, "is missing"),
    ],
)
def test_a_bad_file_is_named_with_the_way_to_rebuild_it(path, spoil, message):
    spoil(path)
    with pytest.raises(FairRollError, match=f"{re.escape(str(path))}.*{message}.*fairroll build"):
        read_distributions(path)


def test_one_kind_of_table_is_not_taken_for_another(path):
    with pytest.raises(FairRollError, match="not a Fair Rolls summary table"):
        read_table(path, "summary")


def test_format_1_still_opens():
    stored = read_distributions(HERE / "format-1/distributions.parquet")
    key = Key("1", "pf", "point_buy")
    assert stored.exact[key].mean == pytest.approx(3)
    assert stored.simulated[key].samples == stored.about["samples"] == 100
    for kind in ("summary", "agreement"):
        assert read_table(HERE / f"format-1/{kind}.parquet", kind)[0]["method"][0].as_py() == "1"


@pytest.mark.parametrize("kind", SCHEMAS)
def test_the_manual_documents_each_column(kind):
    manual = (HERE.parents[1] / "docs/results.md").read_text()
    section = manual.split(f"### {kind}.parquet")[1].split("\n#")[0]
    assert re.findall(r"^\| `(\w+)`", section, re.M) == list(SCHEMAS[kind])
