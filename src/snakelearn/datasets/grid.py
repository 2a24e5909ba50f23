"""Turn the rows of a text file or a sheet into named columns."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from snakelearn.arrays import Ints
from snakelearn.config.dataset import DatasetOptions
from snakelearn.datasets.cells import (
    Cells,
    Row,
    distinct_names,
    require_within_limits,
    tidy,
    with_gaps,
)
from snakelearn.datasets.layout import NUMBER, find_layout
from snakelearn.datasets.numerals import decimal_mark
from snakelearn.errors import InputError, listed
from snakelearn.report.wording import counted

_ROWS_TO_JUDGE = 300
_MOST_ROWS_BELOW = 10
_CELLS_PER_BLOCK = 100_000
_SUMMARY = re.compile(r"((grand )?totals?|sum|mean|average):?", re.IGNORECASE)


class _Packed(NamedTuple):
    """Rows in one array: as Python strings, a large table would take gigabytes."""

    cells: pa.Array
    starts: Ints
    lengths: Ints
    lines: Ints

    def row(self, index: int) -> list[str | None]:
        return self.cells.slice(self.starts[index], self.lengths[index]).to_pylist()


def columns_of(
    source: str, rows: Iterable[Row], separator: str | None, options: DatasetOptions
) -> Cells:
    """`separator` is None for a sheet."""
    word = "line" if separator else "row"
    remaining = (row for row in rows if any(map(str.strip, row[1])))
    head = list(islice(remaining, 1))
    if not head:
        raise InputError(f"{source}: the file is empty. Export the table again.")
    require_within_limits(source, 1, len(head[0][1]))
    head += islice(remaining, max(30, min(_ROWS_TO_JUDGE, 10**6 // len(head[0][1]))))
    header, start, width = find_layout(source, word, head, options)
    if width < 2:
        raise InputError(
            f"{source}: only one column was found, and a study needs a target and a feature. "
            "If there are more, set `separator`."
        )
    if start == len(head):
        raise InputError(f"{source}: there are column names but no rows of data. Add the rows.")

    packed = _pack(source, chain(head[start:], remaining), width, options)
    end = _end_of_data(packed, width)
    names = [""] * width if header is None else _header(source, head[header], head[start:], width)
    _require_even(source, packed, end, len(names), separator)
    starts = pa.array(packed.starts[:end])
    columns = [packed.cells.slice(column).take(starts) for column in range(len(names))]
    used = [j for j, name in enumerate(names) if name or columns[j].null_count < end]

    skipped = [line for row, (line, _) in enumerate(head[:start]) if row != header]
    skipped += packed.lines[end:].tolist()
    notes = ["The file has no header, so its columns are V1, V2 and so on."] * (header is None)
    if skipped:
        which = listed(skipped).replace("'", "")
        notes.append(
            f"Skipped as titles, units or totals: {counted(len(skipped), word)} ({which})."
        )
    numbered = [f"V{position + 1}" for position in range(len(used))]
    return Cells(
        source,
        numbered if header is None else distinct_names([names[j] for j in used]),
        [columns[j] for j in used],
        packed.lines[:end],
        line_word=word,
        named=header is not None,
        decimal=options.decimal or decimal_mark(packed.cells, separator),
        notes=notes,
    )


def _pack(source: str, rows: Iterator[Row], width: int, options: DatasetOptions) -> _Packed:
    blocks: list[pa.Array] = []
    lines: list[int] = []
    lengths: list[int] = []
    while block := list(islice(rows, _CELLS_PER_BLOCK // width + 1)):
        lines += (line for line, _ in block)
        lengths += (len(cells) for _, cells in block)
        require_within_limits(source, len(lines), width)
        text = pa.array([cells for _, cells in block], pa.list_(pa.string())).flatten()
        blocks.append(with_gaps(text, options))
    sizes = np.array(lengths)
    return _Packed(pa.concat_arrays(blocks), sizes.cumsum() - sizes, sizes, np.array(lines))


def _end_of_data(packed: _Packed, width: int) -> int:
    """Where totals and footnotes begin."""
    end = len(packed.lines)
    while end > max(1, len(packed.lines) - _MOST_ROWS_BELOW):
        filled = [cell for cell in packed.row(end - 1) if cell]
        alone = len(filled) == 1 and (width > 2 or packed.lengths[end - 1] == 1)
        footnote = alone and not NUMBER.fullmatch(filled[0])
        if not (footnote or (filled and _SUMMARY.fullmatch(filled[0]))):
            break
        if 0 <= packed.cells.index(filled[0]).as_py() < packed.starts[end - 1]:
            break  # a value like any other
        end -= 1
    return end


def _header(source: str, header: Row, data: list[Row], width: int) -> list[str]:
    names = [tidy(cell) for cell in header[1]]
    if names[0] == "#" and len(names) == width + 1:  # written as a comment, as NumPy does
        return names[1:]
    while names and not names[-1]:
        names.pop()
    whole = [cells for _, cells in data if len(cells) >= width]
    unnamed = [j for cells in whole for j in range(len(names), width) if cells[j].strip()]
    if len(names) <= width and (len(header[1]) >= width or not unnamed):
        return names + [""] * (max(unnamed, default=-1) + 1 - len(names))
    row_names = {cells[0] for cells in whole if not re.fullmatch(r"-?\d*[.,]\d+", cells[0])}
    if len(header[1]) == width - 1 and len(row_names) == len(whole):
        return ["", *header[1]]
    raise InputError(
        f"{source}, line {header[0]}: there are {len(names)} column names, but the rows have "
        f"{width} cells. Name every column, or set `separator`. If this line is a title, set "
        "`header: false`."
    )


def _require_even(
    source: str, packed: _Packed, end: int, width: int, separator: str | None
) -> None:
    """A row of another length has lost or gained a cell, and nothing says which."""
    filled_before = np.append(0, packed.cells.is_valid().to_numpy(False).cumsum(dtype=np.int32))
    starts, lengths = packed.starts[:end], packed.lengths[:end]
    beyond = filled_before[starts + lengths] - filled_before[starts + np.minimum(lengths, width)]
    if (uneven := np.flatnonzero((lengths < width) | (beyond > 0))).size:
        line, length = packed.lines[uneven[0]], lengths[uneven[0]]
        if separator is None:
            raise InputError(
                f"{source}, row {line}: a cell lies beyond the table's {width} columns. "
                "Remove it, or name its column."
            )
        raise InputError(
            f"{source}, line {line}: {counted(length, 'cell')}, but the table has {width} columns. "
            "Write NA for a missing value, put quotes around a cell that holds the separator "
            f"({separator!r}), or set `separator`."
        )
