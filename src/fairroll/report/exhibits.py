"""Figures, tables and findings, and the files and MyST that put them on a page.

Captions, headings and cells are plain text, so a user's names can go in as they are.
"""

import csv
import io
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from fairroll.distribution import Distribution
from fairroll.files import write_text
from fairroll.report import style
from fairroll.text import csv_cell, markdown

Format = Callable[[Any], str]

SORTABLE_FROM = 8
"""Tables with this many rows can be sorted."""


@dataclass(frozen=True)
class Chart:
    """A figure. Its anchor is `fig-<id>`, and readers link to it: never change an id."""

    id: str
    figure: Figure
    caption: str
    """The finding, and whether it is exact or how many runs it took."""
    alt: str
    """The shape and the key values, for a reader who cannot see it."""
    data: pd.DataFrame


@dataclass(frozen=True)
class Table:
    """A table. Its anchor is `tab-<id>`. The CSV holds `data` at full precision."""

    id: str
    caption: str
    data: pd.DataFrame
    formats: Mapping[str, Format] = field(default_factory=dict)
    """How to write the cells of a column. These columns are aligned right."""
    links: Mapping[str, str] = field(default_factory=dict)
    """Text cells that lead somewhere, each with a label or a page such as `/methods/4.md`."""


@dataclass(frozen=True)
class Finding:
    """A headline result in one quotable sentence. Readers cite its id: never change one."""

    id: str
    sentence: str
    value: float
    shown: str
    """The value as the sentence writes it, with its unit."""
    source: str
    """The label of the figure, table or section that shows it."""
    se: float | None = None
    """The standard error of `value`; `None` if exact."""


@dataclass(frozen=True)
class Link:
    """Text that leads somewhere."""

    text: str
    target: str

    def __str__(self) -> str:
        return f"[{markdown(self.text)}]({self.target})"


def to_myst(exhibit: Chart | Table, book: Path) -> str:
    """Write an exhibit's downloads under a book's source folder, and give its MyST."""
    return _chart(exhibit, book) if isinstance(exhibit, Chart) else _table(exhibit, book)


def to_csv(data: pd.DataFrame, places: int | None = None) -> str:
    """CSV in which no text runs as a spreadsheet formula. Numbers have 12 digits, or `places`."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(csv_cell, data.columns))
    for row in data.itertuples(index=False):
        writer.writerow("" if pd.isna(cell) else csv_cell(_trimmed(cell, places)) for cell in row)
    return text.getvalue()


def side_by_side(results: Mapping[str, Distribution], outcome: str) -> pd.DataFrame:
    """The data behind a histogram: a row per outcome and a column of chances per distribution."""
    frame = pd.DataFrame({name: pd.Series(result.pmf) for name, result in results.items()})
    return frame.fillna(0.0).sort_index().rename_axis(outcome).reset_index()


def _trimmed(cell: object, places: int | None) -> object:
    # Digits past these are rounding noise, which differs between machines.
    if not isinstance(cell, float):
        return cell
    return f"{cell:z.12g}" if places is None else f"{cell:z.{places}f}".rstrip("0").rstrip(".")


def _chart(chart: Chart, book: Path) -> str:
    stem = f"figures/{chart.id}"
    style.save(chart.figure, book / f"{stem}.png")
    # The layout is settled now; solving it again would double the time.
    chart.figure.set_layout_engine("none")
    style.save(chart.figure, book / f"{stem}.svg")
    write_text(book / f"{stem}.csv", to_csv(chart.data))
    alt = " ".join(chart.alt.split()).replace("\\", "\\\\").replace('"', '\\"')
    downloads = " ".join(_download(f"{stem}.{kind}") for kind in ("png", "svg", "csv"))
    return (
        f'~~~~{{figure}} /{stem}.svg\n:name: fig-{chart.id}\n:alt: "{alt}"\n:class: dark-light\n\n'
        f"{_line(chart.caption)} {downloads}\n~~~~\n"
    )


def _table(table: Table, book: Path) -> str:
    path = f"tables/{table.id}.csv"
    write_text(book / path, to_csv(table.data))
    columns = [str(column) for column in table.data.columns]

    def cell(column: str, value: Any) -> str:
        if pd.isna(value):
            return "–"
        text = table.formats.get(column, str)(value)
        target = None if column in table.formats else table.links.get(text)
        return str(Link(text, target)) if target else markdown(text)

    rows = [
        [markdown(column) for column in columns],
        ["--:" if column in table.formats else ":--" for column in columns],
        *(list(map(cell, columns, row)) for row in table.data.itertuples(index=False)),
    ]
    sortable = ":class: sortable\n" if len(table.data) >= SORTABLE_FROM else ""
    body = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return (
        f"~~~~{{table}} {markdown(table.caption)} {_download(path)}\n"
        f":name: tab-{table.id}\n{sortable}\n{body}\n~~~~\n"
    )


def _download(path: str) -> str:
    return f"[{path.rpartition('.')[2].upper()}](path:/{path})"


def _line(text: str) -> str:
    """Text that stays a paragraph even if it starts like a list, a comment or a directive."""
    escaped = markdown(text)
    return f"&#{ord(escaped[0])};{escaped[1:]}" if escaped and escaped[0] != "\\" else escaped
