"""An answer as a terminal table, JSON, CSV or Markdown."""

import csv
import io
import json
import re
import shutil
import textwrap
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

from fairroll import text
from fairroll.cli.answer import Answer, Table
from fairroll.cli.histogram import histogram
from fairroll.cli.terminal import shown

FORMATS = ("table", "json", "csv", "markdown")
_NUMERIC = re.compile(r"[-+−<>≤≥\d.,% ±/]*|[\d,]+ of [\d,]+")
_WIDEST, _NARROWEST = 100, 40
_NARROWEST_COLUMN = 16


def render(answer: Answer, form: str, plot: Path | None = None) -> str:
    """The whole answer in one of `FORMATS`. Markdown shows `plot` in place of the histograms."""
    if form == "json":
        return json.dumps(answer.data, indent=2, allow_nan=False) + "\n"
    if form == "csv":
        return _csv(answer)
    blocks = _markdown(answer, plot) if form == "markdown" else _terminal(answer)
    return "\n\n".join(block for block in blocks if block) + "\n"


def provenance(answer: Answer) -> str:
    """How the answer was reached."""
    if answer.plan is None:
        return "Worked out exactly."
    rolls = f"{answer.plan.samples:,} {answer.unit}{'s' * (answer.plan.samples != 1)}"
    drawn = (outcome for chart in answer.charts for outcome in chart.series.values())
    how = "Simulated" if all(outcome.samples for outcome in drawn) else "Partly simulated"
    return f"{how}: {rolls}, seed {answer.plan.seed}."


def _notes(answer: Answer) -> list[str]:
    error = "" if answer.plan is None else " ± is one standard error."
    return [*answer.notes, provenance(answer) + error]


def _terminal(answer: Answer) -> list[str]:
    width = max(_NARROWEST, min(shutil.get_terminal_size().columns, _WIDEST))

    def paragraphs(*sentences: str) -> str:
        lines = (textwrap.fill(shown(s), width, break_on_hyphens=False) for s in sentences)
        return "\n".join(line for line in lines if line)

    tables = [f"{paragraphs(t.title)}\n{_fitted(t, width)}".lstrip("\n") for t in answer.tables]
    charts = [histogram(chart, width) for chart in answer.charts if not chart.plot_only]
    top = [paragraphs(answer.headline), paragraphs(*answer.lead)]
    return [*top, *tables, *charts, paragraphs(*_notes(answer))]


def _fitted(table: Table, width: int) -> str:
    """The table, with its longest columns wrapped if it would not fit the terminal."""
    whole = _tabulate(table, shown, "simple")
    rule = whole.splitlines()[1]
    if len(rule) <= width:
        return whole
    columns = [len(dashes) for dashes in rule.split()]
    spare = width - (len(rule) - sum(columns))
    rooms = range(max(columns), _NARROWEST_COLUMN, -1)
    room = next((r for r in rooms if sum(min(c, r) for c in columns) <= spare), _NARROWEST_COLUMN)

    def wrapped(cell: str) -> str:
        if _NUMERIC.fullmatch(cell):
            return shown(cell)
        return textwrap.fill(shown(cell), room, subsequent_indent="  ")

    return _tabulate(table, wrapped, "simple")


def _markdown(answer: Answer, plot: Path | None) -> list[str]:
    blocks = [f"**{text.markdown(answer.headline)}**", " ".join(map(text.markdown, answer.lead))]
    for table in answer.tables:
        blocks += [text.markdown(table.title), _tabulate(table, text.markdown, "pipe")]
    if plot is not None:
        axes = text.markdown("; ".join(chart.axis for chart in answer.charts))
        blocks.append(f"![The chance of each outcome. {axes}.]({quote(plot.as_posix())})")
    else:
        for drawing in (histogram(chart, 72) for chart in answer.charts if not chart.plot_only):
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", drawing))])
            blocks.append(f"{fence}text\n{drawing}\n{fence}")
    return [*blocks, " ".join(map(text.markdown, _notes(answer)))]


def _tabulate(table: Table, write: Callable[[str], str], style: str) -> str:
    from tabulate import tabulate

    columns = zip(*table.rows, strict=True)
    sides = ["right" if all(map(_NUMERIC.fullmatch, column)) else "left" for column in columns]
    rows = [[write(cell) for cell in row] for row in table.rows]
    headers = [write(header) for header in table.headers]
    return tabulate(rows, headers, style, disable_numparse=True, colalign=sides or None)


def _csv(answer: Answer) -> str:
    columns = list(dict.fromkeys(key for record in answer.records for key in record))
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(map(text.csv_cell, columns))
    writer.writerows([text.csv_cell(row.get(key)) for key in columns] for row in answer.records)
    return out.getvalue()
