"""Gather the book's sources, written and generated, in one fresh folder."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

import yaml

from fairroll.files import write_text
from fairroll.pipeline import studies
from fairroll.report.chapters import methods
from fairroll.report.results import load
from fairroll.report.site import explorer, pages, social
from fairroll.report.site.citation import Citation

METHOD_PAGES = Path("book/_build/method-pages")


def stage(source: Path, site_url: str, rules: Mapping[str, Sequence[str]]) -> None:
    """Everything that the whole book is built from."""
    # A damaged table is named here, in plain words, and not from inside a chapter.
    for name in studies.NAMES:
        load(name).check()
    copy_written(source)
    shutil.copytree(METHOD_PAGES, source, dirs_exist_ok=True)
    citation = Citation.read(site_url)
    pages.write_pages(source, citation, rules)
    explorer.write_explorer(source / "_static", citation.version)
    social.write_image(source)

    toc = yaml.safe_load((source / "_toc.yml").read_bytes())
    for chapter in (chapter for part in toc["parts"] for chapter in part["chapters"]):
        if chapter.get("file") == "methods":
            chapter["sections"] = [{"file": methods.page(key)} for key in load("abilities").jobs]
    write_text(source / "_toc.yml", yaml.safe_dump(toc))


def copy_written(source: Path) -> None:
    """The chapters and the manual alone. Nothing from an earlier build survives."""
    shutil.rmtree(source, ignore_errors=True)
    shutil.copytree("book", source, ignore=shutil.ignore_patterns("_build", ".*"))
    shutil.copytree("docs", source / "docs")
