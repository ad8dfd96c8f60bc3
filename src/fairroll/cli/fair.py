"""`fairroll fair`: ways of rolling that are worth a point-buy budget."""

import re
from collections.abc import Iterator

import click

from fairroll import abilities
from fairroll.abilities import Offers, Prices
from fairroll.abilities.search import NEAR
from fairroll.cli.answer import (
    Answer,
    Chart,
    Table,
    mean,
    number,
)
from fairroll.cli.appraisal import Appraisal, cost_table, joint_notes
from fairroll.cli.pricing import cost_axis, priced
from fairroll.cli.query import Simulation, query
from fairroll.errors import FairRollError

_MOST_MATCHES = 100
_PICKS = ("simplest", "steadiest", "swingiest")


@query
@click.argument("budget")
@click.option(
    "--count",
    type=click.IntRange(1, _MOST_MATCHES),
    default=10,
    metavar="N",
    help="How many of the closest to list (default: 10).",
)
@priced
def fair(budget: str, count: int, prices: Prices, simulation: Simulation) -> Answer:
    """Find ways of rolling that are worth a point-buy budget.

    Searches the catalogue and thousands of generated methods for those whose mean cost is closest
    to BUDGET, and picks out the simplest, the steadiest and the swingiest. The search is always
    exact; --simulate rolls the methods that it finds.

    \b
    Examples:
      fairroll fair 20
      fairroll fair 27 --system 5e --plot fair.png
    """
    points = _points(budget)
    offers = abilities.fair(points, prices, count)
    found = [Appraisal.of(match.method, prices, simulation) for match in offers.matches]
    by_method = {one.method: one for one in found}
    picks = {label: by_method[getattr(offers, label).method] for label in _PICKS}
    rows = [
        (label.capitalize(), str(pick.method), mean(pick.cost), f"{pick.cost.sd:.2f}")
        for label, pick in picks.items()
    ]
    costs = {f"{label.capitalize()}: {pick.name}": pick.cost for label, pick in picks.items()}
    return Answer(
        headline=f"Ways to roll that are worth {number(points)} points at {prices.title} prices.",
        lead=list(_distance_warning(offers, points)),
        tables=[
            Table(("Pick", "Rule", "Mean", "SD"), rows),
            cost_table(found, "Point-buy cost, closest first"),
        ],
        charts=[Chart(cost_axis(prices), costs, {"Budget": points})],
        notes=[*_search_sentences(offers), *joint_notes(found)],
        data=[
            one.data()
            | {
                "picks": [label for label, pick in picks.items() if pick is one],
                "simplicity": match.simplicity,
                "same_as": [str(twin.method) for twin in match.same],
            }
            for match, one in zip(offers.matches, found, strict=True)
        ],
        records=[row for one in found for row in one.records()],
        plan=found[0].plan,
    )


def _points(budget: str) -> float:
    text = re.sub("[−–—]", "-", budget.strip())
    if not re.fullmatch(r"[+-]?\d{1,6}(\.\d+)?", text):
        raise FairRollError(f"A budget is a number of points, such as 20; got {text[:40]!r}.")
    return float(text)


def _distance_warning(offers: Offers, points: float) -> Iterator[str]:
    closest = offers.matches[0].point_buy.mean
    if abs(closest - points) > NEAR:
        yield f"No method is within {NEAR:g} points of that. The closest is worth {closest:.2f}."


def _search_sentences(offers: Offers) -> Iterator[str]:
    yield (
        f"Searched {offers.searched:,} methods. The picks come from the closest, and any others "
        f"within {NEAR:g} points. Give any rule to 'fairroll method' to have it read out in full."
    )
    for match in offers.matches:
        if twins := [f"'{twin.method}'" for twin in match.same]:
            more = f", and {len(twins) - 1} more" if len(twins) > 1 else ""
            yield f"'{match.method}' has the very same odds of each cost as {twins[0]}{more}."
