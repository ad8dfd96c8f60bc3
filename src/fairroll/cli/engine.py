"""Answer exactly, unless rolling is asked for or no exact answer is in reach."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from fairroll.cli.query import Simulation
from fairroll.dice import TAIL, NoExactAnswer
from fairroll.sampling import Plan

Result = TypeVar("Result")

_FALLBACK_ROLLS = 100_000


def work_out(
    exact: Callable[[], Result], simulate: Callable[[Plan], Result], simulation: Simulation
) -> tuple[Result, Plan | None]:
    """The result, and the plan that it was rolled by if it is not exact."""
    if not simulation.asked:
        with suppress(NoExactAnswer):
            return exact(), None
    plan = simulation.plan(_FALLBACK_ROLLS)
    return simulate(plan), plan


def engine_notes(rule: object, explodes: bool, plan: Plan | None, asked: bool) -> list[str]:
    """What a reader should know about how a rule was worked out."""
    if plan is None:
        tail = f"An exploding die is followed until its chance of going on is below {TAIL:g}."
        return [tail] if explodes else []
    reach = f"No exact answer is in reach for '{rule}', so it was simulated."
    return [] if asked else [f"{reach} For more digits, add --simulate 1e6."]


def engine_data(plan: Plan | None) -> dict[str, object]:
    """The JSON keys that say how an answer was reached."""
    if plan is None:
        return {"engine": "exact"}
    return {"engine": "simulated", "samples": plan.samples, "seed": plan.seed}
