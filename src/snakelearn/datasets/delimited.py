"""Split a text file into rows of cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import chardet

from snakelearn.config.dataset import ReadingOptions
from snakelearn.datasets.cells import Row
from snakelearn.errors import InputError

WHITESPACE = " "
_SEPARATORS = "\t;|,"  # the comma is last, since it may be a decimal mark
_LINES_TO_JUDGE = 60
# A table has too little prose to tell one legacy code page from another.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


class Text(NamedTuple):
    rows: Iterator[Row]
    separator: str
    notes: list[str]


def read_text(path: Path, options: ReadingOptions) -> Text:
    encoding = options.encoding or _encoding(path)
    try:
        with path.open(encoding=encoding, newline="") as file:
            lines = file.readlines() or [""]
    except UnicodeError:
        raise InputError(
            f"{path.name}: this is not text in the encoding {encoding}. Correct `encoding`."
        ) from None
    lines[0] = lines[0].removeprefix("\ufeff")
    separator = options.separator or _separator(lines)
    notes = []
    if not options.encoding and not encoding.lower().startswith(("ascii", "utf")):
        notes.append(f"The text is read as {encoding}. If letters look wrong, set `encoding`.")
    return Text(_rows(path.name, lines, separator), separator, notes)


def _encoding(path: Path) -> str:
    data = path.read_bytes()
    encoding = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)[
        "encoding"
    ]
    if encoding is None:
        raise InputError(
            f"{path.name}: this is not a text table, an Excel workbook or a Parquet file. "
            "Save it as one of those or, if it is text, set `encoding`."
        )
    return encoding


def _split(lines: list[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    if separator == WHITESPACE:
        lines = [line.replace("\t", " ").strip() for line in lines]
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _rows(source: str, lines: list[str], separator: str) -> Iterator[Row]:
    reader, start = _split(lines, separator), 0
    try:
        for cells in reader:
            end = reader.line_num  # type: ignore[attr-defined]
            if end > start + 1:  # a stray quotation mark would swallow the rows after it
                list(_split(lines[start:end], separator, strict=True))
            yield start + 1, cells
            start = end
    except csv.Error:
        raise InputError(
            f"{source}, line {start + 1}: a quotation mark is not closed, or a cell is far too "
            "long. Correct the line, or set `separator`."
        ) from None


def _separator(lines: list[str]) -> str:
    """The separator that cuts the most lines into one number of cells."""
    sample = [line for line in lines[: 5 * _LINES_TO_JUDGE] if line.strip()][:_LINES_TO_JUDGE]
    agreeing = {separator: _lines_that_agree(sample, separator) for separator in _SEPARATORS}
    best = max(agreeing, key=agreeing.__getitem__)
    if not agreeing[best] or (best == "," and _only_decimal_commas(sample[len(sample) // 2 :])):
        return WHITESPACE
    return best


def _lines_that_agree(sample: list[str], separator: str) -> int:
    try:
        widths = Counter(map(len, _split(sample, separator)))
    except csv.Error:
        return 0
    split = [count for width, count in widths.items() if width > 1]
    return max(split) if sum(split) > widths[1] / 2 else 0


def _only_decimal_commas(lines: list[str]) -> bool:
    words = [word for line in lines for word in line.split()]
    with_commas = (word for word in words if "," in word)
    return len(words) >= 2 * len(lines) and all(
        re.fullmatch(r"[-+]?\d+,\d+([eE][-+]?\d+)?", word) for word in with_commas
    )
