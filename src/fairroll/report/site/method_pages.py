"""Draw every method's page ahead of the book, so that editing a chapter does not redraw them."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from fairroll.files import write_text
from fairroll.report.chapters import methods
from fairroll.report.chapters.method_page import method_page
from fairroll.report.results import load


def write_method_pages(folder: Path, cores: int) -> None:
    """Write the pages, figures and tables, laid out as they will be in the book's source."""
    with ProcessPoolExecutor(cores) as pool:
        list(pool.map(partial(_write, folder), load("abilities").jobs))


def _write(folder: Path, key: str) -> None:
    write_text(folder / f"{methods.page(key)}.md", method_page(key, folder))
