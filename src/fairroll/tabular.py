"""Read a table of two whole-number columns, however a person or a spreadsheet saved it.

A line is skipped only if it cannot be data. One that might be is read, or named in a message.
"""

import codecs
import csv
import re
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from fairroll.errors import FairRollError

MOST_BYTES = 250_000
_LONGEST_LINE = 5_000

Columns = tuple[tuple[str, ...], tuple[str, ...]]
"""For each of the two columns, the lower-case names that a header may give it, the usual first."""


class Row(NamedTuple):
    """Two numbers, in the order of the `Columns` asked for, and the line that they stand on."""

    line: int
    first: int
    second: int


_SEPARATORS = ("\t", ";", "|", ",", " ")
_PLAIN = str.maketrans(
    dict.fromkeys("−–—‐‑‒﹣－", "-")
    | dict.fromkeys("\xa0\u2007\u2009\u202f\u3000", " ")
    | dict.fromkeys("\ufeff\u200b\u200e\u200f\u2060\x1a", "")
    | dict.fromkeys("“”„", '"')
    | {"’": "'", "‘": "'", "，": ",", "；": ";", "：": ":", "＋": "+"}
)
# A spreadsheet's errors, such as #N/A and #DIV/0!, start no comment.
_COMMENT = re.compile(r"^\s*(#(?!N/A|[A-Z/0]+[!?]|#+[,;\t])|//)\s*")
_END_COMMENT = re.compile(r'\s(#|//)\s[^"]*$|(?<=\d) *(#|//)[^"]*$')
_NUMBER = re.compile(r"[+-]? ?(\d{1,18}|\d{1,3}([ ']\d{3}){1,4})([.,]\d{0,30})?([eE][+-]?\d\d?)?")
_WHOLE = r"([+-]?\d{1,18})(?:\.0{1,2})?"
# `3 -16` is two columns, the second negative: a dash joins a pair only if evenly spaced.
_PAIR = re.compile(rf"(?<![\w.]){_WHOLE}(?:\"? *(?::|[-=]*>|=|[→⇒⟶➔]|to) *|-| +- +){_WHOLE}(?!\w)")


def read_table(path: Path | str, columns: Columns) -> list[Row]:
    """The rows of a file. The header is optional; without one the columns come in order."""
    try:
        return parse_table(_decode(_load(Path(path))), columns)
    except FairRollError as error:
        raise FairRollError(f"{path}: {error}") from None


def parse_table(text: str, columns: Columns) -> list[Row]:
    """The rows of a table given as text.

    >>> parse_table("To;From\\n16;4\\n3;21", (("from",), ("to",)))
    [Row(line=2, first=4, second=16), Row(line=3, first=21, second=3)]
    """
    records = list(_records(re.split(r"\r*\n|[\r\x85\u2028]", text.translate(_PLAIN))))
    headers = [_header(record, columns) for record in records]
    first_header = next((i for i, header in enumerate(headers) if header), 0)
    rows: list[Row] = []
    labelled: list[_Record] = []
    header = None
    for index, record in enumerate(records):
        header = headers[index] or header
        if headers[index] or record.comment:
            continue
        if index < first_header:
            if _pairs(record) or len(record.numbers) > 1:
                _refuse_above_header(record)
        elif pairs := _pairs(record):
            if header and header.first > header.second:
                raise record.error("is a pair, but the header reverses the columns. Use one form.")
            rows += pairs
            labelled += [record] * record.labelled
        elif not _is_text(record, in_table=bool(rows or header)):
            rows.append(_row(record, header, columns))
            labelled += [record] * (record.labelled and not header)
    if not rows:
        raise FairRollError(f"found no rows. Write one '{_usual(columns)}' row on each line.")
    if len(labelled) == 1 and any(row.line != labelled[0].line for row in rows):
        raise labelled[0].error("may be a note or a row. Start it with #, or remove its words.")
    return rows


