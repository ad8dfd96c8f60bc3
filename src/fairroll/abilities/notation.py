"""Read a method's dice and clauses, in notation or in plain words."""

import re
from dataclasses import replace

from fairroll.abilities.method import ABILITIES, Condition, Deal, Method, Subject
from fairroll.dice.expression import Bound, dice_count
from fairroll.dice.grammar import OPENING, PAUSE, checked, refuse_rest, take_expression
from fairroll.dice.modifiers import take_keep_words, take_modifier
from fairroll.dice.scanner import END, WHOLE, Scanner

_BEST = "(?:(?:keep|take) )?(?:the )?(?:best|highest|dearest)"
_OF = "(?:out )?of"
_SUBJECTS: dict[Subject, str] = {
    "modifiers": "(?:total )?(?:modifiers?|mods?)(?: total)?",
    "total": "total|sum",
    "cost": "cost|point -? buy",
    "highest": "highest(?: score)?",
    "lowest": "lowest(?: score)?",
}
# How scores are assigned to abilities changes nothing that is measured here.
_ASSIGNING = "in order|down the line|straight|(?:arranged?|assign(?:ed)?) (?:to taste|as you like)"
_WORDS = (*_SUBJECTS, "score", "scores", "each", "best", "arrays", "repeat", "times")


def take_method(scan: Scanner) -> Method:
    """Take dice and clauses to the end of the text."""
    bracketed = scan.take(r"\[")
    scan.take(OPENING)
    start = scan.at
    roll = checked(scan, take_expression(scan))
    if not dice_count(roll):
        scan.fail("A method needs dice, as in 3d6.", start)
    method = take_clauses(scan, Method(roll), inside_brackets=bool(bracketed))
    if not bracketed:
        return method
    # Strong writes the best of six arrays as "[...], Repeat 6".
    scan.need(r"\]", "a closing ']'")
    scan.take(PAUSE)
    start = scan.at
    if (arrays := _times(scan)) is not None:
        method = _set_once(scan, start, method, arrays=arrays)
    return take_clauses(scan, method)


def take_clauses(scan: Scanner, method: Method, inside_brackets: bool = False) -> Method:
    """Add the clauses that come next to a method."""
    repeated = False
    while not scan.finished and not (inside_brackets and scan.sees(r"\]")):
        scan.take(PAUSE)
        start = scan.at
        if longer := _test(scan, method) or _best(scan, method):
            method = longer
        elif (scores := _times(scan)) is not None:
            method, repeated = _set_once(scan, start, method, keep=scores, rolled=scores), True
        elif repeated and (words := take_keep_words(scan)):
            keeps, highest, count = words
            if keeps != highest:
                scan.fail("Only the highest scores can be kept, as in 'best 6 of 7'.", start)
            with scan.blaming(start):
                method = replace(method, keep=count if keeps else method.keep - count)
        elif not scan.take(_ASSIGNING):
            method = _dice_modifier(scan, method)
    return method


def _test(scan: Scanner, method: Method) -> Method | None:
    start = scan.at
    if found := scan.take(
        f"(?:at least )?({WHOLE}) scores?{END}(?=\\s*(?!and|then|keep|drop)[a-z\\d<>=≥≤])"
    ):
        count = scan.number(found[1])
        if not count:
            scan.fail("Ask for at least 1 score. To rule scores out, use 'lowest >= 8'.", start)
        condition = Condition("scores", _bound(scan, found), count)
    elif found := scan.take(f"(?:each |every )?scores?{END}"):
        bound = _bound(scan, found)
        with scan.blaming(start):
            return replace(method, score_bounds=(*method.score_bounds, bound))
    else:
        for subject, spelling in _SUBJECTS.items():
            if found := scan.take(f"(?:{spelling}){END}(?! {WHOLE} {_OF}{END})"):
                condition = Condition(subject, _bound(scan, found))
                break
        else:
            return None
    with scan.blaming(start):
        return replace(method, conditions=(*method.conditions, condition))


def _bound(scan: Scanner, subject: re.Match[str]) -> Bound:
    bound = scan.bound(f"{subject[0].strip()} ")
    return bound or scan.fail("Expected >=, <= or = and a number.")


def _best(scan: Scanner, method: Method) -> Method | None:
    start = scan.at
    if found := scan.take(f"each (?:score )?{_BEST} {_OF} ({WHOLE})"):
        return _set_once(scan, start, method, tries=scan.number(found[1]))
    if found := scan.take(f"{_BEST} ({WHOLE}) {_OF} ({WHOLE})(?: (?:scores?|rolls?){END})?"):
        keep, rolled = map(scan.number, found.groups())
        return _set_once(scan, start, method, keep=keep, rolled=rolled)
    if found := scan.take(f"{_BEST} {_OF} ({WHOLE})"):
        count = scan.number(found[1])
        if not scan.take(f"(?:arrays?|sets?){END}"):
            scan.fail(
                f"Best of {count} what? Write 'best of {count} arrays' for whole arrays, or "
                f"'each best of {count}' for single scores.",
                start,
            )
        return _set_once(scan, start, method, arrays=count)
    return None


def _times(scan: Scanner) -> int | None:
    found = scan.take(f"repeat(?:ed)? ({WHOLE})(?: times)?|(?:roll )?({WHOLE}) (?:times|scores)")
    return scan.number(found[1] or found[2]) if found else None


def _set_once(scan: Scanner, start: int, method: Method, **sizes: int) -> Method:
    usual = {"keep": ABILITIES, "rolled": ABILITIES, "tries": 1, "arrays": 1}
    if any(getattr(method, name) != usual[name] for name in sizes):
        scan.fail("The rule already says how many of these to roll. Say it once.", start)
    with scan.blaming(start):
        return replace(method, **sizes)  # type: ignore[arg-type]


def _dice_modifier(scan: Scanner, method: Method) -> Method:
    start = scan.at
    roll = None if isinstance(method.roll, Deal) else take_modifier(scan, method.roll)
    if roll is None:
        refuse_rest(scan, "'drop lowest', 'total >= 70' or 'best 6 of 7'", _WORDS)
    roll = checked(scan, roll)
    with scan.blaming(start):
        return replace(method, roll=roll)
