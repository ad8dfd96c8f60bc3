"""Interruptions and accidents, on one small study."""

import os
import signal
import time

import pytest

from fairroll.pipeline import steps, studies
from fairroll.pipeline.config import Config
from fairroll.pipeline.store import read_distributions
from tests.workflow.reports import Report

TARGET = "results/mechanics/distributions.parquet"
CONFIG = {"samples": 200_000, "side_samples": 1_000}
BUILD = ("snakemake", TARGET, "--cores", 2)


def counts(report):
    return read_distributions(report.folder / TARGET).simulated


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    config, file = Config(**CONFIG), tmp_path_factory.mktemp("calm") / "mechanics.parquet"
    (job,) = studies.load("mechanics").jobs(config)
    steps.simulate("mechanics", job, config.seed, file)
    return read_distributions(file).simulated


@pytest.fixture
def report(tmp_path):
    return Report.new(tmp_path, CONFIG)


def wait_for_a_step(report, process):
    while not list(report.folder.glob("results/logs/**/*.log")):
        assert process.poll() is None, process.stdout.read()
        time.sleep(0.02)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_the_same_command_finishes_an_interrupted_build(report, undisturbed, how):
    process = report.start(*BUILD)
    wait_for_a_step(report, process)
    os.killpg(process.pid, how)
    process.communicate()
    assert not (report.folder / TARGET).exists()
    report.run(*BUILD)
    assert counts(report) == undisturbed


def test_ctrl_c_ends_fairroll_build_quietly(report):
    process = report.start("fairroll", "build")
    wait_for_a_step(report, process)
    os.killpg(process.pid, signal.SIGINT)
    assert "Traceback" not in process.communicate()[0]
    assert process.returncode == 130


@pytest.mark.slow
def test_two_builds_in_one_folder_take_turns(report, undisturbed):
    processes = [report.start(*BUILD) for _ in range(2)]
    outputs = [process.communicate()[0] for process in processes]
    assert [process.returncode for process in processes] == [0, 0], outputs
    assert sum("Nothing to be done" in output for output in outputs) == 1
    assert counts(report) == undisturbed


@pytest.mark.slow
def test_shards_give_the_same_counts_and_a_damaged_one_is_named(report, undisturbed):
    report.configure(CONFIG | {"shard_size": 100_000})
    report.run(*BUILD)
    assert counts(report) == undisturbed
    shard = next(report.folder.glob("results/mechanics/simulated/*.2-of-2.parquet"))
    shard.write_bytes(shard.read_bytes()[:100])
    assert f"{shard.name} is cut short or damaged. Delete it" in report.run(*BUILD, status=1)
    shard.unlink()
    report.run(*BUILD)
    assert counts(report) == undisturbed
