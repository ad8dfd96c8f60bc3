"""Read what a score or an array must meet, and what happens if it does not."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from fairroll.abilities.notation.arrays import take_fixed
from fairroll.abilities.notation.sketch import Sketch, Test, opposite
from fairroll.abilities.notation.vocabulary import DICE_AHEAD, HIGHEST, OF
from fairroll.abilities.sources import ORDER, Scores
from fairroll.abilities.stages import Ability, Condition, Fallback, Subject
from fairroll.dice.rerolls import ONCE
from fairroll.reading import END, WHOLE, Bound, Meaning, Scanner

_ALL = r"(?: of (?:all )?(?:6 )?(?:scores|rolls|them|array))?"
_SUM = "(?:total|sum|combined|net)"
_ADD_UP = " (?:must |should |have to |do not |don t )?(?:add|sum|total|come to)"
SUBJECTS: dict[Subject, str] = {
    "modifiers": f"(?:{_SUM}(?: total)? (?:of )?(?:all )?)?modifiers(?: {_SUM})?{_ALL}",
    "cost": "(?:total )?cost",
    "total": f"(?:(?:array|scores?) )?(?:total|sum(?: total)?){_ALL}(?: scores?)?"
    f"|(?:all )?(?:6 )?(?:scores|rolls)(?={_ADD_UP})",
    "highest": "(?:highest|best)(?: score| roll)?",
    "lowest": "lowest(?: score| roll)?",
    **{ability: ability for ability in get_args(Ability)},
}
_MUST = "(?:must|should|ha(?:s|ve) to|needs?(?: to)?|may|can(?!not| t))"
_NOT = "(?:cannot|can t|(?:is|are|do|does|did)(?:n t| not)|not|never)"
_IS = (
    "(?:is|are|be|ends? up|comes? (?:up|out|to)|falls?|rolled|add(?:s|ed)?(?: up)?(?: to)?"
    "|sums? to|totals?|totall?ing|reach(?:es)?|that|which|of|at(?! least| most)|go(?:es)?)"
)
_HAVE = "(?:there (?:is|are)|have|has|roll(?:ed)?|keep|with|end up with|including)"
_SCORES = f"(?:scores?|rolls?|of (?:them|scores)){END}"
_AGAIN = f"(?:restart|reroll|roll again|try again|keep rolling){END}(?: (?:and )?restart{END})?"
_MAY = "(?:(?:may|can|must|keep to) )?"
_IF = f"(?:only )?(?:if|when(?:ever)?){END}"
_TAKE = f"(?:keep|fall(?:ing)? back (?:to|on)|default to|switch to){END}"
ALL_OF_THEM = (
    "An array is kept only if it meets all of its conditions, so it cannot have a choice of them. "
    "Keep one, or ask about each in turn."
)
UNCONDITIONAL = (
    "A change is made always, or only if it is better, as in 'replace lowest with 14 if better'. "
    "It takes no other condition."
)
_ONE_FALLBACK = "A rule has one array to fall back to. Remove the other."
# No array totals so little, and no score so much.
SMALLEST_TOTAL = 30
_AVERAGE = 10

_OF_ARRAY = Meaning("")
_OF_SCORE = Meaning("The total is taken to be that of each score's dice, not of the array.")
_EXACTLY = Meaning("The number must be met exactly.")
_OR_MORE = Meaning("", "If more will do")
_REROLLED = Meaning("A score past the limit is rolled again.", "To roll it again")
_HELD = Meaning("A score past the limit counts as the limit.", "To count it as the limit")


def take_score_test(scan: Scanner, sketch: Sketch) -> Sketch | None:
    """Take a clause that rolls single scores again."""
    start = scan.at
    if scan.take(f"(?:roll it again|reroll (?:it|each score)) until (?:it is{END})?"):
        bounds = [_needed(scan, "score ")]
        while scan.take(f"(?:,|and{END}) (?=at least|at most|exactly)"):
            bounds.append(_needed(scan, "score "))
        return sketch.adding("score_bounds", *bounds)
    found = scan.take(f"reroll (?:(?:any|all|each) )?(?:scores?|(totals?)){END}")
    if found and (bound := _comparison(scan, "score ", strict=True)):
        if found[1] and bound.value >= SMALLEST_TOTAL and sketch.has_source:
            if bound.value > sketch.method().span[1]:
                tests = _refusing_once(scan, [Test(Condition("total", bound))])
                return _requiring(scan, sketch, tests)
        # "Reroll a total of 7" is how dice are read back, and belongs to the last dice named.
        elif found[0].split() != ["reroll", "total"]:
            if re.search(r"(?i)roll\w* an? ", scan.quote(start)):
                scan.note("Every such score is rerolled, not only one.")
            return rerolling(scan, sketch, bound)
    scan.at = start
    found = scan.take(f"{_IF} (?:(any|that|this) )?(?:score|(roll)){END}")
    if found and (bound := _comparison(scan, "score ", strict=True)):
        again = "reroll (?:it|that(?: score| 1)?|score)|roll (?:it|that score) again"
        # "If you roll under 8, reroll" is about that roll. "If any score is" may be about all.
        again += "|reroll|roll again" if found[2] else ""
        if bound.value < SMALLEST_TOTAL and scan.take(f"(?:, )*{_MAY}(?:{again}){END}"):
            return rerolling(scan, sketch, bound)
    scan.at = start
    found = scan.take(f"(?:(no|any|each|all) )?(?:scores?|anything){END}(?!{_ADD_UP})|(no)thing")
    if found and (bound := _comparison(scan, "score ")):
        if "no" in found.groups():
            return _no_score(scan, sketch, bound, start)
        if scan.take(f"(?:is |are |keep |{_MUST} be )reroll{END}"):
            return rerolling(scan, sketch, bound)
        if "any" not in found[0]:
            return sketch.adding("score_bounds", bound)
    scan.at = start
    return None


def take_bare_test(scan: Scanner, sketch: Sketch) -> Sketch | None:
    """Take "at least 70" or "reroll if under 8", where only the number shows what is tested."""
    start = scan.at
    again = scan.take(f"reroll(?: (if)(?: it is| it s)?)?{END}")
    if not sketch.has_source or not (again or re.search(", *$", scan.text[:start])):
        return None
    bound = _bound(scan, "", True) if again or scan.sees("at (?:least|most)") else None
    if not bound or bound.sign == "=" or not scan.sees(",|$"):
        return None
    if bound.value >= SMALLEST_TOTAL and bound.value > sketch.method().span[1]:
        test = Test(Condition("total", bound))
        return _requiring(scan, sketch, _refusing_once(scan, [test]) if again else [test])
    if not again:
        # After a condition, it may be the other half of that.
        return None if sketch.tests else holding(scan, sketch, bound, start)
    # Without "if", it may be about single dice.
    return rerolling(scan, sketch, bound) if again[1] else None


def rerolling(scan: Scanner, sketch: Sketch, *bounds: Bound, once: bool = False) -> Sketch:
    """With scores that pass any of `bounds` rolled again, until they do not or else once."""
    once = bool(scan.take(ONCE)) or once
    if once or any(bound.sign == "=" for bound in bounds):
        return replace(sketch, retries=(*sketch.retries, (bounds, once)))
    return sketch.adding("score_bounds", *map(opposite, bounds))


def holding(scan: Scanner, sketch: Sketch, bound: Bound, at: int) -> Sketch:
    """With a bare "minimum 8", which some tables mean as a reroll."""
    if scan.either(_HELD, _REROLLED, at=at) is _REROLLED:
        return sketch.adding("score_bounds", bound)
    return limited(sketch, bound)


def limited(sketch: Sketch, bound: Bound) -> Sketch:
    """With a floor or a cap on each score."""
    twice = "A score takes one minimum and one maximum. Remove the other one."
    return sketch.setting("floor" if bound.sign == ">=" else "cap", bound.value, twice)


def take_conditions(scan: Scanner, sketch: Sketch) -> Sketch | None:
    """Take a sentence about when the array is kept, rolled again, or given up."""
    start = scan.at
    until = "until|till|unless"
    if lead := scan.take(
        f"(?:{_AGAIN}|repeat{END})? (?:{until}){END}|keep (?:array|it|them) {_IF}"
    ):
        of_array = "restart" in lead[0] or "array" in lead[0]
        return _requiring(scan, sketch, take_tests(scan, "and"), of_array)
    if scan.take(f"{_AGAIN} {_IF}"):
        tests = take_tests(scan, "or")
        return _requiring(scan, sketch, _refusing_once(scan, tests))
    if scan.take(_IF):
        tests = take_tests(scan, "or")
        scan.take(f"(?:, )*{_MAY}")
        if scan.sees(r"reroll (?:(?:\d )?(?:lowest|highest)|\d score)"):
            scan.fail(UNCONDITIONAL, start)
        if scan.take(_AGAIN):
            return _requiring(scan, sketch, _refusing_once(scan, tests))
        scan.take(_TAKE)
        array = take_fixed(scan) or scan.fail(
            "Say what happens then: 'start again', or 'take the standard array'."
        )
        scan.take(f"instead{END}")
        sketch = _requiring(scan, sketch, [test.opposite() for test in tests])
        return sketch.setting("fallback", Fallback(array, "rejected"), _ONE_FALLBACK)
    scan.take(f"(?:{_MUST} )?(?:{_HAVE}|needs?|requires?|ensure|as long as|provided){END}")
    if test := _test(scan, strict=False) or _same_subject(scan, sketch.tests):
        return _requiring(scan, sketch, [test])
    scan.at = start
    return None


def take_fallback(scan: Scanner, sketch: Sketch) -> Sketch | None:
    """Take "or standard array" and its like."""
    start = scan.at
    lead = scan.take(f"(or else|else|otherwise|or|if not|failing that){END},? {_MAY}")
    worse = "(?:worse|lower|cheaper|less|bad(?:ly)?|poorly|prefer|want|unhappy|"
    worse += "do(?:n t| not) like (?:it|them|rolls?|scores))"
    worse = f"{_IF} (?:(?:it|they|rolls?|array|scores) )?(?:is |are |s |re )?{worse}{END}"
    doubt = scan.take(f"{worse}(?: than)?(?:, )*{_MAY}")
    take = scan.take(f"{_TAKE}|(?:with )?")
    array = take_fixed(scan) if sketch.has_source else None
    instead = scan.take(f"instead{END}|as (?:fallback|backup|floor|minimum){END}")
    if not array or not (lead or doubt or instead or (take and take[0][:4] not in ("", "with"))):
        scan.at = start
        return None
    better = f"(?:it |that |it s )?(?:is )?(?:{HIGHEST}|costs more){END}"
    dearer = scan.take(
        f",? (?:unless roll costs more|(?:whichever|{_IF}) {better}|{worse}|keep {HIGHEST}{END}"
        "(?! (?:\\d|of|array)))"
    )
    if not dearer and scan.take(f",? {_IF}"):
        sketch = _requiring(scan, sketch, [test.opposite() for test in take_tests(scan, "or")])
        return sketch.setting("fallback", Fallback(array, "rejected"), _ONE_FALLBACK)
    failing = lead and lead[1] != "or" and not dearer and (sketch.tests or lead[1] == "else")
    fallback = Fallback(array, "rejected" if failing else "cheaper")
    return sketch.setting("fallback", fallback, _ONE_FALLBACK)


def take_or_roll(scan: Scanner, sketch: Sketch) -> Sketch | None:
    """Take the "or" of "standard array or 4d6", which makes the array the fallback."""
    if "fallback" in sketch.settings and sketch.settings["fallback"].when == "cheaper":
        return sketch if scan.take(f"(?:keep )?whichever is {HIGHEST}{END}") else None
    if not isinstance(sketch.whole, Scores) or not scan.take(f"or(?= (?:roll )?{DICE_AHEAD})"):
        return None
    return replace(sketch, whole=None).setting("fallback", Fallback(sketch.whole), _ONE_FALLBACK)


def _no_score(scan: Scanner, sketch: Sketch, bound: Bound, start: int) -> Sketch:
    if scan.either(_REROLLED, _HELD, at=start) is _REROLLED:
        return sketch.adding("score_bounds", opposite(bound))
    return limited(sketch, opposite(bound))


def _refusing_once(scan: Scanner, tests: list[Test]) -> list[Test]:
    if scan.sees(ONCE):
        scan.fail("An array is rolled again until it passes, not once. Leave out 'once'.")
    return [test.opposite() for test in tests]


def _requiring(scan: Scanner, sketch: Sketch, tests: list[Test], of_array: bool = False) -> Sketch:
    for test in tests:
        condition = test.condition
        small = condition.subject == "total" and condition.bound.value < SMALLEST_TOTAL
        if small and not of_array and scan.either(_OF_ARRAY, _OF_SCORE) is _OF_SCORE:
            sketch = sketch.adding("score_bounds", test.settled(1).bound)
        else:
            test.settled(1)  # refused here, where the place is known, if it has no opposite
            sketch = replace(sketch, tests=(*sketch.tests, test))
    return sketch


def take_tests(scan: Scanner, joint: str) -> list[Test]:
    """Tests joined by "and" if all must hold, or by "or" if any one is to be avoided."""
    tests: list[Test] = []
    while True:
        start = scan.at
        found = scan.take(f"(?:, )?(?:(and|or){END} )?(?:{_IF} )?" if tests else "")
        assert found
        joined = not tests or found[1] or joint == "and"
        if not joined or not (test := _test(scan, strict=True) or _same_subject(scan, tests)):
            if not tests:
                scan.fail("Say what is tested, as in 'the total is below 70' or '2 scores >= 15'.")
            scan.at = start
            return tests
        if tests and found[1] not in (None, joint):
            scan.fail(ALL_OF_THEM, start)
        if tests:
            scan.clause(start)
        tests.append(test)


def _same_subject(scan: Scanner, tests: Sequence[Test]) -> Test | None:
    """The second half of "below 70 or above 80"."""
    if not tests or tests[-1].condition.subject == "scores":
        return None
    joined = re.search(r"\b(?:and|or|but) +$", scan.text[: scan.at])
    bound = _comparison(scan, "") if joined else None
    return Test(replace(tests[-1].condition, bound=bound)) if bound else None


def _test(scan: Scanner, strict: bool) -> Test | None:
    """One test of an array. `strict`: it stands in a sentence, where '<' means less than."""
    start = scan.at
    lacks = scan.take(f"(?:there )?{_NOT}(?: {_HAVE})?{END}|without{END}|fail to {_HAVE}")
    scan.take(f"{_HAVE}{END}")
    if test := _measured(scan, strict) or _counted(scan, strict):
        return test.opposite() if lacks else test
    scan.at = start
    return None


def _measured(scan: Scanner, strict: bool) -> Test | None:
    start = scan.at
    least = scan.take(f"(?:(min(?:imum)?)|max(?:imum)?){END}(?: of{END})?")
    early = (least and scan.take(f"([-+]?{WHOLE})")) or (not least and _bound(scan, "", strict))
    if not (least or early) and (
        bare := scan.take(f"({WHOLE})(?= (?:{'|'.join(ORDER)}) (?:,|and|$))")
    ):
        early = Bound(">=", scan.number(bare[1]))
    for subject, spelling in SUBJECTS.items():
        if not (found := scan.take(f"(?:in |for )?(?:{spelling}){END}(?! {WHOLE} {OF}{END})")):
            continue
        if found[0].strip() == "modifiers" and not scan.quote(found.start()).lower().endswith("s"):
            scan.note("The modifiers of all the scores are added up.")
        if isinstance(early, Bound):  # "at least 13 Strength", "72+ total"
            return Test(Condition(subject, early))
        if least and early and _comparison(scan, "", strict=True):
            break  # in "min 2 total >= 70" the minimum is another clause
        if least:
            scan.take(f"(?:of|is){END}|,|=")
            value = int(early[1]) if early else scan.integer("a number")
            return Test(Condition(subject, Bound(">=" if least[1] else "<=", value)))
        bound = _comparison(scan, f"{found[0].strip()} ", strict)
        if not bound and subject in ORDER and (bare := scan.take(WHOLE)):  # as classes list them
            bound = Bound(">=", scan.number(bare[0]))
        if bound and _is_bare(scan, bound, start) and scan.either(_EXACTLY, _OR_MORE) is _OR_MORE:
            bound = Bound(">=", bound.value)
        if bound:
            return Test(Condition(subject, bound))
        break
    scan.at = start
    return None


def _counted(scan: Scanner, strict: bool) -> Test | None:
    """Such as "2 scores >= 15", "no score above 13" or "at least two 15s"."""
    start = scan.at
    found = scan.take(
        f"(?:(?P<none>no|none|nothing)|(?P<all>all|each)|(?P<any>any)"
        f"|(?P<how>at least|>=|at most|<=|(?:more|fewer|less) than|only|min(?:imum)?(?: of)?)?"
        f" (?P<count>{WHOLE})(?! s{END})(?: or more|\\+)?){END}"
    )
    bound = None
    if found and (scan.take(f"{_SCORES}(?: or more(?= are| is))?") or "nothing" in found[0]):
        bound = _comparison(scan, f"{scan.quote(start)} ", strict)
        if bound and _is_bare(scan, bound, start):
            bound = _or_beyond(scan, bound.value)
    elif found and (strict or not re.search(r"keep +$", scan.text[:start])):
        bound = _bound(scan, "", strict) or _plural(scan, found["how"] or found["none"] or strict)
    elif strict and scan.take(f"score{END}"):
        bound = _comparison(scan, "score ", strict)
    if not bound:
        scan.at = start
        return None
    if not found or found["any"] or found["none"]:
        return Test(_at_an_end(Condition("scores", bound)), not (found and found["none"]))
    if found["all"]:
        return Test(_at_an_end(Condition("scores", opposite(bound))), False)
    return _so_many(scan, found, bound, start)


def _so_many(scan: Scanner, found: re.Match[str], bound: Bound, start: int) -> Test:
    how, count = " ".join((found["how"] or "").split()), scan.number(found["count"])
    count += how in ("at most", "<=", "more than", "only")
    if not count:
        scan.fail("Ask for at least 1 score. To rule scores out, use 'lowest >= 8'.", start)
    wanted = how not in ("at most", "<=", "fewer than", "less than", "only")
    return Test(Condition("scores", bound, count), wanted)


def _at_an_end(some: Condition) -> Condition:
    if some.bound.sign == "=":
        return some
    return Condition("highest" if some.bound.sign == ">=" else "lowest", some.bound)


def _plural(scan: Scanner, expected: object) -> Bound | None:
    found = scan.take(f"({WHOLE})s{END}" + (f"|({WHOLE})(?! d)" if expected else ""))
    return found and _or_beyond(scan, scan.number(found[1] or found[2]))


def _is_bare(scan: Scanner, bound: Bound, start: int) -> bool:
    """Whether a test names its number and no more, as in "a total of 70"."""
    return bound.sign == "=" and not re.search("=|exactly|equal", scan.text[start : scan.at])


def _or_beyond(scan: Scanner, value: int) -> Bound:
    """In "two 15s" a higher score counts too, and in "two 8s" a lower one."""
    good = value > _AVERAGE
    scan.note(f"A score {'above' if good else 'below'} {value} counts as one of the {value}s.")
    return Bound(">=" if good else "<=", value)


def _comparison(scan: Scanner, subject: str, strict: bool = False) -> Bound | None:
    """What follows a subject: "is below 8", "must add up to 70 or more", "cannot exceed 80"."""
    start, negated, verb = scan.at, False, False
    while not (bound := _bound(scan, subject, strict or verb)):
        if scan.take(f"{_NOT}{END}"):
            negated = True
        elif scan.take(f"(?:{_MUST}|{_IS}){END}"):
            verb = True
        elif verb and (exact := scan.take(f"([-+]?{WHOLE})(?! (?:d\\d|times))")):
            # To "reach 70" or "add up to 70" is to get at least that far.
            reached = re.search("reach|(?<!of )add|total", scan.text[start : scan.at])
            bound = Bound(">=" if reached and negated else "=", int(exact[1]))
            break
        else:
            scan.at = start
            return None
    return opposite(bound) if negated else bound


def _bound(scan: Scanner, subject: str, strict: bool) -> Bound | None:
    if found := scan.take(f"(exceeds?){END}|(?:positive|(negative)){END}"):
        if found[1]:
            return Bound(">=", scan.integer("a number to compare with") + 1)
        return Bound("<=", -1) if found[2] else Bound(">=", 1)
    if (strict or not subject) and (found := scan.take(f"([<>]) ([-+]?{WHOLE})")):
        value = int(found[2])
        return Bound("<=", value - 1) if found[1] == "<" else Bound(">=", value + 1)
    return scan.bound(subject)


def _needed(scan: Scanner, subject: str) -> Bound:
    return _bound(scan, subject, True) or scan.fail("Expected a test, such as 'at least 8'.")
