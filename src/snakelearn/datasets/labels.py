"""Read a column as labels, so that a slip of the keyboard does not make a new class."""

import unicodedata
from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from snakelearn.arrays import Ints
from snakelearn.datasets.cells import Cells, tidy
from snakelearn.errors import listed
from snakelearn.report.wording import counted

_SHORT = 2  # in a code this short, such as the genotypes AA and Aa, case may be the meaning
_SLIP = 0.1  # unless a spelling is this rare beside the usual one


class Labels(NamedTuple):
    codes: Ints  # positions in `levels`; -1 where a value is missing
    levels: list[str]  # sorted
    notes: list[str]
    problem: tuple[int, str] | None = None  # a row whose label is ambiguous, and why


def read_labels(cells: Cells, index: int, as_written: bool = False) -> Labels:
    """Spellings that differ in letter case or a final full stop become the commonest of them."""
    encoded = cells.columns[index].cast(pa.large_string()).dictionary_encode()
    written = [tidy(text) for text in encoded.dictionary.to_pylist()]
    codes = encoded.indices.fill_null(len(written)).to_numpy()
    uses: dict[str, int] = defaultdict(int)
    for text, count in zip(written, np.bincount(codes).tolist(), strict=False):
        uses[text] += count

    usual: dict[str, str] = {}
    label = {
        text: usual.setdefault(text if as_written else _loose(text), text)
        for text in sorted(uses, key=lambda text: (-uses[text], text))
    }
    levels = sorted(usual.values())
    position = {level: number for number, level in enumerate(levels)}
    numbered = np.array([*(position[label[text]] for text in written), -1])[codes]

    respelled = [text for text in label if label[text] != text]
    for text in respelled:
        if len(text) <= _SHORT and uses[text] > max(1, _SLIP * uses[label[text]]):
            why = (
                f"'{text}' and '{label[text]}' may be one label or two. Spell them alike or, to "
                "keep them apart, name the column under `categorical`."
            )
            return Labels(numbered, levels, [], (int(np.argmax(codes == written.index(text))), why))
    note = (
        f"In '{cells.names[index]}', {counted(sum(map(uses.__getitem__, respelled)), 'cell')} took "
        f"the usual spelling of a label: {listed(respelled, 5)} became "
        f"{listed((label[text] for text in respelled), 5)}."
    )
    return Labels(numbered, levels, [note] if respelled else [])


def _loose(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().removesuffix(".")
