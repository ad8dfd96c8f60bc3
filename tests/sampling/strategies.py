"""Arrays for property tests, with repetitions first as users see them."""

import numpy as np
from hypothesis import strategies as st

# Either side of each integer type's limits, where a wrong bound would show.
EDGES = [0, 1, 2, 6, 127, 128, 255, 256, 32767, 32768, 2**31 - 1, 2**31, 2**62, 2**63 - 1]
edges = st.sampled_from(EDGES + [-edge for edge in EDGES])
small_edges = edges.filter(lambda edge: abs(edge) <= 2**31)
seeds = st.integers(0, 2**32)


def shapes(least=0, most=3):
    return st.lists(st.integers(1, 4), min_size=least, max_size=most).map(tuple)


@st.composite
def integer_arrays(draw, shape, ends=small_edges):
    """Integers between two edges, the edges themselves being common."""
    low, high = sorted([draw(ends), draw(ends)])
    random = np.random.default_rng(draw(seeds))
    values = random.integers(low, high, shape, endpoint=True)
    return np.choose(random.integers(0, 4, shape), [low, high, values, values])
