"""The one look that every figure shares."""

from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from fairroll.files import atomic

# Okabe and Ito's palette, safe for colour-blind readers. A colour means one thing in every figure.
EXACT = "#1a1a1a"
SIMULATED = "#56b4e9"
NORMAL = "#d55e00"
"""A normal curve, or a roll faked with one."""
TARGET = "#e69f00"
"""What a result is held against: a budget, a published figure, a bound."""
LADDER = "#009e73"
SNAKE = "#cc79a7"
PLAIN = "#9a9a9a"
"""Context: unmarked squares, ranges, guides."""
HEAT = "Blues"
"""The colour map for an amount: darker is more."""

_SHADES = ("#08306b", "#2171b5", "#6baed6", "#54278f", "#9e9ac8", "#525252")
_DASHES = ("-", "--", "-.", ":")
_MARKERS = ("o", "s", "^", "D", "v", "P", "X")

WIDTH = 5.4
"""Inches. Narrow enough that the labels can still be read on a phone: stack panels."""

_SETTINGS: dict[Any, Any] = {
    "font.family": "DejaVu Sans",
    "font.size": 10.5,
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#555555",
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e8e8e8",
    "legend.frameon": False,
    "legend.fontsize": 10,
    "legend.columnspacing": 1.2,
    "legend.handletextpad": 0.5,
    "lines.markersize": 4,
    # An opaque card reads the same in a light theme, a dark one and somebody's blog.
    "savefig.facecolor": "white",
    "svg.hashsalt": "fairroll",
}


def new_figure(
    height: float = 3.4, rows: int = 1, columns: int = 1, **grid: Any
) -> tuple[Figure, list[Axes]]:
    """An empty figure in the house style, with its panels in reading order."""
    mpl.rcParams.update(_SETTINGS)
    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    return figure, list(figure.subplots(rows, columns, squeeze=False, **grid).flat)


def series(index: int) -> dict[str, Any]:
    """Keywords for one of several lines, which differ in dash and marker as well as shade."""
    return {
        "color": _SHADES[index % len(_SHADES)],
        "linestyle": _DASHES[index % len(_DASHES)],
        "marker": _MARKERS[index % len(_MARKERS)],
    }


def save(figure: Figure, path: Path) -> None:
    """Write a figure as PNG or SVG, by the path's ending. The same figure gives the same bytes."""
    kind = path.suffix.lower().lstrip(".")
    with atomic(path) as scratch:
        figure.savefig(scratch, format=kind, dpi=200, metadata={"Date": None})
