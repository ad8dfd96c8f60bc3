"""Read a dice expression back in words, so that a misreading shows."""

from dataclasses import replace

from fairroll.dice.expression import (
    Bound,
    Dice,
    Expression,
    Group,
    Number,
    Product,
    Sum,
    check_parsed,
    dice_in,
)


def reading(expression: Expression) -> str:
    """The roll as a sentence.

    >>> from fairroll.dice import parse
    >>> reading(parse("4d6ro1kh3"))
    'Roll 4d6, reroll 1s once, then add up the highest 3.'
    """
    check_parsed(expression)
    text = instruction(expression)
    return f"{text[0].upper()}{text[1:]}."


def instruction(expression: Expression) -> str:
    """The roll as a command that can stand inside a sentence."""
    match expression:
        case Number(value):
            return f"take {value}"
        case Dice():
            steps = [f"roll {expression.count}{expression.die}", *_die_steps(expression)]
            totalling = _totalling(expression, "dice")
            last = ", then " if len(steps) > 1 or len(totalling) > 1 else " and "
            return last.join([", ".join(steps), *totalling])
        case Group(members):
            rolls = [_noun(member) for member in members]
            verb = "take the results of" if rolls[0].startswith("(") else "roll"
            return ", then ".join([f"{verb} {listed(rolls)}", *_totalling(expression, "results")])
        case Sum(members, signs):
            terms = list(zip(signs, members, strict=True))
            # Start from something to add to: "-1 + 2d6" is "roll 2d6, then subtract 1".
            first = terms.pop(signs.index(1))[1] if 1 in signs else Number(0)
            steps = [f"{'add' if sign > 0 else 'subtract'} {_noun(term)}" for sign, term in terms]
            return ", then ".join([instruction(first), *steps])
        case Product(members):
            rest = (f"multiply by {_noun(factor)}" for factor in members[1:])
            return ", then ".join([instruction(members[0]), *rest])


def title(expression: Expression) -> str:
    """A short name such as "4d6, drop the lowest", which reads back as the same roll."""
    terms = expression.members if isinstance(expression, Sum | Product) else (expression,)
    rolled = [term for term in terms if any(dice_in(term))]
    if len(rolled) != 1 or not isinstance(dice := rolled[0], Dice):
        return str(expression)
    bare: Expression = Dice(dice.count, dice.faces)
    if isinstance(expression, Sum | Product):
        bare = replace(expression, members=tuple(bare if t is dice else t for t in terms))
    steps = _die_steps(dice, brief=True)
    for end, dropped in (("lowest", dice.drop_low), ("highest", dice.drop_high)):
        if dropped:
            steps.append(f"drop the {_some(end, dropped)}")
    if dice.successes:
        steps.append(f"count dice {in_words(dice.successes)}")
    return ", ".join([str(bare), *steps])


def in_words(bound: Bound) -> str:
    """A test as words, such as "at least 5"."""
    return f"{ {'>=': 'at least', '<=': 'at most', '=': 'exactly'}[bound.sign] } {bound.value}"


def listed(items: list[str]) -> str:
    """Items joined as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _noun(expression: Expression) -> str:
    match expression:
        case Number() | Sum((Number(),)):
            return str(expression)
        case Dice(count, faces) if expression == Dice(count, faces):
            return str(expression)
    return f"({instruction(expression)})"


def _die_steps(dice: Dice, brief: bool = False) -> list[str]:
    steps = []
    if dice.reroll:
        steps.append(f"reroll {_faces(dice, dice.reroll)}{'' if brief else ' until none is left'}")
    if dice.reroll_once:
        steps.append(f"reroll {_faces(dice, dice.reroll_once)} once")
    if dice.explode:
        again = f"roll again and add to the same die on every {dice.faces[-1]}"
        steps.append("exploding" if brief else again)
    for limit, end, side in ((dice.floor, "least", "below"), (dice.cap, "most", "above")):
        if limit is not None:
            long = f"count a die {side} {limit} as {limit}"
            steps.append(f"each die at {end} {limit}" if brief else long)
    return steps


def _faces(dice: Dice, bounds: tuple[Bound, ...]) -> str:
    names = []
    for bound in bounds:
        if bound.sign == "=":
            names.append(f"{bound.value}s")
        elif bound == Bound("<=", 2) and isinstance(dice.faces, range):
            names += ["1s", "2s"]
        else:
            names.append(f"{bound.value} or {'less' if bound.sign == '<=' else 'more'}")
    return " and ".join(names)


def _totalling(handful: Dice | Group, noun: str) -> list[str]:
    low, high = handful.drop_low, handful.drop_high
    steps, kept = [], ""
    if low and high:
        steps, kept = (
            [f"drop the {_some('lowest', low)} and the {_some('highest', high)}"],
            "the rest",
        )
    elif low or high:
        kept = f"the {_some('highest' if low else 'lowest', handful.kept)}"
    if handful.successes:
        test = in_words(handful.successes)
        return [*steps, f"count the {noun} that show {test}" + (f" among {kept}" if kept else "")]
    if kept:
        return [*steps, f"{'keep' if handful.kept == 1 else 'add up'} {kept}"]
    return [f"add up the {noun}"] if handful.size > 1 else []


def _some(end: str, count: int) -> str:
    return end if count == 1 else f"{end} {count}"
