"""Arithmetic in the narrowest integers that cannot overflow.

Each array travels with bounds on its values. An operation works out the bounds of its result
first, in Python's unlimited integers, and picks its type from them.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from fairroll.errors import FairRollError
from fairroll.sampling.checks import Array, matching
from fairroll.sampling.memory import reserve

Type = np.dtype[Any]
INT8, INT16, INT32, INT64, FLOAT = (np.dtype(code) for code in ("i1", "i2", "i4", "i8", "f8"))
LARGEST = 2**63 - 1
_TOO_LARGE = "does not fit in 64 bits. Scale it down, or multiply by 1.0 first to work in floats."


class TooLargeError(FairRollError, OverflowError):
    """A number does not fit in 64 bits."""


class DivisionByZeroError(FairRollError, ZeroDivisionError):
    """A divisor is zero in some repetition."""


class Numbers(NamedTuple):
    """Signed integers that lie from `low` to `high`, or finite floats, whose bounds are unused.

    The last axis is the repetitions; a constant has no axes.
    """

    data: Array
    low: int = 0
    high: int = 0

    @property
    def is_float(self) -> bool:
        return self.data.dtype.kind == "f"

    def holding(self, data: Array) -> "Numbers":
        """A rearrangement or a part of these numbers."""
        return Numbers(data, self.low, self.high)


def narrowest(low: int, high: int) -> Type:
    """The smallest signed type that holds both bounds, or the largest there is."""
    if low >= -128 and high <= 127:
        return INT8
    if low >= -32768 and high <= 32767:
        return INT16
    return INT32 if low >= -(2**31) and high < 2**31 else INT64


def constant(value: Any) -> Numbers:
    """One number."""
    if type(value) is int and abs(value) <= LARGEST:
        return Numbers(np.array(value, narrowest(value, value)), value, value)
    return measured(value, "A value")


def measured(values: Any, name: str = "A result") -> Numbers:
    """Numbers from outside, checked, with the tightest bounds. The array may be shared."""
    data = np.asarray(values)
    if data.dtype.kind == "O" and all(isinstance(item, int) for item in data.flat):
        raise TooLargeError(f"{name} {_TOO_LARGE}")
    if data.dtype.kind not in "biuf":
        raise TypeError(f"{name} must be made of ints or floats; got {values!r:.60}.")
    if data.dtype.kind == "f":
        if not np.isfinite(data).all():
            raise FairRollError(f"{name} must be finite; got infinity or NaN.")
        return Numbers(data.astype(FLOAT, copy=False))
    low, high = extremes(data)
    if high > LARGEST:
        raise TooLargeError(f"{name} {_TOO_LARGE}")
    return Numbers(data.astype(narrowest(low, high), copy=False), low, high)


def as_whole(data: Array) -> Numbers:
    """Floats that are whole numbers, as integers."""
    if (np.abs(data) >= 2.0**63).any():
        raise TooLargeError("A result does not fit in 64 bits. Scale it down, or leave it a float.")
    return measured(data.astype(INT64))


def extremes(data: Array) -> tuple[int, int]:
    """The least and greatest of some integers; zeros if there are none."""
    return (int(data.min()), int(data.max())) if data.size else (0, 0)


def common(*parts: Numbers) -> tuple[Type, int, int]:
    """The type and bounds that hold every part."""
    _, low, high = parts[0]
    for part in parts:
        if part.is_float:
            return FLOAT, 0, 0
        low, high = min(low, part.low), max(high, part.high)
    return narrowest(low, high), low, high


def compute(
    work: Callable[[Type], Array], low: int, high: int, size: int, *operands: Numbers
) -> Numbers:
    """Run `work(type)` in a type that holds the operands and `size` results within bounds."""
    least, most = low, high
    for operand in operands:
        if operand.is_float:
            return _in_floats(work, size)
        least, most = min(least, operand.low), max(most, operand.high)
    kind = narrowest(least, most)
    reserve(size * kind.itemsize)
    if low >= -LARGEST - 1 and high <= LARGEST:
        return Numbers(work(kind), low, high)
    # The bounds allow an overflow, so look for one: it would be out by a multiple of 2**64,
    # which even a rough answer in floats shows.
    with np.errstate(all="ignore"):
        result = work(INT64)
        if (np.abs(work(FLOAT) - result) > 2.0**62).any():
            raise TooLargeError(f"A result {_TOO_LARGE}")
    return measured(result)


def binary(operation: np.ufunc, a: Numbers, b: Numbers) -> Numbers:
    """Add, subtract, multiply, divide, or take a remainder, power, minimum or maximum."""
    size = result_size(a.data, b.data)
    if operation in (np.true_divide, np.floor_divide, np.remainder):
        _refuse_zero(b)

    def work(kind: Type) -> Array:
        x, y = a.data.astype(kind, copy=False), b.data.astype(kind, copy=False)
        if operation is np.remainder and kind != FLOAT and not y.ndim and b.low > 0:
            return np.asarray(x - x // y * y)  # NumPy vectorises // by a constant, but not %
        return np.asarray(operation(x, y))

    if operation is np.true_divide or (operation is np.power and (b.data < 0).any()):
        return _in_floats(work, size)
    return compute(work, *_bounds(operation, a, b), size, a, b)


def compare(operation: np.ufunc, a: Numbers, b: Numbers) -> Array:
    """Where a comparison holds."""
    reserve(result_size(a.data, b.data))
    return np.asarray(operation(a.data, b.data))


def total(numbers: Numbers, axes: tuple[int, ...]) -> Numbers:
    """The sum over some axes."""
    data = numbers.data
    count = math.prod([data.shape[axis] for axis in axes])
    low, high, size = count * numbers.low, count * numbers.high, data.size // max(count, 1)
    return compute(lambda kind: np.add.reduce(data, axes, kind), low, high, size, numbers)


def choose(mask: Array, yes: Numbers, no: Numbers) -> Numbers:
    """`yes` where the mask is true, and `no` elsewhere."""
    kind, low, high = common(yes, no)
    reserve(result_size(mask, yes.data, no.data) * kind.itemsize)
    if kind == FLOAT:
        return Numbers(np.where(mask, yes.data, no.data))
    # A random mask defeats the branch predictor in np.where; flipping bits has no branch.
    x, y = yes.data.astype(kind, copy=False), no.data.astype(kind, copy=False)
    chosen = mask.view(INT8) * (x ^ y)
    chosen ^= y
    return Numbers(chosen, low, high)


def joined(parts: list[Numbers], axis: int) -> Numbers:
    """The parts end to end along an axis."""
    if len(parts) == 1:
        return parts[0]
    kind, low, high = common(*parts)
    if parts[0].data.dtype.kind == "b":
        kind = parts[0].data.dtype
    shape = list(parts[0].data.shape)
    shape[axis] = sum([part.data.shape[axis] for part in parts])
    reserve(math.prod(shape) * kind.itemsize)
    data = np.concatenate([part.data for part in parts], axis, out=np.empty(shape, kind))
    return Numbers(data, low, high)


def result_size(*arrays: Array) -> int:
    """How many values an elementwise operation gives, if its operands match."""
    shaped = [array for array in arrays if array.ndim]
    return math.prod(matching(*shaped)) if shaped else 1


def _bounds(operation: np.ufunc, a: Numbers, b: Numbers) -> tuple[int, int]:
    if operation is np.add:
        return a.low + b.low, a.high + b.high
    if operation is np.subtract:
        return a.low - b.high, a.high - b.low
    if operation is np.minimum:
        return min(a.low, b.low), min(a.high, b.high)
    if operation is np.maximum:
        return max(a.low, b.low), max(a.high, b.high)
    if operation is np.remainder:
        return min(b.low + 1, 0), max(b.high - 1, 0)
    if operation is np.multiply:
        corners = (a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high)
        return min(corners), max(corners)
    if operation is np.floor_divide and b.low > 0:
        corners = (a.low // b.low, a.low // b.high, a.high // b.low, a.high // b.high)
        return min(corners), max(corners)
    reach = max(-a.low, a.high, 1)
    if operation is np.floor_divide:
        return -reach, reach
    reach **= min(max(b.high, 0), 64)  # a higher power is just as far out of range
    return (0 if a.low >= 0 else -reach), reach


def _refuse_zero(divisor: Numbers) -> None:
    if divisor.low <= 0 <= divisor.high and not divisor.data.all():
        raise DivisionByZeroError(
            "A divisor is zero in some repetitions. Replace it first: where(x == 0, 1, x)."
        )


def _in_floats(work: Callable[[Type], Array], size: int) -> Numbers:
    reserve(size * FLOAT.itemsize)
    with np.errstate(all="ignore"):
        result = work(FLOAT)
    if not np.isfinite(result).all():
        raise TooLargeError(
            "A result is too large for a 64-bit float, or is undefined, as the root of a negative "
            "number is. Limit the values first, with clip() or where()."
        )
    return Numbers(result)
