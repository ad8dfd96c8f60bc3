import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairroll import FairRollError
from fairroll.abilities.prices import COLUMNS as PRICES
from fairroll.abilities.prices import parse_prices
from fairroll.snakes.boards import COLUMNS as JUMPS
from fairroll.tabular import MOST_BYTES, Row, parse_table, read_table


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
        "7:-4 14:5",
        "7 -4\n14 5\nMade by Eva, 2024",
        "7: -4 pts\n14: 5",
        "7 -4\n14 5 dear",
        "Cost in points,Wert\n-4,7\n5,14",
        "Cost in gold;Wert\n-4;7\n5;14",
        "Score (3-18),Cost\n7,-4\n14,5",
        "Score 7: -4 points\nScore 14: 5 points",
        "Score,Cost,,Score,Cost\n7,-4,,14,5",
        "Cost,Score,Cost.1,Score.1\n-4,7,,\n-,-,5,14",
        "Score,Cost to raise,Total cost\n7,2,-4\n14,2,5",
        '{"7": -4, "14": 5}',
        '[{"cost": -4, "score": 7, "mod": -2}, {"Score": "14", "Cost": 5.0, "mod": 2}]',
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
        "4-16 (the short one)\n21-3",
        "A ladder takes you from 4 to 16\nA snake takes you from 21 to 3",
        "4 16 shortcut\n21 3",
        "ladder 4-16 the short one\nsnake 21-3",
        "4 16 L\n21 3 S",
        "4E+00,16\n21,3,my 2nd",
        "```json\n[[4, 16], [21, 3]]\n```",
        "Leiter 4-16\nSchlange 21-3",
        "4 -> 16 shortcut\n21 -> 3",
        "Faith,4,16\nGreed,21,3",
        '{"name": "Attic", "ladders": {"4": 16}, "snakes": {"21": 3}}',
        "from,to,head,tail\n4,16,21,3",
        "Ladders,,Snakes,\nStart,End,Start,End\n4,16,21,3",
        "ladder top,ladder foot,snake top,snake bottom\n16,4,21,3",
        "[[4, 16], [21, 3]]",
        '{"name": "Attic", "ladders": {"4": 16}, "snakes": [[21, 3]]}',
        '{"ladders": [{"to": 16, "from": 4}], "snakes": [{"head": 21, "tail": 3}]}',
    ],
)
def test_boards_read_like_the_clean_file(text):
    assert pairs(text, JUMPS) == [(4, 16), (21, 3)]


@pytest.mark.parametrize(
    "note",
    [
        "2-4 players",
        "Ages 3-8",
        "For 2 to 4 players",
        "Snakes and Ladders, ages 3-8",
        "2 4 players",
        "8 snakes and 9 ladders",
        "Spieler: 2-4",
        "100 squares 2 dice",
        "Spieler: 2 bis 4",
        "Spieler 2-4, Alter 3-8",
    ],
)
@pytest.mark.parametrize(
    "rows",
    ["4-16\n21-3", "ladder 4 16\nsnake 21 3", "4,16\n21,3", "Leiter: 4-16\nSchlange: 21-3"],
)
def test_a_note_is_never_a_jump(note, rows):
    for text in f"{note}\n{rows}", f"{rows}\n{note}", f"from to\n4,16\n{note}":
        with pytest.raises(FairRollError, match=note):
            parse_table(text, JUMPS)


@pytest.mark.parametrize(
    "form", ["{2} {0}-{1}", "{0}-{1} {2}", "{2}: {0} to {1} squares", "{2},{0},{1}", "{2} {0} {1}"]
)
def test_rows_may_have_names_and_the_answer_lists_them(form):
    rows = [(4, 16, "Faith"), (12, 33, "Hope"), (21, 3, "Greed"), (40, 61, "Alms")]
    table = parse_table("\n".join(form.format(*row) for row in rows), JUMPS)
    assert [row[1:] for row in table] == [row[:2] for row in rows]
    assert table.source.endswith("Not used: 'faith', 'hope', 'greed' and 'alms'.")


def test_a_lone_name_among_cells_is_named_in_the_answer():
    assert "'spieler'" in parse_table("Leiter,4,16\nLeiter,9,31\nSpieler,2,4", JUMPS).source


