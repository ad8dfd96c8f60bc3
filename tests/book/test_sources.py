"""What can be checked without building."""

import csv
import re
from importlib.metadata import version
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
TYPED = re.compile(r"(?<![\w.-])\d+(\.\d+|,\d{3}| ?%)")
# Names and conventions, which are not results.
NOT_RESULTS = re.compile(r"\b3\.5\b|\b9?5%|CC BY 4\.0|<https?:\S+>|\(https?:\S+\)")


def typed_numbers(text):
    prose = re.sub(r"```.*?```|`[^`]*`|\$\$.*?\$\$|\$[^$]*\$", "", text, flags=re.S)
    return [found[0] for found in TYPED.finditer(NOT_RESULTS.sub("", prose))]


@pytest.mark.parametrize("chapter", sorted(ROOT.glob("book/*.md")), ids=lambda path: path.name)
def test_no_result_is_typed_by_hand(chapter):
    assert typed_numbers(chapter.read_text()) == []


def test_that_check_sees_a_typed_result():
    text = "4d6 is worth 18.8 in 62% of 1,000 games, or {eval}`f(0.5)`."
    assert typed_numbers(text) == ["18.8", "62%", "1,000"]


def test_the_readme_quotes_three_published_findings():
    with (ROOT / "results/published/findings.csv").open() as file:
        sentences = [row["sentence"] for row in csv.DictReader(file)]
    readme = " ".join((ROOT / "README.md").read_text().split())
    assert sum(sentence in readme for sentence in sentences) == 3


def test_the_citation_has_the_packages_version():
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text())
    assert citation["version"] == version("fairroll")
