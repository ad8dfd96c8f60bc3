"""A command for testing what all commands share."""

import time

import click

from fairroll import Distribution, FairRollError
from fairroll.cli.answer import SUMMARY_HEADERS, Answer, Chart, Table, summary_cells
from fairroll.cli.query import query, words


@query
@words("name")
@click.option("--add", type=int, default=0)
def probe(name, add, simulation):
    """Roll a d6 under any name."""
    if name == "refuse":
        raise FairRollError("That will not do.")
    if name == "open":
        open("no such file")  # noqa: PTH123, SIM115
    if name == "wait":
        print("waiting", flush=True)
        time.sleep(60)
    plan = simulation.plan() if simulation.asked else None
    d6 = plan.run(lambda dice: dice.d(6), stream="d6") if plan else Distribution.exact(range(1, 7))
    return Answer(
        headline=f"Rolling {name} ≥ 1.",
        tables=[Table(("Die", *SUMMARY_HEADERS), [(name, *summary_cells(d6))])],
        charts=[Chart(name, {name: d6}, marks={name: 4})],
        data={"name": name, "add": add, "rolls": d6.samples, "total": d6.summary()},
        records=[{"name": name, "mean": d6.mean}, {"name": "low", "value": -1}],
        plan=plan,
    )
