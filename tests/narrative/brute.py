"""The rules once more, as plainly as they can be written: try every combination of faces."""

import itertools
from collections import Counter
from fractions import Fraction

FACES = {
    "b": ["", "", "s", "sa", "aa", "a"],
    "k": ["", "", "f", "f", "t", "t"],
    "g": ["", "s", "s", "ss", "a", "a", "sa", "aa"],
    "p": ["", "f", "ff", "t", "t", "t", "tt", "ft"],
    "y": ["", "s", "s", "ss", "ss", "a", "sa", "sa", "sa", "aa", "aa", "T"],
    "r": ["", "f", "f", "ff", "ff", "t", "t", "ft", "ft", "tt", "tt", "D"],
    "w": ["d"] * 6 + ["dd", "l", "l", "ll", "ll", "ll"],
}


def read(marks):
    """Every count and chance, for the symbols on the table."""
    s, f, a, t, triumphs, despairs, light, dark = map(marks.count, "sfatTDld")
    net, edge = s + triumphs - f - despairs, a - t
    return {
        "rolled_successes": s + triumphs,
        "rolled_failures": f + despairs,
        "rolled_advantages": a,
        "rolled_threats": t,
        "triumphs": triumphs,
        "despairs": despairs,
        "light": light,
        "dark": dark,
        "net_successes": net,
        "net_advantages": edge,
        "successes": max(net, 0),
        "failures": max(-net, 0),
        "advantages": max(edge, 0),
        "threats": max(-edge, 0),
        "success": net > 0,
        "triumph": triumphs > 0,
        "despair": despairs > 0,
        "net_positive": net > 0 and edge > 0,
        "success_ignoring_triumph_despair": s > f,
    }


def outcomes(letters, automatic=""):
    """Each distinct roll, read, with its chance."""
    rolls = itertools.product(*(FACES[letter] for letter in letters))
    seen = Counter("".join(sorted("".join(roll))) for roll in rolls)
    total = seen.total()
    return [(read(marks + automatic), Fraction(n, total)) for marks, n in seen.items()]


def pmf(rolls, measure):
    chances = Counter()
    for roll, chance in rolls:
        chances[measure(roll)] += chance
    return {value: float(chance) for value, chance in chances.items()}