def test_columns_may_be_given_by_their_names_alone():
    assert parse_table("To;From\n16;4", (("from",), ("to",))) == [Row(2, 4, 16)]


@pytest.mark.parametrize(
    "header",
    ["from,to,snake,slide", "from,to,top,bottom", "from,from,to,to", "Our board, from Eva"],
)
def test_no_column_of_a_board_is_dropped_or_turned_round(header):
    with pytest.raises(FairRollError, match="unclear header"):
        parse_table(f"{header}\n4,16" + ",21,3" * (header.count(",") > 1), JUMPS)


def test_a_table_says_what_was_read():
    assert parse_table("Score,Mod,Cost,Note\n7,-2,-4,low", PRICES).source == (
        "Read 1 row, from the columns 'Score' and 'Cost'. Not used: 'Mod'."
    )
    assert parse_table("7,-4\n14,5", PRICES).source == "Read 2 rows, with no header."


def test_a_lone_row_may_have_a_unit():
    assert pairs("7: -4 pts", PRICES) == [(7, -4)]


def test_rows_know_their_lines():
    assert parse_table("Title\n\nfrom,to\n4,16\n\n21,3", JUMPS) == [
        Row(4, 4, 16),
        Row(6, 21, 3),
    ]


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
        ("score,cost,cost\n7,-4,5", "line 1 .* unclear header"),
        ("score,old cost,new cost\n7,-4,5", "unclear header.* 'old cost' and 'new cost'"),
        ("Score,Cost to raise\n8,0\n9,1", "'Cost to raise'.* not the step"),
        ("Score,Cost to raise,Running total\n8,0,0", "'Cost to raise' and 'Running total'"),
        (
            "Score,Cost,Sum\n8,0,0\n9,1,1\n10,1,2\n11,2,4\n12,2,6",
            "'Sum' is the running total of 'Cost'",
        ),
        (
            "Score,Cost,Sum,Score,Cost,Sum\n8,0,0,12,1,4\n9,1,1,13,1,5\n10,1,2,14,2,7\n11,1,3,15,2,9",
            "'Sum' is the running total of 'Cost'",
        ),
        ("score,cost,,\n7,-4,14,5", "line 1 .* unclear header"),
        ("score,cost,score,cost\n7,-4,14,", "line 2 .* whole number for 'cost'"),
        ("7,-4,14,5", "line 1 .* Add a header"),
        ('{"7": -4, "14": 5.5}', "entry 2 .* whole number for 'cost'"),
        ('{"7": -4, "14": null}', "entry 2 .* two numbers"),
        ("[[7, -4], [14, 5],]", "not valid JSON .*line 1"),
        ("[[7, -4], [14, 5, 2]]", "entry 2 .* over two numbers"),
        ('[{"a": 7, "b": -4}]', "entry 1 .* unclear header"),
        ('{"budget": 27, "prices": {"7": -4}}', "'budget' is not a list of rows"),
        ('{"range": [3, 18], "prices": {"7": -4}}', "'range' is not a list"),
        ('7,-4,"\n14,5,"', "line 1 opens a quote"),
        ("cost,score\n7:4", "line 2 .* reverses"),
        ("score,cost\n", "no rows"),
        pytest.param("7,-4\n" + "1 " * 3000, "line 2 is over", id="long line"),
    ],
)
def test_a_doubtful_line_is_named(text, message):
    with pytest.raises(FairRollError, match=message):
        parse_prices(text)


@pytest.mark.parametrize(
    "encoding",
    ["utf-8", "utf-8-sig", "cp1252"]
    + [f"utf-{bits}{order}" for bits in (16, 32) for order in ("", "-le", "-be")],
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
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR 7,4", "not a text file"),
        (b"1,2\n" * (MOST_BYTES // 4 + 1), "too large"),
    ],
    ids=["workbook", "binary", "picture", "huge"],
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


PIECES = [*'0123456789,;:|\t -+.#"\n\r[]{}\0é٣🎲', "score", "cost", '"score":', '"7":', "null"]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_gives_rows_or_our_error(text):
    with contextlib.suppress(FairRollError):
        assert parse_table(text, PRICES)
