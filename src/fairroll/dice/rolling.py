"""Roll a dice expression, die by die."""

import operator
from functools import reduce

import numpy as np

from fairroll.dice.expression import (
    Dice,
    Expression,
    Group,
    Handful,
    Number,
    Product,
    Sum,
    any_holds,
    check_parsed,
    dice_count,
)
from fairroll.distribution import Distribution
from fairroll.sampling import BLOCK, Plan, Pool, Roll, Roller, stack

# A roll is a few bytes a repetition, and each call has a fixed cost.
_BLOCK = 4 * BLOCK
# Keeps a block's arrays to tens of megabytes, even at eight bytes a die.
_DICE_IN_A_BLOCK = 4_000_000


def simulate(expression: Expression, plan: Plan) -> Distribution:
    """Roll the expression `plan.samples` times and count the totals."""
    check_parsed(expression)
    block = block_for(dice_count(expression))
    return plan.run(lambda roller: roll(expression, roller), str(expression), block)


def block_for(dice: int) -> int:
    """How many repetitions to work on at once, if each holds this many dice."""
    return min(_BLOCK, max(_DICE_IN_A_BLOCK // max(dice, 1), 1))


def roll(expression: Expression, roller: Roller, shape: tuple[int, ...] = ()) -> Roll:
    """The expression's total in each repetition, for use in a model of your own.

    >>> from fairroll.dice import parse
    >>> roll(parse("2d20kh1+5"), Roller(10_000, seed=1)).distribution().modes
    (25,)
    """
    check_parsed(expression)
    match expression:
        case Number(value):
            return Roll(np.broadcast_to(value, (roller.repetitions, *shape)))
        case Dice():
            return _total(expression, _dice(expression, roller, shape))
        case Group(members):
            results = stack([roll(m, roller, shape) for m in members], axis=len(shape) + 1)
            return _total(expression, results.as_pool())
        case Sum(members, signs):
            terms = (_operand(member, roller, shape) for member in members)
            signed = (term if sign > 0 else -term for term, sign in zip(terms, signs, strict=True))
            total = reduce(operator.add, signed)
        case Product(members):
            total = reduce(operator.mul, (_operand(member, roller, shape) for member in members))
    return total if isinstance(total, Roll) else roll(Number(total), roller, shape)


def _operand(expression: Expression, roller: Roller, shape: tuple[int, ...]) -> Roll | int:
    return expression.value if isinstance(expression, Number) else roll(expression, roller, shape)


def _dice(dice: Dice, roller: Roller, shape: tuple[int, ...]) -> Pool:
    # To reroll until some faces are gone is to roll once among the others.
    faces = dice.live_faces
    again = np.unique(faces[any_holds(dice.reroll_once, faces)]) if dice.reroll_once else ()

    def throw(roller: Roller, count: int, shape: tuple[int, ...]) -> Pool:
        pool = roller.pool(count, faces=faces if dice.reroll else dice.faces, shape=shape)
        return pool.reroll_once(again) if len(again) else pool

    pool = throw(roller, dice.count, shape)
    if dice.explode:
        totals = pool.values.copy()
        live = np.flatnonzero(totals == faces[-1])
        while live.size:
            extra = throw(roller.resized(live.size), 1, ()).single().values
            totals.reshape(-1)[live] += extra
            live = live[extra == faces[-1]]
        pool = Roll(totals).as_pool()
    if dice.floor is None and dice.cap is None:
        return pool
    return pool.dice().clip(dice.floor, dice.cap).as_pool()


def _total(handful: Handful, pool: Pool) -> Roll:
    kept = pool.drop_lowest(handful.drop_low).drop_highest(handful.drop_high)
    total: Roll = handful.successes.holds(kept.dice()).count() if handful.successes else kept.sum()
    return total
