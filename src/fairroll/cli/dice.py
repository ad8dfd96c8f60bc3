"""`fairroll dice`: the odds of any dice expression."""

from functools import partial

from fairroll.cli.answer import SUMMARY_HEADERS, Answer, Chart, Table, number, summary_cells
from fairroll.cli.engine import engine_data, engine_notes, work_out
from fairroll.cli.query import Simulation, query, words
from fairroll.dice import exact, explodes, parse, reading, simulate


@query
@words("expression")
def dice(expression: str, simulation: Simulation) -> Answer:
    """The odds of any dice expression.

    Put quotes round an expression that holds any of < > ! * { } ( ), which a shell would act on.
    `--format csv` lists every total, however many there are.

    \b
    Examples:
      fairroll dice 3d6
      fairroll dice 2d20kh1 + 5
      fairroll dice 4d6 reroll 1s once drop lowest
      fairroll dice '8d10cs>=7' --plot successes.png
      fairroll dice '{d8!,d6!}kh1' --simulate 1e6 --seed 1
    """
    roll = parse(expression)
    total, plan = work_out(partial(exact, roll), partial(simulate, roll), simulation)
    # Otherwise the ends are only where the rolling, the counting or the floats gave out.
    has_ends = plan is None and not explodes(roll) and total.probabilities.min() > 1e-250
    ends = {"Lowest": total.min, "Highest": total.max} if has_ends else {}
    chances = total.probabilities
    columns = zip(total.pmf.items(), chances[::-1].cumsum()[::-1], chances.cumsum(), strict=True)
    return Answer(
        headline=reading(roll),
        tables=[
            Table((*SUMMARY_HEADERS, *ends), [(*summary_cells(total), *map(number, ends.values()))])
        ],
        charts=[Chart("Total", {"": total})],
        notes=engine_notes(roll, explodes(roll), plan, simulation.asked),
        data={
            "expression": str(roll),
            "reading": reading(roll),
            **engine_data(plan),
            "total": total.summary(),
            "pmf": total.pmf,
        },
        records=[
            {"value": value, "probability": p, "at_least": min(up, 1.0), "at_most": min(down, 1.0)}
            for (value, p), up, down in columns
        ],
        plan=plan,
    )
