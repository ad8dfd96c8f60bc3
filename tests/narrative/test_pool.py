import contextlib
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairroll import FairRollError
from fairroll.narrative import DicePool, read_pool
from fairroll.narrative.rules import SYMBOLS
from fairroll.reading import Reading

parse = DicePool.parse


@pytest.mark.parametrize(
    "text",
    [
        "yygpp",
        " P y G p Y ",
        "2y 1g 2p",
        "2y1g2p",
        "2yg2p",
        "2y+g-pp",
        "2×y, 1 x g, 2xp",
        "2 yellow, 1 green and 2 purple dice",
        "2 Proficiency\u00a0+ an ability die vs 2 difficulty",
        "two yellows, a green, two purples",
        "“yygpp”",
        "yyg 0b pp",
    ],
)
def test_ways_to_type_a_pool(text):
    assert parse(text) == DicePool(proficiency=2, ability=1, difficulty=2)


def test_the_pool_is_read_back_in_words():
    assert parse("p").reading == "Roll 1 purple (difficulty) die."
    assert parse("wbk + 2 successes, 1 light side point, triumph").reading == (
        "Roll 1 blue (boost), 1 black (setback) and 1 white (force) dice, "
        "then add 2 successes, 1 Triumph and 1 light side point."
    )


@given(
    st.text("bkgpyrw", min_size=1),
    st.dictionaries(st.sampled_from(list(SYMBOLS)), st.integers(0, 9)),
)
def test_a_pool_survives_print_and_parse(letters, symbols):
    pool = parse(" ".join([letters, *(f"{n} {symbol}" for symbol, n in symbols.items())]))
    assert parse(str(pool)) == parse(pool.reading) == pool


@given(st.text() | st.text("ygpbx12.-+ ²٣"))
def test_any_text_gives_a_pool_or_our_own_error(text):
    with contextlib.suppress(FairRollError):
        assert parse(text).size > 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("0g", "empty"),
        ("2 successes", "empty"),
        ("-1g", "whole number"),
        ("2y −1g", "whole number"),
        ("yyg - 1 boost", "whole number"),
        ("1.5g", "whole number"),
        ("y2 g1", "before its die"),
        ("y2 g1 pp", "before its die"),
        ("yellow x2 green", "before its die"),
        ("yyg difficulty 2, boost", "before its die"),
        ("2 3g", "which die 2"),
        ("yygpp - setback", "no '1k' to take away"),
        ("2x(yg)", "one kind of die"),
        ("2 red difficulty dice", "not that die"),
        ("yyg hard + 1 purple", "not both"),
        ("2 gren", "Did you mean 'green'"),
        ("2a 2p", "go by colour"),
        ("2y 1g 2d", "go by colour"),
        ("3ggg", "not both"),
        ("2p a 2d", "go by colour"),
        ("300g 201p", "at most 500 dice"),
        ("999999999999g", "0 to 500"),
        ("g" * 10_000, "at most 2,000 characters"),
    ],
)
def test_bad_pools(text, message):
    with pytest.raises(FairRollError, match=message):
        parse(text)


@pytest.mark.parametrize("count", [-1, 1.5, "2", None, True, math.nan, math.inf])
def test_bad_counts(count):
    with pytest.raises(FairRollError, match="number of boost dice"):
        DicePool(ability=1, boost=count)
    with pytest.raises(FairRollError, match="number of upgrades"):
        parse("g").upgraded(count)


def test_whole_numbers_of_any_type_are_counts():
    assert str(DicePool(ability=2.0, boost=np.int8(1))) == "2g 1b"


@pytest.mark.parametrize(
    ("check", "pool"),
    [
        ((3, 2, 2), "yygpp"),
        ((2, 3, "Average"), "yygpp"),
        ((2, 0, "simple"), "gg"),
        ((1, 1, "1", "pb"), "ybpp"),
    ],
)
def test_a_pool_for_a_check(check, pool):
    assert DicePool.for_check(*check) == parse(pool)


def test_a_mistyped_difficulty():
    with pytest.raises(FairRollError, match="Did you mean 'daunting'"):
        DicePool.for_check(2, 1, "dauntin")


@pytest.mark.parametrize(
    ("times", "good", "bad"),
    [(0, "yg", "rp"), (1, "yy", "rr"), (2, "yyg", "rrp"), (3, "yyy", "rrr"), (4, "yyyg", "rrrp")],
)
def test_upgrades_turn_a_die_or_add_one(times, good, bad):
    assert parse("ygrp").upgraded(ability=times) == parse(f"{good} rp")
    assert parse("ygrp").upgraded(difficulty=times) == parse(f"yg {bad}")


def test_spare_downgrades_are_lost():
    assert parse("yygrp").downgraded(1, 5) == parse("yggpp")


@pytest.mark.parametrize(
    ("text", "pool"),
    [
        ("yygppk - setback", "yygpp"),
        ("yygppkk, remove 1 black", "yygppk"),
        ("y-y-g-p-p", "yygpp"),
        ("2g 2blk", "ggkk"),
        ("2da+1dp+3dd", "yggppp"),
        ("2eA+1eP+3eD", "yggppp"),
        ("2 yellow proficiency dice vs a purple difficulty die", "yyp"),
        ("yyg against an average difficulty check", "yygpp"),
    ],
)
def test_pools_as_players_post_them(text, pool):
    assert read_pool(text) == Reading(parse(pool))


@pytest.mark.parametrize(
    ("text", "pool", "other"),
    [
        ("yygppk-k", "yygpp", "2y 1g 2p 2k"),
        ("ppb", "bpp", "2y 1b"),
        ("yyg 0b", "yyg", None),
        ("2a 1p 2d", "yggpp", None),
        ("aapdcbsf", "yggbrpkw", None),
        ("yyg 1bk", "yygbk", None),
        ("yyg, hard (rpp)", "yygrpp", None),
    ],
)
def test_a_doubtful_pool_has_a_note(text, pool, other):
    said = read_pool(text)
    assert (said.rule, [note.spelling for note in said.notes]) == (parse(pool), [other])
