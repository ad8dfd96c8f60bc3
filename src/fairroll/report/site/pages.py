"""The generated parts of pages that need no kernel: lists of findings, files and versions."""

import html
import platform
import shutil
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

import pandas as pd

from fairroll.files import write_text
from fairroll.pipeline import codes, studies
from fairroll.pipeline.tables import SCHEMAS
from fairroll.report.exhibits import Finding, Table
from fairroll.report.findings import all_findings
from fairroll.report.myst import to_myst
from fairroll.report.results import load
from fairroll.report.site.citation import Citation
from fairroll.report.site.rule_graph import rule_graph
from fairroll.text import markdown
from fairroll.wording import about, listed, number

_PACKAGES = ("fairroll", "numpy", "scipy", "pandas", "pyarrow", "snakemake", "jupyter-book")


def write_cite(book: Path, site_url: str) -> None:
    """How to cite the report."""
    citation = Citation.read(site_url)
    text = f"## Plain text\n\n```text\n{citation.text}\n```"
    _write(book, "cite", [text, f"## BibTeX\n\n```bibtex\n{citation.bibtex}\n```"])


def write_data(book: Path, names: Sequence[str]) -> None:
    """The result tables of these studies, with what their codes mean."""
    (book / "data").mkdir(parents=True)
    blocks = [to_myst(tests(), book)]
    for name in names:
        load(name).check()
        links = []
        for kind in SCHEMAS:
            file = f"data/{name}-{kind}.parquet"
            shutil.copyfile(load(name).folder / f"{kind}.parquet", book / file)
            size = about((book / file).stat().st_size / 1000)
            links.append(f"- [{name}-{kind}.parquet](path:/{file}) ({size} kB)")
        heading = f"## {markdown(studies.load(name).title)}"
        blocks += [heading, "\n".join(links), to_myst(study_codes(name), book)]
    _write(book, "data", blocks)


def tests() -> Table:
    """What the codes in an agreement table mean."""
    data = pd.DataFrame(codes.TESTS.items(), columns=["Test", "Meaning"])
    return Table("agreement-tests", "The codes in the test column of an agreement table.", data)


def study_codes(name: str) -> Table:
    """What a study's own columns, and the codes in them, mean."""
    study = studies.load(name)
    rows = [(column, "column", meaning) for column, meaning in study.columns.items()]
    for column, known in codes.meanings(study, load(name).jobs.values()).items():
        rows += [(code, column, meaning) for code, meaning in known.items()]
    caption = (
        "This study's first two columns, and the codes in its tables. "
        "N stands for a number, and a word in angle brackets for any text."
    )
    data = pd.DataFrame(rows, columns=["Name", "Kind", "Meaning"])
    return Table(f"data-{name.replace('_', '-').lower()}", caption, data)


def write_explorer(book: Path) -> None:
    """The explorer's data and chart library."""
    from fairroll.report.site import explorer

    explorer.write_explorer(book / "_static", Citation.read("").version)


def write_findings(book: Path) -> None:
    """The list of findings."""
    citation, blocks = Citation.read(""), []
    for heading, findings in all_findings().items():
        blocks += [f"## {heading}", *(_finding(finding, citation) for finding in findings)]
    _write(book, "findings", blocks)


def write_methods(book: Path) -> None:
    """The table of every method."""
    from fairroll.report.chapters import methods

    _write(book, "methods", [to_myst(methods.summary("methods"), book)])


def write_method(book: Path, key: str, whole: bool) -> None:
    """A method's page. A draft has only its title, as other pages still link to it."""
    from fairroll.report.chapters import method_page, methods

    left_out = "This draft leaves the page out. Its figures are in [the table](/methods.md)."
    stub = f"# {markdown(methods.name(key))}\n\n{left_out}\n"
    page = method_page.method_page(key, book) if whole else stub
    write_text(book / f"{methods.page(key)}.md", page)


def write_reproduce(book: Path) -> None:
    """The workflow's rules, and what this build was made with."""
    blocks = ["## The workflow", to_myst(rule_graph(), book), "## This build"]
    _write(book, "reproduce", [*blocks, to_myst(settings(), book), to_myst(versions(), book)])


def settings() -> Table:
    """The settings of the build."""
    shown = {
        key: listed(number(int(n)) for n in text.split()) if key.endswith("samples") else text
        for key, text in load("normal").about["settings"].items()
    }
    data = pd.DataFrame(shown.items(), columns=["Setting", "Value"])
    return Table("settings", "The settings of this build.", data)


def versions() -> Table:
    """The software of the build."""
    known = {"Python": platform.python_version()} | {name: version(name) for name in _PACKAGES}
    data = pd.DataFrame(known.items(), columns=["Software", "Version"])
    return Table("versions", "The software that built this book.", data)


def _write(book: Path, name: str, blocks: Sequence[str]) -> None:
    write_text(book / f"generated/{name}.md", "\n\n".join(blocks) + "\n")


def _finding(finding: Finding, citation: Citation) -> str:
    anchor = f"finding-{finding.id}"
    facts = {
        "quote": markdown(finding.sentence),
        "anchor": anchor,
        "credit": f"Fair Rolls {citation.version}, {finding.basis}",
    }
    attributes = " ".join(f'data-{name}="{html.escape(text)}"' for name, text in facts.items())
    return (
        f":::{{container}} finding\n:name: {anchor}\n\n{markdown(finding.sentence)}\n\n"
        f"**{markdown(finding.shown)}**, {finding.basis} · {{numref}}`{finding.source}` · "
        f"[{finding.id}](#{anchor})\n"
        f'<button type="button" class="copy" {attributes}>Copy quote</button>\n:::'
    )
