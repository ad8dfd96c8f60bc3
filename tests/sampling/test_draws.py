import itertools

import numpy as np
import pytest
from scipy import stats

from fairroll import Roller
from fairroll.sampling import draws

LARGE = [1296, 4097, 32767, 32768, 40_000, 65_535, 65_536, 65_537, 10**6, 2**31, 3 * 10**9]
HUGE = [2**32 + 1, 10**12, 3 * 2**61, 2**63 - 1]
# Shared among about a thousand tests of fit.
FALSE_ALARM = 1e-7


class Scripted:
    """A generator that gives these 16-bit words, then zeros."""

    def __init__(self, words):
        self.words = np.asarray(words, "<u2")

    def random_raw(self, count):
        given, self.words = self.words[: 4 * count], self.words[4 * count :]
        return np.pad(given, (0, 4 * count - len(given))).view("<u8")


def fits(counts, chances=None):
    expected = None if chances is None else np.multiply(chances, np.sum(counts))
    return stats.chisquare(counts, expected).pvalue > FALSE_ALARM


def test_every_packing_accepts_a_whole_number_of_each_hand():
    for sides, several in itertools.product([*range(2, 1001), *LARGE, *HUGE], (False, True)):
        width, dice, limit = draws.packing(sides, several)
        assert 256**width / 2 < limit <= 256**width
        assert limit % sides**dice == 0


def test_the_accepted_words_give_every_hand_equally_often():
    """By construction: each possible word is tried once, for each die from d2 to d1000."""
    for sides in range(2, 1001):
        for layout in {draws.packing(sides, several) for several in (False, True)}:
            width, dice, limit = layout
            assert width == 2
            kind = np.dtype("u1" if sides < 128 else "u2")
            found = np.array([*draws.digits(np.arange(limit, dtype="u2"), sides, layout, kind)])
            hands = np.ravel_multi_index(tuple(found), (sides,) * dice)
            assert (np.bincount(hands, minlength=sides**dice) == limit // sides**dice).all()


@pytest.mark.parametrize("sides", LARGE + HUGE)
def test_a_large_die_has_an_equal_run_of_accepted_words_for_each_face(sides):
    layout = draws.packing(sides, True)
    words = draws.fair_words(np.random.SFC64(1), layout, 5000).tolist()
    assert max(words) < layout.limit
    faces = [word * sides // layout.limit + 1 for word in words]
    assert Roller(5000, seed=1).d(sides).values.tolist() == faces


def test_rejected_words_are_replaced_by_later_accepted_ones():
    layout = draws.Packing(2, 1, 65_532)
    script = [65_531, 65_532, 7, 65_535, 65_533, 11, 12]
    assert draws.fair_words(Scripted(script), layout, 4).tolist() == [65_531, 11, 7, 12]


def test_rejection_goes_on_when_the_spare_words_run_out():
    script = [65_535] * 24 + [1, 2, 3, 4]
    words = draws.fair_words(Scripted(script), draws.Packing(2, 1, 65_532), 4)
    assert words.tolist() == [1, 2, 3, 4]


def test_dice_from_d2_to_d1000_roll_fairly():
    roller = Roller(50_000, seed=2)
    for sides in range(2, 1001):
        counts = np.bincount(roller.d(sides).values, minlength=sides + 1)
        assert (len(counts), counts[0]) == (sides + 1, 0)
        assert fits(counts[1:]), sides


@pytest.mark.parametrize("sides", LARGE + HUGE)
def test_large_dice_roll_fairly(sides):
    rolls = Roller(600_000, seed=3).d(sides).values - 1
    width = sides // 16 + 1
    shares = [min(width, sides - start) / sides for start in range(0, sides, width)]
    assert fits(np.bincount(rolls // width), shares)
    assert fits(np.bincount(rolls % 8), [len(range(r, sides, 8)) / sides for r in range(8)])


def test_the_test_of_fit_catches_a_draw_with_no_rejection(monkeypatch):
    monkeypatch.setattr(draws, "packing", lambda sides, several: draws.Packing(2, 1, 65_536))
    assert not fits(np.bincount((Roller(600_000, seed=3).d(40_000).values - 1) % 40_000 // 2500))


@pytest.mark.parametrize(("dice", "sides"), [(4, 6), (5, 6), (3, 20), (12, 2), (2, 100)])
@pytest.mark.parametrize("repetitions", [100, 120_000])
def test_the_dice_of_a_pool_are_independent(dice, sides, repetitions):
    roller = Roller(repetitions, seed=4)
    rolls = np.concatenate(
        [roller.pool(dice, d=sides).values for _ in range(120_000 // repetitions)]
    )
    assert fits(np.bincount(np.ravel_multi_index(tuple(rolls.T - 1), (sides,) * dice)))


@pytest.mark.parametrize("faces", [range(-128, 128), range(-3, 200), range(2**62, 2**62 + 3), [5]])
def test_a_range_of_faces_is_covered_exactly(faces):
    assert Roller(20_000, seed=5).faces(faces).distribution().values.tolist() == list(faces)


@pytest.mark.parametrize("weights", [[1, 0, 2, 5], [0.1, 0, 0.2, 0.5], [10**9, 0, 2e9, 5e9]])
def test_weighted_faces(weights):
    rolled = Roller(100_000, seed=6).faces([-2.5, 0, 7, 1000], weights=weights).distribution()
    assert rolled.values.tolist() == [-2.5, 7, 1000]
    assert fits(rolled.weights, [1 / 8, 2 / 8, 5 / 8])


@pytest.mark.parametrize("cards", [1, 3, 5])
def test_every_deal_is_equally_likely(cards):
    deck = [2, 30, 400, -5, 6]
    dealt = Roller(30_000, seed=7).deal(cards, deck=deck, shape=2).values.reshape(-1, cards)
    hands, counts = np.unique(dealt, axis=0, return_counts=True)
    assert set(map(tuple, hands.tolist())) == set(itertools.permutations(deck, cards))
    assert fits(counts)


@pytest.mark.parametrize("size", [52, 127, 128, 129, 300])
def test_a_whole_deck_is_dealt_once(size):
    dealt = Roller(50, seed=8).deal(size, deck=range(size)).values
    assert (np.sort(dealt) == np.arange(size)).all()


def test_uniform_is_uniform():
    values = Roller(100_000, seed=9).uniform().values
    assert 0 <= values.min() < values.max() < 1
    assert stats.kstest(values, "uniform").pvalue > FALSE_ALARM


def test_a_seed_fixes_the_dice_and_draws_advance_the_stream():
    one, other = Roller(100, seed=7), Roller(100, seed=7)
    first = one.d(20).values
    assert (first == other.d(20).values).all()
    assert (first != one.d(20).values).any()
    assert (Roller(100).d(20).values != Roller(100).d(20).values).any()


def test_a_resized_roller_shares_the_stream():
    one, other = Roller(5, seed=7), Roller(100, seed=7)
    for _ in range(2):
        assert (one.resized(100).d(20).values == other.d(20).values).all()
