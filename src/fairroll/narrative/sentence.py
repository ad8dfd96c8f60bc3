"""Read a question such as "success with at least 3 advantages and no Despair"."""

from __future__ import annotations

import functools
import operator
import re
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np

from fairroll.errors import FairRollError, did_you_mean
from fairroll.narrative import rules
from fairroll.narrative.notation import SYMBOL_WORDS, tidy
from fairroll.narrative.rules import Counts, Question

_EXAMPLE = "success with at least 3 advantages and no despair"
_DEEPEST = 20
_SIGNS = {
    ">=": (operator.ge, "at least"),
    "<=": (operator.le, "at most"),
    ">": (operator.gt, "more than"),
    "<": (operator.lt, "fewer than"),
    "=": (operator.eq, "exactly"),
    "!=": (operator.ne, "not exactly"),
}
_SYNONYMS = {
    r"\b(at least|no fewer than|no less than)\b": ">=",
    r"\b(at most|no more than|up to)\b": "<=",
    r"\bmore than\b": ">",
    r"\b(fewer|less) than\b": "<",
    r"\bexactly\b|==": "=",
    r"(?<![\d-])(-?\d+)(\+| or more\b)": r">= \1",
    r"(?<![\d-])(-?\d+) or (fewer|less)\b": r"<= \1",
    r"\bmore (\w+) than\b": r"\1 >",
    r"\b(fewer|less) (\w+) than\b": r"\2 <",
    r"\bwithout\b": "with no",
    r"\bneither\b": "no",
    r"\bnor\b|\|+": " or ",
    r"&+": " and ",
    r"\b(an?|any)\b": "",
    r"\bsucceeds?\b": "success",
    r"\bfails?\b": "failure",
    r"[,;]\s*(?=(and|or|but|with)\b)|[.?]\s*$": " ",
    r"\bbut\b(\s+with\b)?|[,;]": " with ",
    r"(\w+) (as )?rolled\b(?!\s+(succ|fail|adv|thr|tri|des|lig|dar))": r"rolled \1",
    r"_": " ",
}
_LIST_WITH_OR = re.compile(r",(?! ?(and|or|but|with|no|neither))[^,()]*,? or (?!more|fewer|less)")
_TOKEN = re.compile(r"-?\d+(?:\.\d+)?|[^\W\d]+|[<>!]=|\S")


def read_question(text: str) -> Question:
    """The test that a sentence describes. A symbol's bare name means after cancelling."""
    return _Reader(text).whole()