class _Record(NamedTuple):
    line: int
    text: str
    cells: list[str]
    spaced: bool
    """Whether only spaces part the cells, so that they may be the words of a sentence."""
    comment: bool

    @property
    def numbers(self) -> list[int]:
        return [i for i, cell in enumerate(self.cells) if _NUMBER.fullmatch(cell)]

    @property
    def labelled(self) -> bool:
        return bool(re.match(r"\W*[^\W\d]", self.text))

    def error(self, problem: str) -> FairRollError:
        text = "".join(c if c.isprintable() else " " for c in self.text.strip())
        shown = text if len(text) <= 40 else f"{text[:40]}…"
        return FairRollError(f"line {self.line} ('{shown}') {problem}")


class _Header(NamedTuple):
    first: int
    second: int
    width: int


def _load(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise FairRollError("this is a folder. Name the file inside it.")
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except FileNotFoundError:
        raise FairRollError("no such file. Check the name and the folder.") from None
    except OSError as error:
        raise FairRollError(f"cannot be read ({error.strerror}).") from None
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise FairRollError("this is a workbook or an archive. Save the sheet as CSV.")
    if len(data) > MOST_BYTES:
        raise FairRollError(f"too large for a table: the limit is {MOST_BYTES:,} bytes.")
    return data


def _decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        encodings = ["utf-32"]
    elif data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif b"\0" in data:
        encodings = ["utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"]
    else:
        encodings = ["utf-8", "cp1252", "latin-1"]
    for encoding in encodings:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        # The wrong byte order turns every digit into some other character.
        legible = "-le" not in encoding or re.search("[0-9]", text)
        if legible and not re.search(r"[\x00-\x08\x0e-\x19]", text):
            return text
    raise FairRollError("this is not a text file. Save the table as CSV.")


def _records(lines: list[str]) -> Iterator[_Record]:
    """Each line cut into cells; a quoted cell may run over several lines."""
    for number, text in enumerate(lines, 1):
        if len(text) > _LONGEST_LINE:
            raise FairRollError(f"line {number} is over {_LONGEST_LINE:,} characters. Split it.")
    declared = re.match(r'"?sep=(.)', lines[0], re.IGNORECASE)
    usual = declared[1] if declared else _separator(lines[:200] + lines[200:][-200:])
    numbered = enumerate(lines, 1)
    for number, text in numbered:
        comment = bool(_COMMENT.match(text))
        text = _COMMENT.sub("", text) if comment else _END_COMMENT.sub("", text)
        while not comment and _cells(text + "\n", usual)[-1].endswith("\n"):
            more = next(numbered, (0, None))[1]
            if more is None or re.match(r"\W*\d+\W+\d", more) or len(text) > _LONGEST_LINE:
                raise FairRollError(f"line {number} opens a quote and does not close it.")
            text += " " + more
        separator, cells = usual, _cells(text, usual)
        if len(filled := [cell for cell in cells if cell]) == 1:
            # Typed with another separator, or pasted whole into one cell of a sheet.
            inner = _separator(filled)
            if len(cells) == 1 or len(_cells(filled[0], inner)) > 1:
                separator, cells = inner, _cells(filled[0], inner)
        if any(cells):
            yield _Record(number, text, cells, separator == " ", comment)


def _separator(lines: list[str]) -> str:
    """The separator that finds two numbers on the most lines, and leaves the least else."""

    def fit(separator: str) -> tuple[int, int, bool]:
        rows = leftovers = 0
        for line in lines:
            cells = [cell for cell in _cells(line, separator) if cell]
            numbers = sum(bool(_NUMBER.fullmatch(cell)) for cell in cells)
            if numbers > 1 and not _COMMENT.match(line):
                rows, leftovers = rows + 1, leftovers + len(cells) - numbers
        return rows, -leftovers, separator == " " or any(separator in line for line in lines)

    return max(_SEPARATORS, key=fit)


def _cells(text: str, separator: str) -> list[str]:
    if separator == " ":
        text = text.replace("\t", " ").strip(" ")
    try:
        cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    except (csv.Error, ValueError):
        cells = [text.strip()]
    # Spreadsheets mark a number as text with a leading apostrophe, or as ="5".
    return [re.sub(r'^="(.*)"$', r"\1", cell).strip(" \t'") for cell in cells] or [""]


def _header(record: _Record, columns: Columns) -> _Header | None:
    """Where a line puts the two columns, if it names them."""
    cells = record.cells
    if record.spaced:
        wide = re.split(r" {2,}|\t| *(?::|[-=]*>|→) *", record.text.strip())
        cells = wide if len(wide) > 1 else cells
    if record.numbers and (record.spaced or not record.labelled):
        return None
    first, second = (_named(cells, names) for names in columns)
    filled = [i for i, cell in enumerate(cells) if cell]
    if len(filled) == 2 and not (record.numbers or record.comment or record.spaced):
        first = first or [i for i in filled if second and i not in second]
        second = second or [i for i in filled if first and i not in first]
    if not first or not second or (record.comment and len(filled) > 2):
        return None
    one_each = len(first) == len(second) == 1
    sentence = cells is record.cells and record.spaced and len(cells) > 2
    if first == second[:1] or (sentence and not (one_each and abs(first[0] - second[0]) == 1)):
        return None  # a title, such as "Cost of each score"
    if not one_each:
        raise record.error(f"is an unclear header. Name just two columns, '{_usual(columns)}'.")
    return _Header(first[0], second[0], len(cells))


def _named(cells: list[str], names: tuple[str, ...]) -> list[int]:
    """The cells that bear the usual name; failing that a synonym; failing that, contain one."""
    words = [re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", c).lower()) for c in cells]
    for wanted in (names[:1], names):
        if found := [i for i, cell in enumerate(words) if " ".join(cell) in wanted]:
            return found
    for wanted in (names[:1], names):
        if found := [i for i, cell in enumerate(words) if len(cell) < 4 and {*cell} & {*wanted}]:
            return found
    return []


def _pairs(record: _Record) -> list[Row]:
    """The line's `4:16`, `4-16` or `4 -> 16`, one or several, if it holds no other digits."""
    if re.search(r"\d", _PAIR.sub("", record.text)):
        return []
    return [Row(record.line, int(a), int(b)) for a, b in _PAIR.findall(record.text)]


def _refuse_above_header(record: _Record) -> None:
    if not (record.labelled and record.spaced):
        raise record.error("has numbers above the header. Move it down, or start it with #.")


def _is_text(record: _Record, in_table: bool) -> bool:
    """Whether a line is a title, a heading, a note or a ruled line, and not a damaged row."""
    filled = [cell for cell in record.cells if re.search(r"\w", cell)]
    if not re.search(r"\d", record.text):
        return record.spaced or len(filled) < 2 or not in_table
    if not re.search(r"[^\W\d]{3}", record.text):
        return False
    if not record.spaced:
        return not in_table and not any(re.fullmatch(r"\W*\d+\S?", cell) for cell in filled)
    figures = sum(bool(re.fullmatch(r"[+-]?\d+\w?", cell)) for cell in filled)
    return figures < 2 and not (in_table and len(filled) == 2 and record.numbers)


def _row(record: _Record, header: _Header | None, columns: Columns) -> Row:
    places = record.numbers
    if header:
        if not record.spaced and any(place >= header.width for place in places):
            raise record.error("has more numbers than the header has columns. Name each column.")
        places = [header.first, header.second]
    elif len(places) > 2:
        raise record.error(f"has over two numbers. Add a header that names '{_usual(columns)}'.")
    elif len(places) < 2 or any(
        re.match(r"\W*\d", cell)
        for i, cell in enumerate(record.cells[: places[1]])
        if i != places[0]
    ):
        raise record.error(f"needs two numbers, '{_usual(columns)}'. Start a note with #.")
    first, second = (_whole(record, i, names[0]) for i, names in zip(places, columns, strict=True))
    return Row(record.line, first, second)


def _whole(record: _Record, place: int, name: str) -> int:
    cell = record.cells[place] if place < len(record.cells) else ""
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}[.,]\d{3}", cell):
        raise record.error(f"has {cell}, which may be a decimal or thousands. Write digits only.")
    if _NUMBER.fullmatch(cell):
        number = Decimal(re.sub("[ ']", "", cell).replace(",", "."))
        if number == int(number):
            return int(number)
    raise record.error(f"needs a whole number for '{name}'. Correct it, or start a note with #.")


def _usual(columns: Columns) -> str:
    return ",".join(names[0] for names in columns)
