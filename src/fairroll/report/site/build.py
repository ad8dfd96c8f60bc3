"""Build the book in a staging folder, and put it in place only if all went well."""

import json
import re
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from unittest.mock import patch

import yaml
from jupyter_book import sphinx as jupyter_book
from sphinx.util.console import nocolor

from fairroll.errors import FairRollError
from fairroll.files import write_text
from fairroll.pipeline.failures import DISK_FULL, NO_SPACE
from fairroll.pipeline.lock import wait_for
from fairroll.report.results import load
from fairroll.report.site.kernels import own_kernels
from fairroll.report.site.stage import copy_written, stage

BUILD = Path("book/_build")
SOURCE = BUILD / "source"
NEXT = BUILD / "next"
HTML = BUILD / "html"


def build_book(cores: int, site_url: str, rules: Mapping[str, Sequence[str]]) -> None:
    """Build the report in the working directory into `book/_build/html`."""
    # A step orphaned by a killed Snakemake may still be at work here.
    lock = wait_for(BUILD / ".lock")
    _recover()
    stage(SOURCE, site_url, rules)
    _render(cores, site_url)
    record = {**load("abilities").stored.about["settings"], "pages": _pages()}
    write_text(NEXT / "html/build.json", json.dumps(record, indent=1))
    if HTML.exists():
        HTML.rename(NEXT / "previous")
    (NEXT / "html").rename(HTML)
    shutil.rmtree(NEXT)
    lock.release()


def preview(pages: Sequence[str]) -> Path:
    """Build only some chapters, leaving the real book alone, and give the first one's path."""
    if missing := [page for page in pages if not Path(f"book/{page}.md").is_file()]:
        raise FairRollError(f"There is no book/{missing[0]}.md. Name a chapter without its ending.")
    lock = wait_for(BUILD / ".lock")
    _recover()
    copy_written(SOURCE)
    toc = {"format": "jb-book", "root": "preview", "chapters": [{"file": page} for page in pages]}
    write_text(SOURCE / "preview.md", "# Preview\n")
    write_text(SOURCE / "_toc.yml", yaml.safe_dump(toc))
    # Links to the chapters left out cannot resolve, so warnings are shown but not fatal.
    _render(1, "", strict=False)
    lock.release()
    return NEXT / f"html/{pages[0]}.html"


def _recover() -> None:
    """Clear up after a failed build, even one killed between moving the old book and the new."""
    if (NEXT / "previous").exists() and not HTML.exists():
        (NEXT / "previous").rename(HTML)
    shutil.rmtree(NEXT, ignore_errors=True)


def _pages() -> list[str]:
    """The staged book's pages, in reading order."""
    toc = yaml.safe_load((SOURCE / "_toc.yml").read_bytes())
    chapters = [chapter for part in toc.get("parts", [toc]) for chapter in part["chapters"]]
    entries = [entry for chapter in chapters for entry in (chapter, *chapter.get("sections", ()))]
    return [toc["root"], *(entry["file"] for entry in entries if "file" in entry)]


def _render(cores: int, site_url: str, strict: bool = True) -> None:
    written = {page.relative_to(SOURCE).as_posix() for page in SOURCE.rglob("*.md")}
    settings = {
        "html_baseurl": site_url,
        "nitpicky": True,
        "latex_individualpages": False,
        # Parts to be included, and the maintainers' pages of the manual.
        "exclude_patterns": sorted(written - {f"{page}.md" for page in _pages()}),
    }
    nocolor()
    # Sphinx's own report of an exception is a traceback and a request for a bug report.
    with own_kernels(), patch.object(jupyter_book, "handle_exception"):
        status = jupyter_book.build_sphinx(
            SOURCE.resolve(),
            (NEXT / "html").resolve(),
            noconfig=True,
            path_config=str(SOURCE / "_config.yml"),
            confoverrides=settings,
            quiet=True,
            force_all=True,
            warningiserror=strict,
            keep_going=True,
            jobs=cores,
        )
    if isinstance(status, KeyboardInterrupt):
        raise status
    if status != 0:
        raise FairRollError(_failure(status))


def _failure(status: int | Exception) -> str:
    cause = "see the warnings above" if isinstance(status, int) else str(status)
    if NO_SPACE.search(cause):
        return DISK_FULL
    if page := re.search(r"source/([\w-]+\.md)$", cause):
        cause = f"the code in book/{page[1]} failed, as shown above"
    return (
        f"The book did not build: {cause}. The last good one is untouched. "
        "Fix that, then run the same command again."
    )
