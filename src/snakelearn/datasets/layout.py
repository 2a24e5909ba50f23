"""Find the header and the first row of data among titles, units and comments."""

import re
from collections import Counter
from itertools import pairwise
from statistics import median, mode
from typing import NamedTuple

from snakelearn.config.dataset import DatasetOptions
from snakelearn.datasets.cells import Row, missing_words, name_key
from snakelearn.errors import InputError

_NUMBER = re.compile(r"[-+−(<>$€£]*[.,]?\d[\d.,' \xa0\u202f]*([eE][-+]?\d+)?[-)%]?|[-+]?[iI]nf\w*")
_COLUMNS_TO_JUDGE = 60  # from each end
_MOST_ROWS_ABOVE = 100


class Layout(NamedTuple):
    header: int | None  # an index into the rows, as is `start`
    start: int
    width: int


class _Signs(NamedTuple):
    """How the cells of one row compare with the rest of their columns."""

    numbers: int  # in columns of numbers
    words: int  # in columns of numbers
    known: int  # labels that occur again
    unknown: int  # labels that do not, in columns whose labels mostly do

    @property
    def like_data(self) -> bool:
        return self.numbers + self.known > self.words + self.unknown


def find_layout(source: str, word: str, rows: list[Row], options: DatasetOptions) -> Layout:
    """`rows` are the first that are not blank, and `word` is what a message calls one."""
    table = [[cell.strip() for cell in cells] for _, cells in rows]
    width = mode(len(cells) for cells in reversed(table))
    signs = _signs(table, width, missing_words(options))
    filled = [sum(map(bool, cells)) for cells in table]
    half_full = median(filled[len(filled) // 2 :]) / 2
    # Titles and comments are sparse or have another length. R leaves row names without a heading.
    full = [
        row
        for row, cells in enumerate(table[:_MOST_ROWS_ABOVE])
        if filled[row] > half_full and len(cells) >= width - 1 and not any(cells[width:])
    ] or [0]
    first_data = next((row for row in full if signs[row].like_data), full[0] + 1)

    header: int | None
    if options.header is False:
        header = None
    elif options.header is not None and options.header is not True:
        header = next((i for i, (line, _) in enumerate(rows) if line == options.header), None)
        if header is None:
            raise InputError(
                f"{source}: `header` is {options.header}, but no table starts at that {word}."
            )
    else:
        targets = {name_key(name) for name in options.target if isinstance(name, str)}
        above = [row for row in full if row < first_data]
        naming = [
            row
            for row in full
            if row <= first_data
            and (signs[row].words or signs[row].unknown or not signs[row].like_data)
            and targets & set(map(name_key, table[row]))
        ]
        if candidates := naming or above:
            variety = {row: len(set(table[row]) - {""}) for row in candidates}
            header, *rivals = (row for row in variety if variety[row] == max(variety.values()))
            if rivals:
                raise InputError(
                    f"{source}: {word}s {rows[header][0]} and {rows[rivals[0]][0]} both look like "
                    f"column names. Choose one, as in `header: {rows[header][0]}`."
                )
        elif options.header or _numbered_names(table[first_data], signs[first_data]):
            header = first_data
        elif signs[first_data].words + signs[first_data].unknown and not signs[first_data].known:
            raise InputError(
                f"{source}, {word} {rows[first_data][0]}: this could be column names or data, "
                f"since {_odd_cell(table[first_data], table[-1])} is unlike the cells below it. "
                "Set `header: true` or `header: false`."
            )
        else:
            header = None

    if header is None:
        start = full[0]
        while start and len(table[start - 1]) == width and _only_data(signs[start - 1]):
            start -= 1
    else:
        start = header + 1
        while start < min(first_data, len(table)) and _only_units(signs[start]):
            start += 1
    return Layout(header, start, width)


def _signs(table: list[list[str]], width: int, missing: set[str]) -> list[_Signs]:
    tallies = [Counter[str]() for _ in table[:_MOST_ROWS_ABOVE]]
    for column in range(width):
        if _COLUMNS_TO_JUDGE <= column < width - _COLUMNS_TO_JUDGE:
            continue
        cells = {
            row: cells[column]
            for row, cells in enumerate(table)
            if len(cells) >= width and cells[column] not in missing
        }
        uses = Counter(cells.values())
        numbers = set(filter(_NUMBER.fullmatch, uses))
        numeric = 2 * sum(uses[number] for number in numbers) >= len(cells)
        for row, tally in enumerate(tallies):
            if row not in cells:
                continue
            if numeric:
                tally["numbers" if cells[row] in numbers else "words"] += 1
            elif uses[cells[row]] > 1:
                tally["known"] += 1
            elif 4 * len(uses) <= len(cells):
                tally["unknown"] += 1
    return [_Signs(*(tally[sign] for sign in _Signs._fields)) for tally in tallies]


def _numbered_names(cells: list[str], signs: _Signs) -> bool:
    """Names such as years or wavelengths beside a word, or the 0, 1, 2 that pandas writes."""
    numbers = [int(cell) for cell in cells if re.fullmatch(r"\d{1,9}", cell)]
    steps = {after - before for before, after in pairwise(numbers)}
    if signs.known or len(numbers) < max(3, signs.numbers) or len(steps) > 1 or steps == {0}:
        return False
    return bool(signs.words or signs.unknown) or numbers == list(range(max(4, len(numbers))))


def _odd_cell(cells: list[str], below: list[str]) -> str:
    words = [(cell, other) for cell, other in zip(cells, below, strict=False) if cell]
    words = [(cell, other) for cell, other in words if not _NUMBER.fullmatch(cell)]
    odd = [cell for cell, other in words if _NUMBER.fullmatch(other)] or [c for c, _ in words]
    return f"'{odd[0]}'" if odd else "a cell"


def _only_data(signs: _Signs) -> bool:
    return signs.like_data and not signs.words + signs.unknown


def _only_units(signs: _Signs) -> bool:
    return signs.words > 0 and not signs.numbers + signs.known
