"""`fairroll narrative`: the odds of a pool of Star Wars or Genesys dice."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import click

from fairroll.cli.answer import Answer, Chart, Table, chance, mean, number
from fairroll.cli.query import Simulation, query, words
from fairroll.distribution import Distribution
from fairroll.narrative import DicePool, Odds
from fairroll.narrative.analysis import HISTOGRAMS, PERCENTILES, outliers, solve
from fairroll.narrative.rules import ROLLED, SYMBOLS, plural
from fairroll.narrative.sentence import read_question

_CHANCES = {
    "success": "Success",
    "net_positive": "Success with advantage",
    "triumph": "A Triumph",
    "despair": "A Despair",
}


def _times(flag: str, help: str) -> Callable[[Any], Any]:
    return click.option(flag, type=int, default=0, metavar="N", help=help)


@query
@words("pool", "[POOL]", required=False)
@click.option("--ask", multiple=True, metavar="QUESTION", help="Also give this chance. Repeatable.")
@_times("--characteristic", "Build the pool from a characteristic...")
@_times("--skill", "...and ranks in a skill...")
@click.option("--difficulty", default="0", metavar="D", help="...against D: 0 to 5, or its name.")
@_times("--upgrade", "Upgrade the ability dice N times.")
@_times("--upgrade-difficulty", "Upgrade the difficulty dice N times.")
@_times("--downgrade", "Then downgrade the proficiency dice N times.")
@_times("--downgrade-difficulty", "Then downgrade the challenge dice N times.")
def narrative(
    pool: str,
    ask: tuple[str, ...],
    characteristic: int,
    skill: int,
    difficulty: str,
    upgrade: int,
    upgrade_difficulty: int,
    downgrade: int,
    downgrade_difficulty: int,
    simulation: Simulation,
) -> Answer:
    """The odds of Star Wars or Genesys narrative dice.

    POOL names dice by colour, name or letter, and any automatic symbols:

    \b
      y  yellow  proficiency      r  red     challenge      w  white  force
      g  green   ability          p  purple  difficulty
      b  blue    boost            k  black   setback

    \b
    Examples:
      fairroll narrative yygpp
      fairroll narrative 2y 1g 2p + 1 advantage
      fairroll narrative 1 boost --characteristic 3 --skill 2 --difficulty hard
      fairroll narrative yygpp --upgrade-difficulty 1 --plot check.png
      fairroll narrative yygrp --ask "success with 3 advantages and no despair"
    """
    dice = DicePool.for_check(characteristic, skill, difficulty, extra=pool)
    dice = dice.upgraded(upgrade, upgrade_difficulty).downgraded(downgrade, downgrade_difficulty)
    readings = [read_question(question).reading for question in ask]
    odds = solve(dice, simulation.plan(), roll=simulation.asked)
    asked = {text: odds.ask(question) for text, question in zip(readings, ask, strict=True)}

    chances = [(_sentence_case(text), chance(event)) for text, event in asked.items()]
    is_check = dice.size > dice.force
    chances += [(label, chance(odds[name])) for name, label in _CHANCES.items() if is_check]
    varying = [name for name in HISTOGRAMS if len(odds[name].values) > 1] or HISTOGRAMS[:1]
    tables = [Table(("Outcome", "Chance"), chances), _symbols(odds), _shapes(odds, varying)]
    rolled = any(result.samples for result in (odds["success"], *asked.values()))
    questions = [{"reading": text, **_chance_data(event)} for text, event in asked.items()]
    return Answer(
        headline=dice.reading,
        tables=[table for table in tables if table.rows],
        charts=[Chart(_label(name), {"": odds[name]}) for name in varying],
        notes=list(_notes(odds, asked)),
        data=odds.to_dict() | {"questions": questions},
        records=list(_records(odds, asked)),
        plan=odds.plan if rolled else None,
    )


def _symbols(odds: Odds) -> Table:
    def cells(count: Distribution) -> list[str]:
        return [mean(count), number(count.median), f"{count.sd:.2f}"]

    rows = [
        [_label(symbol), *cells(odds[ROLLED[symbol]]), *cells(odds[symbol])]
        for symbol in SYMBOLS
        if odds[ROLLED[symbol]].max
    ]
    return Table(("Symbol", "Mean rolled", "Median", "SD", "Mean left", "Median", "SD"), rows)


def _shapes(odds: Odds, names: Sequence[str]) -> Table:
    rows = [
        [
            _label(name),
            ", ".join(number(odds[name].quantile(level / 100)) for level in PERCENTILES),
            ", ".join(map(number, odds[name].modes)),
            f"{odds[name].skewness:z.2f}",
            f"{odds[name].kurtosis:z.2f}",
            _beyond(odds[name]),
        ]
        for name in names
    ]
    levels = ", ".join(map(str, PERCENTILES))
    return Table(("Count", f"{levels}%", "Mode", "Skew", "Kurtosis", "Beyond 2 SD"), rows)


def _beyond(count: Distribution) -> str:
    low = [value for value in outliers(count) if value < count.mean]
    high = [value for value in outliers(count) if value > count.mean]
    ends = [f"≤ {value}" for value in low[-1:]] + [f"≥ {value}" for value in high[:1]]
    return ", ".join(ends) or "-"


def _notes(odds: Odds, asked: dict[str, Distribution]) -> Iterator[str]:
    yield "'Left' is after cancelling. Kurtosis is excess kurtosis."
    if odds["triumphs"].max or odds["despairs"].max:
        yield "A Triumph also counts as a success, and a Despair as a failure."
    if odds.limit:
        yield f"{odds.limit} For more digits, add --simulate 1e6."
    if odds.engine == "exact" and any(event.samples for event in asked.values()):
        yield "A question was past the exact limit, so it alone was simulated."


def _records(odds: Odds, asked: dict[str, Distribution]) -> Iterator[dict[str, object]]:
    for name, result in {**asked, **odds.results}.items():
        figures = {"mean": result.mean, "median": result.median, "sd": result.sd, "se": result.se}
        yield {"pool": str(odds.pool), "statistic": name, "engine": result.engine, **figures}


def _chance_data(event: Distribution) -> dict[str, object]:
    data = {"engine": event.engine, "probability": event.mean}
    return data if event.samples is None else data | {"se": event.se}


def _label(name: str) -> str:
    return _sentence_case(plural(SYMBOLS[name]) if name in SYMBOLS else name.replace("_", " "))


def _sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]