class _Reader:
    """Reads a sentence. `and` binds tighter than `or`, and `or` tighter than `with`."""

    def __init__(self, text: str) -> None:
        plain = " ".join(tidy(text, "question", _EXAMPLE).split())
        if _LIST_WITH_OR.search(plain):
            raise FairRollError(
                "A comma in a question means 'and', so a list that ends in 'or' is unclear. Write "
                "'or' between every pair, or 'with' in place of the comma."
            )
        for pattern, replacement in _SYNONYMS.items():
            plain = re.sub(pattern, replacement, plain)
        self.tokens: list[str] = _TOKEN.findall(plain)
        self.depth = 0

    def whole(self) -> Question:
        question = self._with()
        if self.tokens:
            self._fail("'and', 'or' or 'with'")
        return question

    def _with(self) -> Question:
        parts = self._separated(self._or, "with")
        return _joined(parts, np.logical_and, "and")

    def _or(self) -> Question:
        return _joined(self._separated(self._and, "or"), np.logical_or, "or")

    def _and(self) -> Question:
        return _joined(self._separated(self._clause, "and"), np.logical_and, "and")

    def _clause(self) -> Question:
        if self._take("not"):
            return _negated(self._test())
        if not self._take("no"):
            return self._test()
        # "No threat or Despair" rules out both.
        parts = [_negated(self._test())]
        while self.tokens[1:2] not in (["no"], ["not"]) and self._take("or"):
            parts.append(_negated(self._test()))
        return _joined(parts, np.logical_and, "and")

    def _test(self) -> Question:
        if self._take("("):
            return self._bracketed()
        sign, number = self._take(*_SIGNS), self._number()
        if sign and number is None:
            self._fail("a number")
        is_check = number is None and self.tokens[:1] in (["success"], ["failure"])
        if is_check and not {*_SIGNS, "+", "plus"} & set(self.tokens[1:2]):
            return self._check(self.tokens.pop(0))
        names = self._sum()
        if number is None and (sign := self._take(*_SIGNS)) and (number := self._number()) is None:
            return _compared(names, sign, self._sum())
        if number is None and len(names) > 1:
            raise FairRollError(
                "'+' adds counts up. Compare the sum, as in 'light + dark >= 3', or write 'and'."
            )
        if number is not None and number < 0 and not rules.NETS.keys() & names:
            raise FairRollError(
                f"{_called(names).capitalize()} never go below 0. Only 'net successes' and "
                "'net advantages' do, so ask about those."
            )
        return _compared(
            names, sign or ("=" if number == 0 else ">="), 1 if number is None else number
        )

    def _check(self, word: str) -> Question:
        """A check that cancels out to nothing fails, though it leaves no failure."""
        test = _compared(["net_successes"], ">=" if word == "success" else "<", 1)
        return Question(word, test.needs, test.answer)

    def _bracketed(self) -> Question:
        self.depth += 1
        if self.depth > _DEEPEST:
            raise FairRollError(f"A question's brackets may be at most {_DEEPEST} deep.")
        inside = self._with()
        self.depth -= 1
        return inside if self._take(")") else self._fail("a closing bracket")

    def _sum(self) -> list[str]:
        names = [self._name()]
        while self._take("+", "plus"):
            names.append(self._name())
        return names

    def _name(self) -> str:
        kind = self._take("net", "rolled")
        symbol = SYMBOL_WORDS[self._take(*SYMBOL_WORDS) or self._fail("a symbol")]
        if kind == "net" and f"net_{symbol}" in rules.NETS:
            return f"net_{symbol}"
        return rules.ROLLED[symbol] if kind == "rolled" else symbol

    def _number(self) -> int | None:
        if self.tokens and re.fullmatch(r"-?\d{1,4}", self.tokens[0]):
            return int(self.tokens.pop(0))
        return None

    def _separated(self, read: Callable[[], Question], word: str) -> list[Question]:
        parts = [read()]
        while self._take(word):
            parts.append(read())
        return parts

    def _take(self, *words: str) -> str | None:
        return self.tokens.pop(0) if self.tokens and self.tokens[0] in words else None

    def _fail(self, wanted: str) -> NoReturn:
        found = repr(self.tokens[0][:40]) if self.tokens else "its end"
        unknown = self.tokens and self.tokens[0] not in SYMBOL_WORDS
        hint = did_you_mean(self.tokens[0], SYMBOL_WORDS) if unknown else ""
        raise FairRollError(
            f"The question needs {wanted} at {found}.{hint} An example: '{_EXAMPLE}'."
        )


def _joined(parts: list[Question], combine: Callable[[Any, Any], Any], word: str) -> Question:
    if len(parts) == 1:
        return parts[0]
    other = {"and": " or ", "or": " and "}.get(word)
    readings = (
        f"({p.reading})" if other and other in _outside(p.reading) else p.reading for p in parts
    )
    return Question(
        f" {word} ".join(readings),
        frozenset().union(*(part.needs for part in parts)),
        lambda known: functools.reduce(combine, (part.answer(known) for part in parts)),
    )


def _outside(reading: str) -> str:
    """The words that no bracket encloses."""
    while (shorter := re.sub(r"\([^()]*\)", "", reading)) != reading:
        reading = shorter
    return reading


def _negated(part: Question) -> Question:
    plain = re.fullmatch(r"at least 1 ((?:rolled |net )?\w+(?: side point)?)", part.reading)
    reading = f"no {rules.plural(plain[1])}" if plain else f"not ({part.reading})"
    return Question(reading, part.needs, lambda known: np.logical_not(part.answer(known)))


def _compared(names: list[str], sign: str, target: int | list[str]) -> Question:
    test, phrase = _SIGNS[sign]
    others = [] if isinstance(target, int) else target

    def answer(known: Counts) -> Any:
        bound = target if isinstance(target, int) else sum(known[name] for name in target)
        return test(sum(known[name] for name in names), bound)

    if others:
        reading = f"{_called(names)} {sign} {_called(others)}"
    else:
        reading = f"{phrase} {target} {_called(names, single=target == 1)}"
    return Question(reading, frozenset(names + others), answer)


def _called(names: list[str], single: bool = False) -> str:
    def one(name: str) -> str:
        kind, _, symbol = name.rpartition("_")
        word = rules.SYMBOLS[symbol]
        return f"{kind} {word if single else rules.plural(word)}".strip()

    return " plus ".join(map(one, names))
