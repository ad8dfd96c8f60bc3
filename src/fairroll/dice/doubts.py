"""Notation that tables and dice tools read in more than one way."""

import re

from fairroll.dice import changes
from fairroll.dice.expression import Dice, Expression, Group, Number, Product, Sum, dice_in
from fairroll.dice.modifiers import COUNT, KEEP, take_modifier
from fairroll.reading import END, Meaning, Scanner

PAUSE = f"(?:, |(?:and|but){END} )+"
CHOOSING = f"(?:{PAUSE})?(?:{KEEP}|{COUNT}|add (?:up|them|together)|sum{END})"
_PER_DIE = f"reroll|explode|treat|count die|each die{END}"
_MODIFIER = (
    f"{KEEP}|{COUNT}|{_PER_DIE}|r[ro]|!|m(?:in|ax)(?:imum)?{END}|(?:with |at )?(?:dis)?adv|dis{END}"
)
_RULE_LIKE = re.compile(
    r"[a-z]\d|^[^a-z]*\d[^a-z]*$|\b(drop|keep|reroll|explode|lowest|highest|(dis)?adv(antage)?|[kd][hl]"
    r"|half|halved|doubled?|twice|plus|minus|(min|max)(imum)?)\b"
)

_WHAT_IT_GIVES = (
    "(?:(?:acid|bludgeoning|cold|fire|force|lightning|necrotic|piercing|poison|psychic|radiant"
    f"|slashing|thunder|damage|dmg|healing|hit points|hp|gp|gold){END}(?= (?:[-+,)]|[a-z]|$)) )+"
)

_LAST_DICE = Meaning("Only the last dice are changed.", "To change only the last dice")
_WHOLE_SUM = Meaning(
    "The words after the sum are not only about its last dice.", "To apply it to the whole sum"
)
_AS_WRITTEN = Meaning("")
_TOTALS = Meaning("Each roll is compared by its total.", "To compare totals")
_SINGLES = Meaning("The dice are compared one by one.", "To compare single dice")
_MULTIPLIES = Meaning("'x' multiplies.")
_EXPLODES = Meaning("'x' explodes, as in Foundry.", "To explode, as in Foundry")
_SIDES = Meaning("That is one die with so many sides.")
_DIGITS = Meaning("", "For a die for each digit, as in tens and units")


def with_modifiers(
    scan: Scanner, expression: Expression, earlier: list[Expression], until: str | None = None
) -> Expression:
    """Take modifiers, but leave those that are for the `earlier` terms of a sum as well."""
    while not _is_for_sum(scan, expression, earlier):
        changed = _foundry_x(scan, expression, until) or take_modifier(scan, expression)
        if not changed:
            break
        expression = changed
        take_label(scan)
    return expression


def _is_for_sum(scan: Scanner, last: Expression, earlier: list[Expression]) -> bool:
    if scan.sees(f"(?:with |at )?(?:dis)?adv|dis{END}") and earlier:
        return True
    others = [dice for term in earlier for dice in dice_in(term)]
    if not others or not scan.sees(_MODIFIER):
        return False
    if scan.joined:
        nothing_to_keep = isinstance(last, Dice) and last.size == 1 and not last.varies
        doubted = nothing_to_keep and scan.sees("[kd][hl]|k")
        return bool(doubted) and scan.either(_AS_WRITTEN, _WHOLE_SUM) is _WHOLE_SUM
    # Dice with modifiers of their own show that each kind is being given its own.
    if scan.sees(_PER_DIE):
        if any(dice.reroll or dice.reroll_once or dice.explode for dice in others):
            return False
        bare = all(dice == Dice(dice.count, dice.faces) for dice in (*others, *dice_in(last)))
        if bare and not scan.text[: scan.at].rstrip().endswith(")"):
            return scan.either(_WHOLE_SUM, _LAST_DICE) is _WHOLE_SUM
    return scan.either(_LAST_DICE, _WHOLE_SUM) is _WHOLE_SUM


def _foundry_x(scan: Scanner, dice: Expression, until: str | None) -> Expression | None:
    start = scan.at
    if not isinstance(dice, Dice) or not scan.joined or (until and scan.sees(until)):
        return None
    if not scan.sees(f"x{dice.faces[-1]}(?!\\d|d[\\d%])"):
        return None
    if scan.either(_MULTIPLIES, _EXPLODES) is _MULTIPLIES:
        return None
    scan.take(r"x\d+")
    with scan.blaming(start):
        return changes.exploding("extra", (), dice)


def side_by_side(
    scan: Scanner, start: int, members: list[Expression], then: str = CHOOSING
) -> Expression:
    """Rolls side by side, where a keep or a count may be about their totals or their dice."""
    several = any(dice.kept > 1 for m in members for dice in dice_in(m))
    loose = len(members) == 1 or all(isinstance(member, Dice) for member in members)
    doubted = (several or len(members) == 1) and loose and scan.sees(then)
    if doubted and scan.either(_TOTALS, _SINGLES, at=start) is _SINGLES:
        added = Sum(tuple(members), (1,) * len(members)) if members[1:] else members[0]
        with scan.blaming(scan.at):
            return changes.pooled(added)
    return Group(tuple(members))


def by_digits(scan: Scanner, dice: Dice) -> Expression:
    """A d66 may have 66 sides, or be a d6 for the tens and a d6 for the units."""
    digits = dice.die[1:]
    if digits not in ("66", "666", "88") or scan.sees(_MODIFIER):
        return dice
    if scan.either(_SIDES, _DIGITS) is _SIDES:
        return dice
    one = Dice(dice.count, range(1, int(digits[0]) + 1))
    tens = (Product((one, Number(10**place))) for place in range(len(digits) - 1, 0, -1))
    return Sum((*tens, one), (1,) * len(digits))


def take_label(scan: Scanner, pattern: str = r"\[([^\[\]]*)\]") -> None:
    """Take a name for some dice, as in `1d8[fire]` or "1d8 fire". It must hide no rule."""
    scan.take(_WHAT_IT_GIVES)
    if (label := scan.take(pattern)) and _RULE_LIKE.search(label[1]):
        scan.fail(
            "A label is ignored, and this one looks like part of the rule. Write it as a part "
            "of the rule, or leave it out.",
            label.start(),
        )
    if label and re.search(r"\d", label[1]):
        scan.note(f"'{scan.quote(label.start())}' is taken as a label, and changes nothing.")
