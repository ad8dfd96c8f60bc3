import pytest

from fairroll.distribution import Distribution
from fairroll.errors import FairRollError
from fairroll.report import quote


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (quote.number(-1234.56, 1), "−1,234.6"),
        (quote.number(-0.01, 1), "0.0"),
        (quote.signed(0.04, 1), "0.0"),
        (quote.signed(2), "+2"),
        (quote.plain(14.5), "14.5"),
        (quote.percent(0), "0.0%"),
        (quote.percent(1e-9), "<0.1%"),
        (quote.percent(0.999, 0), ">99%"),
        (quote.percent(1 - 1e-15), "100.0%"),
        (quote.about(1549), "1,500"),
        (quote.about(0.003449), "0.0034"),
        (quote.one_in(1 / 216), "1 in 216"),
        (quote.counted(1, "die", "dice"), "one die"),
        (quote.counted(1000, "game"), "1,000 games"),
        (quote.listed([1, 2, 3]), "1, 2 and 3"),
        (quote.listed(["a, b", "c"]), "a, b; and c"),
        (quote.estimate(Distribution.exact([1, 2])), "1.50"),
        (quote.estimate(Distribution.counted([0, 1], [5000, 5000])), "0.500 ± 0.005"),
    ],
)
def test_numbers_are_written_as_a_reader_expects(written, expected):
    assert written == expected


def test_a_false_claim_stops_the_build():
    with pytest.raises(FairRollError, match='no longer support "dice are round"'):
        quote.claim(False, "dice are round")
