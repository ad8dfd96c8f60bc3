"""Unbiased dice from a generator's raw bits, which NumPy keeps the same from version to version.

A word of 16 bits is kept only if it is below a multiple of `sides ** dice`. Divided down to below
`sides ** dice`, its digits in base `sides` are exactly uniform and independent, and each is a die.

Every seeded result depends on how this module uses the stream.
"""

import functools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import BitGenerator

from fairroll.sampling.arithmetic import narrowest
from fairroll.sampling.checks import Array
from fairroll.sampling.memory import reserve

# Below this many dice, splitting words costs more in calls than it saves in bits.
_FEW = 2048
# Large draws are made in pieces that stay in the processor's cache.
_PIECE = 1 << 19
# Replacing a rejected word takes about as long as drawing this many bytes.
_REJECTION_COST = 50


class Packing(NamedTuple):
    """How dice are cut from random words."""

    width: int
    """Bytes in a word."""
    dice: int
    """Dice from each word."""
    limit: int
    """Words from this one up are rejected."""


def integers(bits: BitGenerator, low: int, sides: int, count: int) -> Array:
    """`count` fair dice numbered from `low`, in the narrowest type that holds them."""
    kind = narrowest(low, low + sides - 1)
    reserve(count * kind.itemsize)
    if sides == 1:
        return np.full(count, low, kind)
    dice = np.empty(count, f"u{kind.itemsize}")
    offset = low % 256**kind.itemsize
    for start in range(0, count, _PIECE):
        piece = dice[start : start + _PIECE]
        layout = packing(sides, len(piece) >= _FEW)
        words = fair_words(bits, layout, -(-len(piece) // layout.dice))
        for place, found in enumerate(digits(words, sides, layout, dice.dtype)):
            row = piece[place * len(words) : (place + 1) * len(words)]
            np.add(found[: len(row)], offset, out=row)
    return dice.view(kind)


def fractions(bits: BitGenerator, count: int) -> Array:
    """`count` floats from 0 up to but not including 1, each made of 53 random bits."""
    reserve(count * 8)
    return np.asarray((bits.random_raw(count) >> 11).view(np.int64) * 2.0**-53)


def permutations(bits: BitGenerator, cards: int, dealt: int, count: int) -> Array:
    """`count` deals of `dealt` different positions in a deck, one deal to a column."""
    kind = narrowest(0, cards)
    reserve(dealt * count * kind.itemsize)
    hands = np.empty((dealt, count), kind)
    # Each card is a position among those left; stepping over the earlier cards gives its place.
    for card in reversed(range(dealt)):
        hands[card] = integers(bits, 0, cards - card, count)
        hands[card + 1 :] += (hands[card + 1 :] >= hands[card]).view(np.int8)
    return hands


@functools.lru_cache(maxsize=4096)
def packing(sides: int, several: bool) -> Packing:
    """The cheapest way to cut dice from words, one to a word unless `several`."""
    options = [
        Packing(width, dice, 256**width - 256**width % sides**dice)
        for width in (2, 4, 8)
        for dice in range(1, 17 if several and width == 2 else 2)
        if sides**dice < 256**width
    ]

    def cost(option: Packing) -> float:
        rejected: float = 256**option.width / option.limit - 1
        return (option.width + _REJECTION_COST * rejected) / option.dice

    return min(options, key=cost)


def fair_words(bits: BitGenerator, layout: Packing, count: int) -> Array:
    """`count` words, uniform below the layout's limit."""
    width, _, limit = layout
    rejected = 256**width - limit
    # A few to spare nearly always replace the rejected words without another call.
    spare = 2 * count * rejected // limit + 8 if rejected else 0
    raw = bits.random_raw(-(-(count + spare) * width // 8))
    words = raw.astype("<u8", copy=False).view(f"<u{width}")
    words, spares = words[:count], words[count:]
    if rejected and len(gaps := (words >= limit).nonzero()[0]):
        spares = spares[spares < limit]
        if len(spares) < len(gaps):
            spares = fair_words(bits, layout, len(gaps))
        words[gaps] = spares[: len(gaps)]
    return words


def digits(words: Array, base: int, layout: Packing, kind: np.dtype[np.generic]) -> Iterator[Array]:
    """The last die of every word, then the one before, and so on, in an unsigned type.

    One place at a time, which keeps the work in the processor's cache. Uses up `words`.
    """
    words //= layout.limit // base**layout.dice
    # Each digit is a quotient less `base` times the next. That holds in their low bytes alone.
    quotient = words.astype(kind, copy=layout.dice > 1)  # the loop divides `words` in place
    for _ in range(layout.dice - 1):
        words //= base
        following = words.astype(kind)
        quotient -= following * (base % 256**kind.itemsize)
        yield quotient
        quotient = following
    yield quotient
