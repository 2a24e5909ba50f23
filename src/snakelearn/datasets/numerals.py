"""Read a column as numbers, however they are written, or say which cell is not one."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from snakelearn.arrays import Floats
from snakelearn.datasets.cells import Cells, tidy

UNDECIDED = ""  # as a decimal mark: nothing in the file says whether 1,234 is above a thousand
LARGEST = 1e100  # sums of squares of larger values overflow
_CELLS_TO_JUDGE = 100_000
_FEW = 10
_OTHER_MARK = {".": ",", ",": "."}
_EITHER_WAY = r"[-+]?[1-9]\d{0,2}[.,]\d{3}"
_ALMOST = re.compile(r"[-+(<>=≤≥~$€£ ]*[.,]?\d[\d.,' ]*(e[-+]?\d+)? ?[-)%*$€£]?", re.IGNORECASE)
_WITH_UNIT = re.compile(r"(-?)([$€£¥]?) ?([-+]?[\d.,' ]*\d)( ?[%$€£¥]| [^\d\s]{1,12})?")


class Numbers(NamedTuple):
    values: Floats  # NaN where a value is missing, or is a stray
    problem: tuple[int, str] | None = None  # the row of the first stray, and what is wrong
    unit: str = ""  # written beside every number, as in 12% or $5


def decimal_mark(text: pa.Array | pa.ChunkedArray, separator: str | None) -> str:
    """The mark of most numbers that can be read in only one way."""
    commas = text.filter(pc.match_substring(text, ","))[:_CELLS_TO_JUDGE]
    if not len(commas) and separator != ";":
        return "."
    points = text.filter(pc.match_substring(text, "."))[:_CELLS_TO_JUDGE]
    clear = {".": 0, ",": 0}
    for marked in (commas, points):
        for mark in clear:
            fits = pc.match_substring_regex(marked, rf"^[$€£]?({_pattern(mark)}) ?[%€]?$")
            clear[mark] += pc.sum(pc.and_not(fits, _either_way(marked)), min_count=0).as_py()
    if any(clear.values()):
        return max(clear, key=clear.__getitem__)
    # Files with semicolons come from where a point groups thousands.
    return UNDECIDED if separator == ";" or pc.any(_either_way(commas)).as_py() else "."


def read_numbers(cells: Cells, index: int, missing: Iterable[str]) -> Numbers | None:
    """None if the column is text. `missing` may hold codes such as -999."""
    column = cells.columns[index]
    numbers = _plain(column, cells.decimal) or _spelled(column, cells.decimal)
    if numbers is None:
        return None
    values = numbers.values
    for code in missing:
        with suppress(ValueError):
            values = np.where(values == float(code), np.nan, values)
    if numbers.problem is None and (huge := np.abs(values) > LARGEST).any():
        row = int(huge.argmax())
        why = "is infinite" if np.isinf(values[row]) else f"is beyond the limit of {LARGEST:g}"
        problem = f"'{column[row]}' {why}. Correct it, or list it under `missing`."
        return Numbers(values, (row, problem))
    return numbers._replace(values=values)


def _pattern(mark: str) -> str:
    whole = rf"[1-9]\d{{0,2}}([{_OTHER_MARK[mark]} ']\d{{3}})+|\d+"
    return rf"[-+]?(({whole})([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d+)?"


def _either_way(text: pa.Array) -> pa.Array:
    return pc.match_substring_regex(text, f"^{_EITHER_WAY}$")


def _plain(column: pa.Array, mark: str) -> Numbers | None:
    """The quick way, for a column in which every cell is an ordinary number."""
    if mark != "." and not pa.types.is_floating(column.type):
        if pc.match_substring(column, ".").true_count:
            return None
        column = pc.replace_substring(column, ",", ".") if mark else column
    try:
        return Numbers(column.cast(pa.float64()).to_numpy(zero_copy_only=False))
    except pa.ArrowInvalid:
        return None


def _spelled(column: pa.Array, mark: str) -> Numbers | None:
    """Thousands marks, units, typographic signs and strays, one distinct value at a time."""
    encoded = column.dictionary_encode()
    if not pc.match_substring_regex(encoded.dictionary, r"^\PL*\pN").true_count:
        return None  # nothing starts like a number, so spare a column of names the slow part
    written = encoded.dictionary.to_pylist()
    codes = encoded.indices.fill_null(len(written)).to_numpy()
    texts = [re.sub("[−–]", "-", tidy(unicodedata.normalize("NFKC", text))) for text in written]
    texts, unit = _without_unit(texts)
    number = re.compile(_pattern(mark or "."), re.ASCII)
    plain = str.maketrans(mark or ".", ".", _OTHER_MARK[mark or "."] + " '")
    undecided = {text for text in texts if not mark and re.fullmatch(_EITHER_WAY, text)}
    values = np.array(
        [
            float(text.translate(plain)) if number.fullmatch(text) else np.nan
            for text in [*texts, ""]
        ]
    )
    stray = np.isnan(values[:-1]) & [text != "None" for text in texts]
    almost = stray & [bool(_ALMOST.fullmatch(text)) for text in texts]
    uses = np.bincount(codes, minlength=len(values))[:-1]
    parsed, words = ~np.isnan(values[:-1]), stray & ~almost
    if not (parsed.any() or almost.sum() > _FEW):
        return None
    numeric = parsed | almost
    if numeric.sum() <= words.sum() and uses[numeric].sum() <= uses[words].sum():
        return None
    if words.sum() > _FEW and uses[words].sum() > uses.sum() / _FEW:
        return None  # codes, of which some happen to be all digits

    stray |= [text in undecided for text in texts]
    rows = np.flatnonzero(np.append(stray, False)[codes])
    if not len(rows):
        return Numbers(values[codes], unit=unit)
    first = codes[rows[0]]
    if texts[first] in undecided:
        why = "could have a decimal mark or a thousands mark. Set `decimal` to '.' or ','."
    else:
        others = f", nor are {len(rows) - 1:,} more cells of this column" * (len(rows) > 1)
        marks = " or set `decimal`" * bool(re.fullmatch(r"-?\d[\d.,]+", texts[first]))
        why = (
            f"is not a number{others}. Correct it{marks}, list it under `missing`, or name the "
            "column under `categorical` or `drop`."
        )
    return Numbers(values[codes], (int(rows[0]), f"'{tidy(written[first]):.60}' {why}"))


def _without_unit(texts: list[str]) -> tuple[list[str], str]:
    """Takes off a sign such as % or $, or a word after a space, if every number has the same."""
    matches = [_WITH_UNIT.fullmatch(text) for text in texts]
    units = {match[2] + (match[4] or "").strip() for match in matches if match}
    if len(units) != 1:
        return texts, ""
    pairs = zip(matches, texts, strict=True)
    return [match[1] + match[3] if match else text for match, text in pairs], units.pop()
