"""The exact total when some dice are dropped, without listing every roll.

Call out the faces from the best down, and after each ask how many dice have been called so far.
That number says how many of the kept dice are at least that good, and the total follows from
those numbers alone. So it is enough to track the dice called and the total so far.
"""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from fairroll.dice.effort import Effort
from fairroll.dice.expression import Handful
from fairroll.distribution import Distribution

# The cost, in steps, of copying a number, and of calling NumPy for one face of one kind of die.
_COPY = 20
_CALL = 300_000


def total_kept(
    handful: Handful, kinds: list[tuple[Distribution, int]], effort: Effort
) -> Distribution:
    """The sum or count of the kept dice, given each kind of die and how many there are of it."""
    faces = np.unique(np.concatenate([die.values for die, _ in kinds]))
    # Start from the end that has fewer dice to skip: the dice past the kept ones need no count.
    skipped = min(handful.drop_low, handful.drop_high)
    if handful.drop_high == skipped:
        faces = faces[::-1]
    needed = skipped + handful.kept
    worth = handful.successes.holds(faces).astype(np.int64) if handful.successes else faces
    lowest = int(worth.min())
    unit = int(np.gcd.reduce(worth - lowest)) or 1
    worth = (worth - lowest) // unit
    width = handful.kept * int(worth.max()) + 1

    shape = [min(count, needed) + 1 for _, count in kinds]
    per_face = math.prod(shape) * width * (sum(shape) / 4 + _COPY * (len(kinds) + 2))
    per_face += (
        sum(count * size for (_, count), size in zip(kinds, shape, strict=True)) * _COPY * 10
    )
    effort.spend(len(faces) * (per_face + _CALL * (len(kinds) + handful.kept / 10)))

    chances = [
        np.array([pmf.get(f, 0.0) for f in faces.tolist()]) for pmf in (d.pmf for d, _ in kinds)
    ]
    kept = np.clip(np.indices(shape).sum(axis=0) - skipped, 0, handful.kept)
    state = np.zeros((*shape, width))
    state.flat[0] = 1
    for face, fall in enumerate(worth - np.append(worth[1:], 0)):
        for axis, (chance, (_, count)) in enumerate(zip(chances, kinds, strict=True)):
            step = calling(count, shape[axis] - 1, chance[face], chance[face + 1 :].sum())
            state = (step @ state.reshape(math.prod(shape[:axis]), shape[axis], -1)).reshape(
                state.shape
            )
        # Totals on the way may leave the range, but the last is inside it, so they can wrap.
        for number in range(1, handful.kept + 1) if fall else ():
            state[kept == number] = np.roll(state[kept == number], number * fall, axis=-1)
    totals = np.arange(width) * unit + handful.kept * lowest
    return Distribution.exact(totals, state.reshape(-1, width).sum(axis=0))


def calling(dice: int, enough: int, chance: float, later: float) -> NDArray[np.float64]:
    """The chance that calling a face takes the dice called from `[:, before]` to `[after, :]`.

    A die shows this face with `chance` and one yet to be called with `later`. Counts of `enough`
    or more are not told apart.
    """
    if not chance:
        return np.eye(enough + 1)
    after, before = np.ogrid[: dice + 1, : enough + 1]
    hit, miss = chance / (chance + later), later / (chance + later)
    step = _ways(dice, enough) * hit ** np.maximum(after - before, 0) * miss ** (dice - after)
    return np.vstack([step[:enough], step[enough:].sum(axis=0)])


@lru_cache(maxsize=32)
def _ways(dice: int, enough: int) -> NDArray[np.float64]:
    """Ways to choose `after - before` of the `dice - before` that are left."""
    after, before = np.ogrid[: dice + 1, : enough + 1]
    ratios = np.where(after > before, (dice - after + 1) / np.maximum(after - before, 1), 1.0)
    return np.asarray(np.cumprod(ratios, axis=0) * (after >= before))
