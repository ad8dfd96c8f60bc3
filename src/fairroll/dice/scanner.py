"""Step through a rule as people type it, and point at the place when it goes wrong."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, NoReturn

from fairroll.dice.expression import Bound
from fairroll.errors import FairRollError

LONGEST_TEXT = 1_000
LARGEST_NUMBER = 1_000_000_000

NUMBER_WORDS: tuple[str, ...] = ("zero", "one", "two", "three", "four", "five", "six")
NUMBER_WORDS += ("seven", "eight", "nine", "ten", "eleven", "twelve")
WHOLE = rf"(?:\d+(?!\d)|(?:{'|'.join(NUMBER_WORDS)})(?![a-z]))"
"""A pattern for a whole number, in digits or as a word."""
END = "(?![a-z])"
"""A pattern for the end of a word."""

_SIGNS: dict[Literal[">=", "<=", "="], str] = {
    ">=": r"> =|= >|≥|(?:of |is )?at least",
    "<=": r"< =|= <|≤|(?:of |is )?at most",
    "=": r"==?|(?:of |is )?exactly",
}
_CONTEXT = 30

# One character for one, so that a place in the plain text is the same place in what was typed.
_LOOKALIKES = {
    "-": "‐‑‒–—―−﹣",
    "*": "·⋅∗",
    "×": "✕✖",
    "≥": "⩾≧",
    "≤": "⩽≦",
    " ": "\"'`‘’“”\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff",
}
_PLAIN = {ord(typed): plain for plain, forms in _LOOKALIKES.items() for typed in forms}
_PLAIN |= {code + 0xFEE0: chr(code).lower() for code in range(0x21, 0x7F)}  # full-width forms
_PLAIN |= {code: chr(code).lower() for code in range(ord("A"), ord("Z") + 1)}


class Scanner:
    """A place in a rule's text."""

    def __init__(self, typed: str) -> None:
        if not isinstance(typed, str):
            raise TypeError(f"A rule is text, such as '4d6kh3' or '4'; got {typed!r:.60}.")
        if len(typed) > LONGEST_TEXT:
            raise FairRollError(
                f"A rule may be {LONGEST_TEXT:,} characters long; this one has {len(typed):,}."
            )
        self.typed = typed
        self.text = re.sub(r"\s", " ", typed.translate(_PLAIN))
        self.at = 0
        self.take("")

    def sees(self, pattern: str) -> re.Match[str] | None:
        """Match what comes next. A space in the pattern stands for any spaces, or none."""
        loose = pattern.replace(" ", " *+")
        return re.compile(f"(?:{loose}) *", re.ASCII).match(self.text, self.at)

    def take(self, pattern: str) -> re.Match[str] | None:
        """Match what comes next, and move past it."""
        if found := self.sees(pattern):
            self.at = found.end()
        return found

    def need(self, pattern: str, what: str) -> re.Match[str]:
        """`take`, or fail saying what was expected."""
        return self.take(pattern) or self.fail(f"Expected {what}.")

    @property
    def finished(self) -> bool:
        return not self.text[self.at :].strip(" .,;")

    def number(self, written: str) -> int:
        """The value of a number just taken."""
        value = NUMBER_WORDS.index(written) if written in NUMBER_WORDS else int(written)
        if value > LARGEST_NUMBER:
            place = self.text.rfind(written, 0, self.at)
            self.fail(f"Numbers in a rule go up to {LARGEST_NUMBER:,}.", place)
        return value

    def integer(self, what: str) -> int:
        """Take a number that may have a sign."""
        found = self.need(f"([-+]?) ({WHOLE})", what)
        return self.number(found[2]) * (-1 if found[1] == "-" else 1)

    def bound(self, subject: str) -> Bound | None:
        """Take a test such as `>= 5` or `at most 2`, if one comes next, about `subject`."""
        for sign, spelling in _SIGNS.items():
            if self.take(spelling):
                return Bound(sign, self.integer("a number to compare with"))
        start = self.at
        if strict := self.take("[<>]"):
            mark, value = strict[0].strip(), self.integer("a number to compare with")
            beyond = value + (1 if mark == ">" else -1)
            space = " " if subject.endswith(" ") else ""
            self.fail(
                f"Dice tools disagree on whether '{mark}{value}' includes {value}. Write "
                f"'{subject}{mark}={space}{value}' to include it, or "
                f"'{subject}{mark}={space}{beyond}' to leave it out.",
                start,
            )
        if found := self.take(
            f"(?:of |is )?({WHOLE}) or (?:(more|higher|better)|less|lower|fewer)"
        ):
            return Bound(">=" if found[2] else "<=", self.number(found[1]))
        if found := self.take(r"(?:of |is )?(\d+)\+(?= (?:[,;]|and |$))"):
            return Bound(">=", self.number(found[1]))
        return None

    def fail(self, problem: str, at: int | None = None) -> NoReturn:
        """Refuse the rule, with a mark under the place."""
        at = self.at if at is None else at
        shown = "".join(c if c.isprintable() else " " for c in self.typed)
        before = ("…" if at > _CONTEXT else "") + shown[max(at - _CONTEXT, 0) : at]
        after = shown[at : at + _CONTEXT] + ("…" if len(shown) > at + _CONTEXT else "")
        raise FairRollError(f"{problem}\n  {before}{after}\n  {' ' * len(before)}^") from None

    @contextmanager
    def blaming(self, at: int) -> Iterator[None]:
        """Point any refusal from the block at a place in the text."""
        try:
            yield
        except FairRollError as error:
            self.fail(str(error), at)
