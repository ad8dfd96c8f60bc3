"""What to tell someone whose method can give a score that has no price."""

from contextlib import suppress
from dataclasses import replace

from fairroll.abilities.prices import Prices
from fairroll.abilities.rules import Method
from fairroll.abilities.sources import ABILITIES, DICE_IN_A_SCORE
from fairroll.dice.expression import Dice
from fairroll.errors import FairRollError


def unpriced(method: Method, prices: Prices, score: int) -> FairRollError:
    """The error for `score`, with rules that the prices do cover."""
    (low, high), lowest, highest = method.span, min(prices.table), max(prices.table)
    fixes, pooled = {}, False
    with suppress(FairRollError):
        if isinstance(roll := method.roll, Dice) and roll.kept > DICE_IN_A_SCORE:
            pooled = roll.kept == ABILITIES * DICE_IN_A_SCORE
            fewer = replace(roll, drop_low=roll.drop_low + roll.kept - DICE_IN_A_SCORE)
            fixes["To keep the highest three dice"] = replace(method, roll=fewer)
    with suppress(FairRollError):
        if low < highest and high > lowest:
            floor = lowest if low < lowest else method.floor
            cap = highest if high > highest else method.cap
            fixes["To hold scores to that range"] = replace(method, floor=floor, cap=cap)
    advice = [
        f"{wish}, write '{fixed.notation}'. "
        for wish, fixed in fixes.items()
        if always_priced(fixed, prices)
    ]
    if pooled:
        advice.insert(0, "For 24 dice shared among the six scores, write 'pool24'. ")
    wanted = f"every score from {low} to {high}"
    return prices.unpriced(score, f"'{method}' can give", wanted, "".join(advice))


def always_priced(method: Method, prices: Prices) -> bool:
    """Whether every score of every attempt has a price."""
    low, high = method.span
    endless = method.explodes and method.cap is None
    return not endless and all(score in prices.table for score in range(low, high + 1))
