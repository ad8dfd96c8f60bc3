"""Build the book in a staging folder, and put it in place only if all went well."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path

import yaml
from jupyter_book.sphinx import build_sphinx

from fairroll.errors import FairRollError
from fairroll.files import write_text
from fairroll.pipeline import studies
from fairroll.pipeline.lock import wait_for
from fairroll.report.site.kernels import own_kernels

BUILD = Path("book/_build")
SOURCE = BUILD / "source"
NEXT = BUILD / "next"
HTML = BUILD / "html"


def build_book(cores: int, site_url: str) -> None:
    """Build the report in the working directory into `book/_build/html`."""
    # A step orphaned by a killed Snakemake may still be at work here.
    lock = wait_for(BUILD / ".lock")
    _stage()
    _render(cores, site_url)
    write_text(NEXT / "html/build.json", json.dumps({"studies": studies.NAMES}) + "\n")
    _publish()
    lock.release()


def preview(pages: Sequence[str]) -> Path:
    """Build only some chapters, leaving the real book alone, and give the first one's path."""
    if missing := [page for page in pages if not Path(f"book/{page}.md").is_file()]:
        raise FairRollError(f"There is no book/{missing[0]}.md. Name a chapter without its ending.")
    lock = wait_for(BUILD / ".lock")
    _stage()
    toc = {"format": "jb-book", "root": "preview", "chapters": [{"file": page} for page in pages]}
    for page in SOURCE.rglob("*.md"):
        wanted = page.relative_to(SOURCE).with_suffix("").as_posix() in pages
        if not wanted and page.parent.name != "docs":
            page.unlink()
    write_text(SOURCE / "preview.md", "# Preview\n")
    write_text(SOURCE / "_toc.yml", yaml.safe_dump(toc))
    # Links to the chapters left out cannot resolve, so warnings are shown but not fatal.
    _render(1, "", strict=False)
    lock.release()
    return NEXT / f"html/{pages[0]}.html"


def _stage() -> None:
    """A fresh copy of the sources, so that nothing from an earlier build can survive."""
    for folder in (SOURCE, NEXT):
        shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree("book", SOURCE, ignore=shutil.ignore_patterns("_build", ".*"))
    shutil.copytree("docs", SOURCE / "docs")


@own_kernels()
def _render(cores: int, site_url: str, strict: bool = True) -> None:
    status = build_sphinx(
        SOURCE.resolve(),
        (NEXT / "html").resolve(),
        noconfig=True,
        path_config=str(SOURCE / "_config.yml"),
        confoverrides={"html_baseurl": site_url, "nitpicky": True, "latex_individualpages": False},
        quiet=True,
        force_all=True,
        warningiserror=strict,
        keep_going=True,
        jobs=cores,
    )
    if isinstance(status, KeyboardInterrupt):
        raise status
    if status != 0:
        raise FairRollError(
            "The book did not build, and the last good one is untouched. "
            "Fix the page named above, then run the same command again."
        )


def _publish() -> None:
    if HTML.exists():
        HTML.rename(NEXT / "previous")
    (NEXT / "html").rename(HTML)
    shutil.rmtree(NEXT)
