"""A file's columns as they were written, before any is taken for numbers or labels."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, replace
from typing import Self

import pyarrow as pa
import pyarrow.compute as pc

from snakelearn.arrays import Bools, Ints
from snakelearn.config.dataset import MISSING_WORDS, ReadingOptions
from snakelearn.errors import InputError, listed, nearest

MAX_CELLS = 50_000_000
MAX_COLUMNS = 100_000

Row = tuple[int, list[str]]  # its number in the file, and its cells


@dataclass(frozen=True)
class Cells:
    source: str  # the file's name
    names: list[str]
    columns: list[pa.Array]  # trimmed text or float64; null where a value is missing
    lines: Ints  # each row's number in the file
    line_word: str  # what the file's users call one: a line or a row
    named: bool  # whether the file has a header
    decimal: str
    notes: list[str]

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.source}: {problem}")

    def cell_error(self, column: int, row: int, problem: str) -> InputError:
        place = f"{self.line_word} {self.lines[row]}, column '{self.names[column]}'"
        return InputError(f"{self.source}, {place}: {problem}")

    def take(self, rows: Bools) -> Self:
        mask = pa.array(rows)
        columns = [column.filter(mask) for column in self.columns]
        return replace(self, columns=columns, lines=self.lines[rows])

    def find_all(self, option: str, wanted: list[int | str] | None) -> list[int]:
        """The index of each column that an option names."""
        exact = {name: index for index, name in enumerate(self.names)}
        found = (
            exact[column] if column in exact else self._find(option, column)
            for column in wanted or []
        )
        return list(dict.fromkeys(found))

    def _find(self, option: str, wanted: int | str) -> int:
        count = len(self.names)
        if isinstance(wanted, int) and abs(wanted) <= count:
            return wanted - 1 if wanted > 0 else count + wanted
        alike = [i for i, name in enumerate(self.names) if name_key(name) == name_key(str(wanted))]
        if len(alike) == 1:
            return alike[0]
        if not re.fullmatch(r"-?\d+", str(wanted)):
            hint = nearest(wanted, self.names)
            if not self.named:
                hint = "No header was found: give a position, such as -1 for the last, or `header`."
            raise self.error(
                f"`{option}` names the column '{wanted}', but the columns are "
                f"{listed(self.names)}. {hint}"
            )
        if 0 < abs(int(wanted)) <= count:
            return self._find(option, int(wanted))
        raise self.error(
            f"`{option}` gives the position {wanted}, but positions count from 1 to {count}, "
            "or back from -1 for the last column."
        )


def tidy(text: str) -> str:
    """The text on one line, with single spaces and composed accents."""
    visible = re.sub(r"[\u200b\ufeff]", "", unicodedata.normalize("NFC", text))
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", visible).strip()


def name_key(name: str) -> str:
    """What is left of a column's name without letter case, spaces and underscores."""
    return re.sub(r"[ _]", "", tidy(unicodedata.normalize("NFKC", name))).casefold()


def unnamed(position: int) -> str:
    return f"(column {position})"


def distinct_names(header: list[str]) -> list[str]:
    names = [tidy(name) or unnamed(position) for position, name in enumerate(header, 1)]
    uses = Counter(names)
    return [
        name if uses[name] == 1 else f"{name} {unnamed(position)}"
        for position, name in enumerate(names, 1)
    ]


def missing_words(options: ReadingOptions) -> set[str]:
    return {"", *MISSING_WORDS, *(options.missing or [])} - set(options.not_missing or [])


def with_gaps(text: pa.Array, options: ReadingOptions) -> pa.Array:
    """Trimmed text, with null for every word that means a missing value."""
    trimmed = pc.utf8_trim_whitespace(text)
    gaps = pc.is_in(trimmed, pa.array(missing_words(options), text.type))
    return pc.if_else(gaps, None, trimmed) if gaps.true_count else trimmed


def require_within_limits(source: str, rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise InputError(
            f"{source}: the table reaches {rows:,} rows of {columns:,} columns, and the limits are "
            f"{MAX_CELLS:,} cells and {MAX_COLUMNS:,} columns. Use fewer rows or columns."
        )
