"""Three mechanics of the kind that a designer might model."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fairroll.mechanics.exact import ANSWERS, exact_passes
from fairroll.mechanics.models import MODELS, simulate_passes
from fairroll.pipeline.jobs import Job, Key, Results, Study, keyed, side_plan
from fairroll.sampling import Plan

if TYPE_CHECKING:
    from fairroll.pipeline.config import Config

VARIANT = "standard"
# The sizes of the runs whose errors are pictured, and how many there are of each.
_SIZES = (10, 100, 1000, 10_000, 100_000)
_RUNS = 200


def passes_key(size: int) -> Key:
    """Names the number of checks passed in a run of that size."""
    return Key("push", VARIANT, f"passes_{size}")


def _jobs(config: Config) -> list[Job]:
    sizes = [size for size in _SIZES if size <= max(config.side, _SIZES[1])]
    return [Job("mechanics", ", ".join(MODELS), config.samples, {"sizes": sizes})]


def _exact(job: Job) -> Results:
    results = {passes_key(size): exact_passes(size) for size in job.options["sizes"]}
    for name, answer in ANSWERS.items():
        results |= keyed(name, VARIANT, answer())
    return results


def _simulate(job: Job, plan: Plan) -> Results:
    results: Results = {}
    for name, model in MODELS.items():
        results |= keyed(name, VARIANT, plan.run(model, f"mechanics {name}"))
    if runs := side_plan(plan, _RUNS):
        results |= {passes_key(size): simulate_passes(size, runs) for size in job.options["sizes"]}
    return results


STUDY = Study(
    title="Simulate your own mechanic",
    columns={
        "mechanic": f"Which one: {', '.join(MODELS)}.",
        "rules": f"Always '{VARIANT}': the rules as the chapter gives them.",
    },
    statistics={
        "damage": "The damage of one round of attacks.",
        "felled": "Whether that fells the foe.",
        "unpushed": "Whether the check passes on the first roll.",
        "passed": "Whether it passes, with a push if need be.",
        "strain": "The strain taken.",
        "passes_N": "How many of N checks pass.",
        "first_wins": "Whether the duellist who strikes first wins.",
        "rounds": "How many rounds the duel lasts.",
    },
    jobs=_jobs,
    exact=_exact,
    simulate=_simulate,
    # Which runs are pictured depends on the sample size, and no exact row of a summary may.
    summarised=lambda _, key, engine: engine != "exact" or not key.statistic.startswith("passes_"),
)
