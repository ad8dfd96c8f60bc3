"""What the ability-score chapters share: methods by name, and the standard comparison."""

import math
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from fairroll.abilities import CATALOGUE, Prices
from fairroll.distribution import Distribution
from fairroll.pipeline.studies.abilities import USUAL, prices_of
from fairroll.report import draw, style
from fairroll.report.exhibits import Chart, Format, Table
from fairroll.report.quote import listed, number, plain
from fairroll.report.results import load
from fairroll.text import plot_label, slug

NUMBERED = [key for key, entry in CATALOGUE.items() if entry.part]
NAMED = [key for key, entry in CATALOGUE.items() if not entry.part]
ONE_PLACE, TWO_PLACES = partial(number, places=1), partial(number, places=2)
# As a share of a chart's width.
_LETTER_WIDTH = 0.0145


def part(which: int) -> list[str]:
    """The methods in one of Strong's four parts."""
    return [key for key in NUMBERED if CATALOGUE[key].part == which]


def own() -> list[str]:
    """The methods that the config adds."""
    return [key for key in load("abilities").jobs if key not in CATALOGUE]


def systems(key: str = USUAL) -> dict[str, Prices]:
    """The price systems that a method was priced in."""
    return prices_of(load("abilities").jobs[key])


def main_system() -> Prices:
    """The system that the config chose."""
    return systems()[load("abilities").jobs[USUAL].options["system"]]


def result(key: str, statistic: str, system: str | None = None) -> Distribution:
    """A method's statistic, exact if there is an exact answer; by default, in the main system."""
    return load("abilities").best(key, system or main_system().name, statistic)


def rolled(key: str, statistic: str, system: str | None = None) -> Distribution:
    """The same, simulated."""
    return load("abilities").simulated(key, system or main_system().name, statistic)


def cost(key: str, system: str | None = None) -> Distribution:
    """What a method's arrays cost."""
    return result(key, "point_buy", system)


def worth(key: str, system: str | None = None) -> str:
    """A method's mean cost, for a sentence."""
    return ONE_PLACE(cost(key, system).mean)


def name(key: str) -> str:
    """A method in words, with its number if it has one."""
    if key not in CATALOGUE:
        return key
    return f"{CATALOGUE[key].title} (#{key})" if key in NUMBERED else CATALOGUE[key].title


def called(key: str) -> str:
    """The same, for the middle of a sentence."""
    return name(key).replace("The ", "the ", 1) if key in NAMED else name(key)


def page(key: str) -> str:
    """A method's page, from the book's root and without an ending."""
    return f"methods/{slug(key)}"


def links(keys: Iterable[str]) -> dict[str, str]:
    """For a table's cells: each method's name, with its page."""
    return {name(key): f"/{page(key)}.md" for key in keys}


def engines(results: Iterable[tuple[str, Distribution]]) -> str:
    """For a caption: "Exact.", with any exceptions among these methods' results."""
    sizes = {key: found.samples for key, found in results if found.samples}
    simulated = [f"{called(key)} ({number(size)} runs)" for key, size in sizes.items()]
    return f"Exact, but for {listed(simulated)}." if simulated else "Exact."


def comparison(chart_id: str, keys: Sequence[str]) -> Chart:
    """Each method's mean cost and usual range, against the official budgets."""
    prices = main_system()
    keys = sorted(keys, key=lambda key: round(cost(key).mean, 9))
    data = pd.DataFrame(
        {"method": name(k), **cost(k).summary(), "simulated_mean": rolled(k, "point_buy").mean}
        for k in keys
    )
    figure, (ax,) = style.new_figure(1.2 + 0.37 * len(keys))
    rows = range(len(keys))
    for budget in prices.budgets:
        ax.axvline(budget, color=style.TARGET, linewidth=1, label="Official budgets", zorder=1)
    ax.hlines(rows, data["p05"], data["p95"], style.PLAIN, linewidth=3.5, label="5% to 95%")
    ax.plot(data["simulated_mean"], rows, "o", color=style.SIMULATED, ms=9, label="Simulated mean")
    exact = [math.nan if cost(key).samples else cost(key).mean for key in keys]
    ax.plot(exact, rows, "o", color=style.EXACT, label="Exact mean")
    _label_rows(ax, data)
    ax.set_xlabel(plot_label(f"Cost ({prices.title} points)"))
    draw.legend(figure, columns=2)
    low, high = keys[0], keys[-1]
    return Chart(
        chart_id,
        figure,
        f"Mean costs run from {worth(low)} points for {called(low)} to {worth(high)} for "
        f"{called(high)}. {engines((key, cost(key)) for key in keys)} Blue dots are "
        f"{number(rolled(low, 'point_buy').samples or 0)} histories each.",
        "A range bar and a dot for each method, cheapest first. Mean costs: "
        + listed(f"{name(key)} {worth(key)}" for key in keys),
        data,
    )


def summary(table_id: str, keys: Sequence[str], statistic: str) -> Table:
    """Mean, SD, 5% and 95% of the cost or the median score, with the simulated mean beside them."""
    data = pd.DataFrame(
        {
            "Method": name(key),
            **spread(result(key, statistic)),
            "Simulated mean": rolled(key, statistic).mean,
            "Its error": rolled(key, statistic).se,
        }
        for key in keys
    )
    error = data["Its error"].median()
    known = partial(number, places=max(0, -math.floor(math.log10(error))) if error else 2)
    what = f"Cost in {main_system().title} points" if statistic == "point_buy" else "Median score"
    top = max(keys, key=lambda key: round(result(key, statistic).mean, 9))
    caption = (
        f"{what}: {name(top)} is highest. {engines((k, result(k, statistic)) for k in keys)} "
        f"The last two columns are from {number(rolled(top, statistic).samples or 0)} histories."
    )
    formats: dict[str, Format] = {**SPREAD, "Simulated mean": known, "Its error": known}
    return Table(table_id, caption, data, formats, links(keys))


SPREAD: dict[str, Format] = {"Mean": TWO_PLACES, "SD": TWO_PLACES, "5%": plain, "95%": plain}


def spread(found: Distribution) -> dict[str, float]:
    """The columns that `SPREAD` formats."""
    figures = (found.mean, found.sd, found.quantile(0.05), found.quantile(0.95))
    return dict(zip(SPREAD, figures, strict=True))


def _label_rows(ax: Axes, data: pd.DataFrame) -> None:
    """Names go above their bars, which leaves a phone's whole width for the scale."""
    left, right = ax.get_xlim()
    card = {"facecolor": "white", "edgecolor": "none", "pad": 0.5, "alpha": 0.85}
    for row, (label, mean) in enumerate(zip(data["method"], data["mean"], strict=True)):
        # Centred on the mean, unless that would run off the chart.
        half = min(len(label) * _LETTER_WIDTH / 2, 0.5)
        across = min(max((mean - left) / (right - left), half), 1 - half)
        place: dict[str, Any] = {
            "transform": ax.get_yaxis_transform(),
            "ha": "center",
            "va": "bottom",
        }
        ax.text(across, row - 0.2, plot_label(label), size=9.5, bbox=card, in_layout=False, **place)
    ax.set(yticks=[], ylim=(len(data) - 0.5, -0.85))
    ax.spines["left"].set_visible(False)
    ax.tick_params(labeltop=len(data) > 15)
    ax.grid(False)
