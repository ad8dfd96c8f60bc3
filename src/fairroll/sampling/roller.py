"""The source of dice."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike

from fairroll.sampling import checks, draws
from fairroll.sampling.arithmetic import Numbers
from fairroll.sampling.checks import Shape
from fairroll.sampling.die import Die, number_list
from fairroll.sampling.pool import Pool
from fairroll.sampling.roll import Roll
from fairroll.sampling.tables import entries


class Roller:
    """Rolls each die once in each of many repetitions.

    The same `seed`, `repetitions` and calls give the same dice. `shape` asks for several
    independent results in each repetition, such as one for each of six attacks.

    >>> roller = Roller(repetitions=100_000, seed=1)
    >>> round(roller.pool(2, d=20).max().probability_at_least(11), 2)
    0.75
    """

    def __init__(self, repetitions: int = 1_000_000, seed: int | None = None) -> None:
        self._repetitions = checks.whole(repetitions, "repetitions", 1)
        self._bits = np.random.SFC64(None if seed is None else checks.whole(seed, "seed", 0))

    @property
    def repetitions(self) -> int:
        """How many times each die is rolled."""
        return self._repetitions

    def d(self, sides: int, *, shape: Shape = None) -> Roll:
        """A fair die numbered from 1 to `sides`."""
        return Roll._of(Die.numbered(sides).roll(self._bits, self._stored(shape)))

    def faces(
        self, faces: ArrayLike, *, weights: ArrayLike | None = None, shape: Shape = None
    ) -> Roll:
        """A die with any faces, equally likely unless they have relative `weights`.

        >>> Roller(1000, seed=1).faces([0, 5], weights=[3, 1]).distribution().modes
        (0,)
        """
        return Roll._of(Die.custom(faces, weights).roll(self._bits, self._stored(shape)))

    def pool(
        self,
        dice: int,
        *,
        d: int | None = None,
        faces: ArrayLike | None = None,
        weights: ArrayLike | None = None,
        shape: Shape = None,
    ) -> Pool:
        """Several dice, each with `d` sides or with `faces` and perhaps `weights`.

        For dice of mixed kinds, see `Pool.join`.

        >>> Roller(1000, seed=1).pool(4, faces=[-1, 0, 1]).sum().distribution().min
        -4
        """
        count = checks.whole(dice, "The number of dice", 1)
        if faces is not None and d is None:
            die = Die.custom(faces, weights)
        elif d is not None and faces is None and weights is None:
            die = Die.numbered(d)
        else:
            raise TypeError("Give pool() either d=sides, or faces=[...] with any weights.")
        return Pool._of(die.roll(self._bits, (count, *self._stored(shape))), (die,) * count, self)

    def deal(self, cards: int, *, deck: ArrayLike, shape: Shape = None) -> Pool:
        """Deal from a shuffled `deck` of numbers without replacement, in the order dealt.

        Each repetition, and each entry of `shape`, has a fresh deck. To share one deck between
        hands, deal all the cards at once and split them with `dice().select(...)`.

        >>> Roller(1000, seed=1).deal(3, deck=range(1, 7)).sum().distribution().max
        15
        """
        listed, stored = number_list(deck, "deck"), self._stored(shape)
        size = len(listed.data)
        count = checks.whole(cards, f"The number of cards dealt from {size}", 1, size)
        places = draws.permutations(self._bits, size, count, math.prod(stored))
        return Pool._of(entries(listed, places.reshape(count, *stored)), None, self)

    def uniform(self, shape: Shape = None) -> Roll:
        """A float from 0 up to but not including 1."""
        stored = self._stored(shape)
        return Roll._of(Numbers(draws.fractions(self._bits, math.prod(stored)).reshape(stored)))

    def resized(self, repetitions: int) -> Roller:
        """A roller with another number of repetitions that draws on this one's stream."""
        return self._on(self._bits, checks.whole(repetitions, "repetitions", 1))

    def __repr__(self) -> str:
        return f"Roller(repetitions={self._repetitions:_})"

    @classmethod
    def _on(cls, bits: np.random.SFC64, repetitions: int) -> Roller:
        new = cls.__new__(cls)
        new._bits, new._repetitions = bits, repetitions
        return new

    def _position(self) -> int:
        """A count that goes up with every draw."""
        return int(self._bits.state["state"]["state"][-1])

    def _stored(self, shape: Shape) -> tuple[int, ...]:
        return (*checks.as_shape(shape), self._repetitions)
