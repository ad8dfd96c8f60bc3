"""A question about a roll, asked in words or as a function of the symbol counts."""

from __future__ import annotations

import inspect
import operator
from collections.abc import Callable, Mapping

from numpy.typing import ArrayLike

from fairroll.errors import FairRollError, did_you_mean
from fairroll.narrative import rules
from fairroll.narrative.rules import Question
from fairroll.narrative.sentence import read_question

Asked = str | Callable[..., ArrayLike]


def as_question(asked: Asked) -> Question:
    """From a sentence, or from a function whose parameters are named after counts."""
    if not callable(asked):
        return read_question(asked)
    needs = frozenset(inspect.signature(asked).parameters)
    check_counts(sorted(needs))

    def answer(known: rules.Counts) -> ArrayLike:
        try:
            return asked(**known)
        except ValueError as error:
            if "truth value" not in str(error):
                raise
            raise FairRollError(
                "A question's counts are arrays. Combine tests with & | ~ and choose with "
                "numpy.where, in place of and, or, not and if."
            ) from None

    return Question("a function", needs, answer)


def as_questions(asked: Mapping[str, Asked] | None) -> dict[str, Question]:
    """The questions given, or else every count and every standard chance."""
    if asked is None:
        counts = {name: _count(name) for name in rules.COUNTS}
        return counts | as_questions(rules.CHANCES)
    return {key: as_question(question) for key, question in asked.items()}


def check_counts(names: list[str]) -> None:
    """Refuse a name that is not a count's."""
    for name in names:
        if name not in rules.COUNTS:
            hint = did_you_mean(str(name), rules.COUNTS)
            raise FairRollError(
                f"No count is called {name!r}.{hint} The counts are {', '.join(rules.COUNTS)}."
            )


def _count(name: str) -> Question:
    return Question(name, frozenset([name]), operator.itemgetter(name))
