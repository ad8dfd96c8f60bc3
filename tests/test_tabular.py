import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairroll import FairRollError
from fairroll.tabular import MOST_BYTES, Row, parse_table, read_table

PRICES = (("score", "ability"), ("cost", "points"))
BOARD = (("from", "head"), ("to", "tail"))


def pairs(text, columns):
    return [row[1:] for row in parse_table(text, columns)]


@pytest.mark.parametrize(
    "text",
    [
        "score,cost\n7,-4\n14,5\n",
        "7,-4\r\n14,5",
        "7,-4\r14,5\r",
        "Cost;Score\n−4;7\n+5;14",
        "sep=;\n7;-4,0\n14,0;5,0",
        "7\t-4.0\n14.0\t5",
        "7,0 -4,0\n14,0 5,0",
        "| Score | Cost |\n|---|--:|\n| 7 | –4 |\n| 14 | 5 |",
        "Point Cost   Ability Score\n-4           7\n5           14",
        "Cost of each score\n7 -4\n14 5",
        "Our prices, 2024\n\n,score,,cost,note\n,7,,-4,\n,,,,\n,14,,5,2 more than 13",
        "5e house prices\n7,-4\n14,5\nExported 2024-01-02",
        "Wert;Preis\n7;-4\n14;5",
        "cost,Attribut\n-4,7\n5,14",
        "# cost,score\n-4,7 # cheap\n// 8,-2\n5,14",
        "#,score,cost\n1,7,-4\n2,14,5",
        '"score","cost","note"\n"7","-4","two\nlines, one cell"\n="14",\'5,',
        '"7,-4"\n"14,5"',
        "score,cost\n7,-4\ncost,score\n5,14",
        "score,modifier,cost (points)\n7,-2,-4\n14,2,5",
        "7,-4\n14;5",
        "7: -4\n14: 5",
    ],
)
def test_prices_read_like_the_clean_file(text):
    assert pairs(text, PRICES) == [(7, -4), (14, 5)]


@pytest.mark.parametrize(
    "text",
    [
        "4:16\n21:3",
        "4-16\n21 – 3",
        "from -> to\n4 -> 16\n21→3",
        "{4:16, 21:3}",
        '{\n"4": 16,\n"21": 3\n}',
        "Ladders: 4-16\nSnakes: 21-3",
        "Ladders\n4 to 16\nSnakes\n21,3",
        "ladder,4,16\nsnake,21,3",
        "ladder 4 16\nbig snake 21 3",
        "tail,head\n16,4\n3,21",
        "4:16,ladder\n21:3,snake",
    ],
)
def test_boards_read_like_the_clean_file(text):
    assert pairs(text, BOARD) == [(4, 16), (21, 3)]


def test_rows_know_their_lines():
    assert parse_table("Title\n\nfrom,to\n4,16\n\n21,3", BOARD) == [Row(4, 4, 16), Row(6, 21, 3)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("score,cost\n7,-4\n14,5.5", "line 3 .* whole number for 'cost'"),
        ("score,cost\n,-4", "line 2 .* whole number for 'score'"),
        ("score,cost\n14,5,5", "line 2 .* more numbers"),
        ("score,cost\n#DIV/0!,-4\n14,5", "line 2"),
        ("score,cost\n7,#N/A\n14,5", "line 2"),
        ("score,cost\n7,(4)", "line 2"),
        ("score,cost\n7,-4\nten,nil", "line 3"),
        ("seven,-4\n14,5", "line 1"),
        ("7,\n14,5", "line 1"),
        ("7 -4\nl4 5", "line 2"),
        ("7,-2,-4\n14,2,5", "line 1 .* Add a header"),
        ("7,1x,3\n14,5", "line 1"),
        ("7;1.000", "line 1 .* decimal or thousands"),
        ("7,-4\nscore,cost\n14,5", "line 1 .* above the header"),
        ("Scores 3-18\n7,-4\n14,5", "line 1 .* a note or a row"),
        ("score,cost,score,cost\n7,-4,14,5", "line 1 .* unclear header"),
        ('7,-4,"\n14,5,"', "line 1 opens a quote"),
        ("cost,score\n7:4", "line 2 .* reverses"),
        ("score,cost\n", "no rows"),
        pytest.param("7,-4\n" + "1 " * 3000, "line 2 is over", id="long line"),
    ],
)
def test_a_doubtful_line_is_named(text, message):
    with pytest.raises(FairRollError, match=message):
        parse_table(text, PRICES)


@pytest.mark.parametrize(
    "encoding",
    "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be cp1252".split(),  # noqa: SIM905
)
def test_encodings(tmp_path, encoding):
    path = tmp_path / "prices.csv"
    path.write_bytes("Coût\r\ncost;score\r\n–4;7\r\n".encode(encoding))
    assert read_table(path, PRICES) == [Row(3, 7, -4)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"PK\x03\x04", "Save the sheet as CSV"),
        (bytes(range(256)), "not a text file"),
        (b"1,2\n" * (MOST_BYTES // 4 + 1), "too large"),
    ],
    ids=["workbook", "binary", "huge"],
)
def test_files_that_are_no_table(tmp_path, content, message):
    (tmp_path / "x").write_bytes(content)
    with pytest.raises(FairRollError, match=message):
        read_table(tmp_path / "x", PRICES)


def test_missing_file_and_folder(tmp_path):
    with pytest.raises(FairRollError, match="nowhere: no such file"):
        read_table(tmp_path / "nowhere", PRICES)
    with pytest.raises(FairRollError, match="folder"):
        read_table(tmp_path, PRICES)


@given(
    st.lists(st.tuples(st.integers(0, 5000), st.integers(-999, 5000)), min_size=1, max_size=8),
    st.sampled_from([",", ";", "\t", "|", " ", "   ", ", ", " ; ", ":", " -> "]),
    st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    st.booleans(),
)
def test_any_table_survives_writing(rows, separator, end, header):
    lines = [("score", "cost")] * header + rows
    assert pairs(end.join(f"{a}{separator}{b}" for a, b in lines), PRICES) == rows


@given(st.text('0123456789,;:|\t -+.#"\n\rescort', max_size=40) | st.text(max_size=40))
def test_any_text_gives_rows_or_our_error(text):
    with contextlib.suppress(FairRollError):
        assert parse_table(text, PRICES)
