"""One method's results, as `method`, `compare` and `fair` all report them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from fairroll.abilities import Method, Prices, exact, find_entry, simulate
from fairroll.cli.answer import SUMMARY_HEADERS, Table, summary_cells
from fairroll.cli.engine import engine_data, engine_notes, work_out
from fairroll.cli.query import Simulation
from fairroll.distribution import Distribution
from fairroll.sampling import Plan

STATISTICS = {
    "point_buy": "Point-buy cost",
    "median_score": "Median score",
    "total": "Total of scores",
    "modifiers": "Sum of modifiers",
}


@dataclass(frozen=True)
class Appraisal:
    """A method, worked out under some prices."""

    method: Method
    prices: Prices
    results: dict[str, Distribution]
    plan: Plan | None
    notes: list[str]

    @classmethod
    def of(cls, method: Method, prices: Prices, simulation: Simulation) -> "Appraisal":
        results, plan = work_out(
            partial(exact, method, prices, extras=True),
            partial(simulate, method, prices, extras=True),
            simulation,
        )
        notes = engine_notes(method, method.explodes, plan, simulation.asked)
        return cls(method, prices, results, plan, notes)

    @property
    def cost(self) -> Distribution:
        return self.results["point_buy"]

    @property
    def ranks(self) -> list[Distribution]:
        """The best score, the second best, and so on."""
        return [self.results[f"rank_{rank + 1}"] for rank in range(self.method.keep)]

    @property
    def key(self) -> str | None:
        """Its number or name, if it is in the catalogue."""
        entry = find_entry(self.method)
        return entry.key if entry else None

    @property
    def name(self) -> str:
        """The method in a few words, with its number or name."""
        return f"{self.method.title} [{self.key}]" if self.key else self.method.title

    def data(self) -> dict[str, object]:
        """Its JSON."""
        return {
            "rule": str(self.method),
            "key": self.key,
            "reading": self.method.reading,
            "system": self.prices.name,
            **engine_data(self.plan),
            "acceptance": self.results["accepted"].mean,
            "ranks": [score.mean for score in self.ranks],
            **{name: self.results[name].summary() for name in STATISTICS},
            "outside_official": self.results["outside_official"].mean,
            "fan_made_cost": self.results["fan_made_cost"].summary(),
        }

    def records(self) -> Iterator[dict[str, object]]:
        """Its CSV: a row per statistic."""
        for name, result in self.results.items():
            yield record(self.method, self.prices, name, result)


def record(method: Method, prices: Prices, name: str, result: Distribution) -> dict[str, object]:
    """One statistic of a method as a CSV row."""
    about = {"rule": str(method), "system": prices.name, "engine": result.engine}
    return {**about, "statistic": name, **result.summary()}


def cost_table(found: Sequence[Appraisal], title: str) -> Table:
    """A row per method."""
    rows = [(one.name, *summary_cells(one.cost)) for one in found]
    return Table(("Method", *SUMMARY_HEADERS), rows, title)


def joint_notes(found: Sequence[Appraisal]) -> list[str]:
    """The notes of several methods, each said once."""
    notes = list(dict.fromkeys(note for one in found for note in one.notes))
    if any(one.key for one in found):
        notes.insert(0, "In brackets is a method's number or name, which you can give as a rule.")
    if len({one.plan for one in found}) > 1:
        notes.append("The other methods are exact.")
    return notes
