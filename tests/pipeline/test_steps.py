import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from fairroll import abilities
from fairroll.distribution import Distribution
from fairroll.errors import FairRollError
from fairroll.pipeline import agreement, steps, studies
from fairroll.pipeline.config import SMALLEST_SHARD, Config
from fairroll.pipeline.jobs import Key
from fairroll.pipeline.orders import Order, shard_name
from fairroll.pipeline.sources import sources
from fairroll.pipeline.store import read_distributions
from fairroll.sampling import Plan


def run(folder, name="35", shards=1, samples=100_000, seed=1):
    """All three steps, for one method."""
    config = Config(samples=samples, side_samples=1_000)
    jobs = tuple(job for job in studies.load("abilities").jobs(config) if job.name == name)
    steps.exact(Order("abilities", jobs), folder / "exact.parquet")
    files = [folder / f"{shard_name(name, (i, shards))}.parquet" for i in range(shards)]
    for index, file in enumerate(files):
        steps.simulate(Order("abilities", jobs, seed, (index, shards)), file)
    order = Order("abilities", jobs, seed, shard_files=tuple(map(str, files)))
    steps.collect(order, folder / "exact.parquet", folder)
    return order


def test_the_summary_has_the_promised_rows_and_columns(tmp_path):
    run(tmp_path, "4")
    summary = pd.read_parquet(tmp_path / "summary.parquet")
    columns = "method system statistic engine mean sd p05 p50 p95 samples se"
    assert list(summary) == columns.split()
    assert set(summary.statistic) == {"point_buy", "median_score", "total", "modifiers"}
    cost = summary.query("statistic == 'point_buy'").set_index(["engine", "system"])
    systems = [("exact", name) for name in ("pf", "3.5", "4e", "5e")]
    assert list(cost.index) == [*systems, ("simulated", "pf")]
    assert cost.loc[("exact", "pf"), "mean"] == pytest.approx(18.8287037)
    assert cost.loc[("simulated", "pf"), "se"] == pytest.approx(11.38 / math.sqrt(1e5), rel=0.02)


def test_a_file_records_what_made_it(tmp_path):
    run(tmp_path, seed=7, samples=500)
    about = read_distributions(tmp_path / "35.parquet").about
    assert (about["rule"], about["seed"], about["samples"]) == ("4d6rr1kh3", 7, 500)
    assert about["format_version"] == 1
    assert about["package_version"][0].isdigit()


def test_shards_add_up_to_the_unsharded_counts(tmp_path):
    counts = []
    for shards, seed in ((1, 1), (3, 1), (1, 2)):
        run(tmp_path, shards=shards, samples=200_001, seed=seed)
        counts.append(read_distributions(tmp_path / "distributions.parquet").simulated)
    assert counts[0] == counts[1] != counts[2]


@pytest.mark.parametrize("name", studies.NAMES)
def test_every_study_can_run_the_last_of_the_smallest_shards(name):
    config = Config(samples=2 * SMALLEST_SHARD + 1, shard_size=SMALLEST_SHARD, side_samples=1)
    study = studies.load(name)
    job = max(study.jobs(config), key=lambda job: job.samples)
    shards = config.shards(job.samples)
    results = study.simulate(job, Plan(job.samples, 1, (shards - 1, shards)))
    assert all(result.samples for result in results.values())


def test_rerolling_once_where_the_rule_says_always_fails_the_build(tmp_path, monkeypatch):
    honest, once = abilities.simulate, abilities.parse_method("4d6ro1kh3")
    monkeypatch.setattr(abilities, "simulate", lambda _, *rest, **kw: honest(once, *rest, **kw))
    with pytest.raises(FairRollError, match=r"disagree.*point_buy of '35'"):
        run(tmp_path)
    assert not (tmp_path / "summary.parquet").exists()


@pytest.mark.parametrize("change", [{"seed": 2}, {"shard_files": ("other.parquet",)}])
def test_a_shard_from_another_run_is_refused(tmp_path, monkeypatch, change):
    monkeypatch.chdir(tmp_path)
    order = run(tmp_path, samples=10)
    Path("other.parquet").write_bytes(Path("35.parquet").read_bytes())
    with pytest.raises(FairRollError, match="holds the results of another job"):
        steps.collect(replace(order, **change), tmp_path / "exact.parquet", tmp_path)


@pytest.mark.parametrize("samples", [1, 5, 200])
def test_the_bound_holds_at_any_sample_size(samples):
    d6, rng = Distribution.exact(range(6)), np.random.default_rng(0)
    runs = (Distribution.from_samples(rng.integers(6, size=samples)) for _ in range(500))
    checks = [agreement.dkw(d6, rolled, 0.1) for rolled in runs]
    assert np.mean([check.distance > check.bound for check in checks]) <= 0.1


def test_false_alarms_add_up_to_under_one_build_in_a_million():
    coin, tosses = Distribution.exact([0, 1]), Distribution.counted([0, 1], [50, 50])
    keys = [Key(str(n), "", "") for n in range(30)]
    twins = (dict.fromkeys(keys, result) for result in (coin, tosses))
    checks = agreement.check_study(studies.load("normal"), {}, *twins)
    spent = sum(2 * math.exp(-2 * 100 * check.bound**2) for check in checks.values())
    assert 0 < spent * len(studies.NAMES) < 1e-6


def test_a_method_that_only_the_users_prices_cover_is_left_out_of_the_rest():
    table = {str(score): score for score in range(1, 21)}
    config = Config(samples=10, system="wide", prices={"wide": table}, methods={"d20": "1d20"})
    study = studies.load("abilities")
    job = study.jobs(config)[-1]
    assert study.exact(job)[Key("d20", "wide", "point_buy")].mean == pytest.approx(63)
    assert {key.variant for key in study.simulate(job, Plan(10, 1))} == {"wide"}


def test_a_study_depends_on_its_own_code_alone():
    def packages(study):
        files = sources("fairroll.pipeline.__main__", f"fairroll.pipeline.studies.{study}")
        return {Path(file).parent.name for file in files}

    assert packages("normal") == {"fairroll", "pipeline", "studies", "sampling", "normal"}
    assert packages("abilities") - packages("normal") == {"abilities", "dice"}
    assert any(file.endswith("strong-38.csv") for file in sources("fairroll.abilities"))
