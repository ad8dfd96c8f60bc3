"""Slow, plain answers to hold the fast ones against."""

import math
from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from fairroll.dice.expression import Dice, Group, Number, Product, Sum


def chances(expression):
    """Every total with its chance as a fraction, by trying every roll. No exploding dice."""
    match expression:
        case Number(value):
            return {value: Fraction(1)}
        case Dice():
            return combined([one_die(expression)] * expression.count, totaller(expression))
        case Group(members):
            return combined(map(chances, members), totaller(expression))
        case Sum(members, signs):
            return combined(map(chances, members), lambda terms: int(np.dot(terms, signs)))
        case Product(members):
            return combined(map(chances, members), math.prod)


def combined(parts, outcome):
    """The chances of a function of independent results."""
    found = Counter()
    for picks in product(*(part.items() for part in parts)):
        found[outcome([value for value, _ in picks])] += math.prod(chance for _, chance in picks)
    return found


def one_die(dice):
    faces = [face for face in dice.faces if not any(b.holds(face) for b in dice.reroll)]
    found = Counter()
    for first, second in product(faces, repeat=2):
        face = second if any(b.holds(first) for b in dice.reroll_once) else first
        face = face if dice.floor is None else max(face, dice.floor)
        face = face if dice.cap is None else min(face, dice.cap)
        found[face] += Fraction(1, len(faces) ** 2)
    return found


def totaller(handful):
    def total(results):
        kept = sorted(results)[handful.drop_low : len(results) - handful.drop_high]
        return sum(map(handful.successes.holds, kept) if handful.successes else kept)

    return total


def assert_same(distribution, expected):
    """The same outcomes, each with the same chance to ten digits."""
    wanted = {value: float(chance) for value, chance in expected.items() if chance}
    assert distribution.pmf == pytest.approx(wanted, rel=1e-10, abs=0)


def agrees(simulated, exact):
    """Whether counts lie within the DKW bound that a sound simulation breaks once in a billion."""
    points = np.union1d(simulated.values, exact.values)
    gap = np.abs(simulated.cdf(points) - exact.cdf(points)).max()
    return gap <= math.sqrt(math.log(2 / 1e-9) / (2 * simulated.samples))


def from_icepool(die):
    return {value: Fraction(count, die.denominator()) for value, count in die.items()}
