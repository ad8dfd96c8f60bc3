"""What a command returns, and how numbers are written in it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from fairroll.distribution import Distribution
from fairroll.sampling import Plan


@dataclass(frozen=True)
class Table:
    """Rows of finished text, for people. Columns of numbers are aligned right."""

    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    title: str = ""


@dataclass(frozen=True)
class Chart:
    """Distributions on one axis: a histogram in the terminal, and a panel of `--plot`."""

    axis: str
    """What is counted, such as "Net successes"."""
    series: Mapping[str, Distribution]
    """Each distribution under its name. The name of a lone one is not shown."""
    marks: Mapping[str, float] = field(default_factory=dict)
    """Named places on the axis, such as a budget."""
    plot_only: bool = False


@dataclass(frozen=True, kw_only=True)
class Answer:
    """One answer, for every format. All text is plain: each format escapes it as it must."""

    headline: str
    """The question read back, as a sentence. It is also the title of the plot."""
    lead: Sequence[str] = ()
    """Sentences that give the answer, before the tables."""
    tables: Sequence[Table] = ()
    charts: Sequence[Chart]
    notes: Sequence[str] = ()
    """Sentences that qualify the answer, after the tables."""
    data: object
    """What `--format json` prints."""
    records: Sequence[Mapping[str, object]]
    """What `--format csv` prints: one flat table, at full precision."""
    plan: Plan | None = None
    """The simulation behind the answer; `None` if it is all exact."""
    unit: str = "roll"
    """What the simulation counts."""


SUMMARY_HEADERS = ("Mean", "SD", "5%", "Median", "95%")


def summary_cells(outcome: Distribution) -> list[str]:
    """The cells under `SUMMARY_HEADERS`."""
    quantiles = (number(outcome.quantile(level)) for level in (0.05, 0.5, 0.95))
    return [mean(outcome), f"{outcome.sd:,.2f}", *quantiles]


def mean(outcome: Distribution) -> str:
    """`18.83`, or `18.8 ± 0.3` if simulated: only the digits that are known."""
    return _with_error(outcome.mean, outcome.se) if outcome.se else f"{outcome.mean:z,.2f}"


def chance(event: Distribution) -> str:
    """The chance of an event of 0s and 1s: `64.37%`, or `64.4 ± 0.5%` if simulated."""
    if event.samples is None:
        return percent(event.mean)
    if not event.se:
        # Seen never or always: the standard error is 0, but the chance is not thereby known.
        return f"{event.samples * event.max:,.0f} of {event.samples:,}"
    return f"{_with_error(100 * event.mean, 100 * event.se)}%"


def percent(probability: float, decimals: int = 2) -> str:
    """A percentage that never rounds what is possible to 0%, or what is not certain to 100%."""
    step = 10.0**-decimals
    if probability == 0 or probability > 1 - 1e-14:
        return f"{probability:.0%}"
    if 100 * probability < step:
        return f"<{step:.{decimals}f}%"
    if 100 * probability > 100 - step:
        return f">{100 - step:.{decimals}f}%"
    return f"{probability:.{decimals}%}"


def number(value: float) -> str:
    """An outcome, with no needless decimals: `14`, `14.5`, `1,200`."""
    return f"{int(value):,}" if value == int(value) else f"{value:,.10g}"


def _with_error(value: float, error: float) -> str:
    # Down to the first digit of the error, or its second if the first is a 1.
    decimals = max(0, -math.floor(math.log10(error / 2)))
    return f"{value:z,.{decimals}f} ± {error:,.{decimals}f}"
