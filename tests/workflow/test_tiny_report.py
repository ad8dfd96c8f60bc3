"""The real workflow, from config to book."""

import os
import re
from contextlib import contextmanager

import pandas as pd
import pytest

from fairroll.pipeline import studies
from fairroll.report.results import load
from fairroll.text import csv_cell, slug
from tests.book.anchors import soup
from tests.workflow.reports import NAMES, TINY


@contextmanager
def edited(path, text):
    """Append to a file, then put it back as it was, to the nanosecond."""
    content, stat = path.read_bytes(), path.stat()
    path.write_bytes(content + text.encode())
    try:
        yield
    finally:
        path.write_bytes(content)
        os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))


def test_a_second_run_does_nothing(tiny):
    assert "Nothing to be done" in tiny.run("snakemake", "--cores", "all")


def test_a_changed_chapter_reruns_only_the_book(tiny):
    with edited(tiny.folder / "book/party.md", "\nMore.\n"):
        assert tiny.would_run() == {"book": 1}


def test_changed_code_reruns_what_depends_on_it(tiny):
    with edited(tiny.folder.parent / "src/fairroll/normal/simulate.py", "# more\n"):
        assert set(tiny.would_run()) == {"exact_normal", "simulate_normal", "check_normal", "book"}


def test_a_new_method_reruns_no_other_simulation(tiny, tmp_path):
    (tmp_path / "more.yaml").write_text("methods:\n  heroic: 5d6 keep 3, total >= 80")
    rules = ("exact_abilities", "simulate_abilities", "check_abilities", "method_pages", "book")
    assert tiny.would_run("--configfile", tmp_path / "more.yaml") == dict.fromkeys(rules, 1)


def test_a_new_seed_reruns_every_simulation_and_nothing_exact(tiny):
    jobs = tiny.would_run("--config", "seed=2")
    assert jobs["simulate_abilities"] == len(load("abilities", tiny.folder).jobs)
    assert all(f"simulate_{name}" in jobs and f"exact_{name}" not in jobs for name in studies.NAMES)


@pytest.mark.parametrize("name", studies.NAMES)
def test_everything_is_worked_out_twice_and_documented(tiny, name):
    stored = load(name, tiny.folder).stored
    assert {key.subject for key in stored.simulated.keys() - stored.exact.keys()} <= {"matrix"}
    # Neither is a chance: one is a score that we give, and the other sets the size of a trial.
    once = {key.statistic for key in stored.exact.keys() - stored.simulated.keys()}
    assert once <= {"simplicity", "rolls_to_catch"}
    statistics = {re.sub(r"\d+", "N", key.statistic) for key in stored.exact}
    assert statistics <= studies.load(name).statistics.keys()


@pytest.mark.parametrize("name", NAMES)
def test_a_users_name_stays_text(tiny, name):
    site = tiny.folder / "book/_build/html"
    own_page = f"methods/{slug(name)}"
    for page in (own_page, "budget", "house-rules", "party", "snakes-boards", "narrative-dice"):
        texts = soup(site / f"{page}.html").select("article :is(h1, td)")
        assert name in {text.text.removesuffix("#") for text in texts}, page
    (buckets,) = site.glob("_downloads/*/buckets.csv")
    assert csv_cell(name) in set(pd.read_csv(buckets)["Method"])
    assert not list(tiny.folder.parent.rglob("x"))
    assert not list(tiny.folder.parent.rglob("x.*"))


def test_verify_blames_the_sample_size_and_then_accepts_its_own_results(tiny):
    output = tiny.run("fairroll", "verify", status=1)
    assert f"samples {TINY['samples']} (published: 1000000)" in output
    assert "system: value is 3.5, published as pf" in output
    assert not re.search(r"exact: (?!in this build, but not published)", output)
    tiny.run("fairroll", "verify", "--update")
    assert "The same as published" in tiny.run("fairroll", "verify")


def test_a_failed_book_leaves_the_last_good_one_and_is_not_taken_for_a_success(tiny):
    site, stamp = tiny.folder / "book/_build/html", tiny.folder / "book/_build/html/build.json"
    before, record = (site / "agreement.html").read_bytes(), stamp.read_bytes()
    with edited(tiny.folder / "book/agreement.md", '\n```{code-cell}\nclaim(0, "lies")\n```\n'):
        output = tiny.run("fairroll", "build", "--cores", 1, status=2)
    assert 'no longer support "lies"' in output
    assert "book/agreement.md failed" in output
    assert "Traceback" not in output
    assert (site / "agreement.html").read_bytes() == before
    assert tiny.would_run() == {"book": 1}
    stamp.write_bytes(record)
