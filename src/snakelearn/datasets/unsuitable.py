"""Recognise the columns that should not be features unless the user asks for them."""

import re
from enum import StrEnum

import numpy as np

from snakelearn.arrays import Floats
from snakelearn.datasets.cells import unnamed
from snakelearn.datasets.labels import Labels

MAX_LEVELS = 100

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    r"([a-z]{3,9},? )?("
    r"\d{4}([-/.])\d\d?\3\d\d?|\d\d?([-/.])\d\d?\4\d{2,4}|\d{4}[-/][01]\d|\d\d?:\d\d(:\d\d)?"
    rf"|\d\d?\.?[- ]?{_MONTH}[- ,]*\d{{2,4}}|{_MONTH}[- ](\d\d?,? )?\d{{2,4}}"
    r")([ T.].*)?",
    re.IGNORECASE,
)
_ENTITY = "animal|case|customer|individual|participant|patient|record|row|sample|serial|subject"
_IDENTIFIER_NAME = re.compile(
    rf"(.* )?(id|uuid|identifier)|id .*|(.* )?({_ENTITY})( code)? ?(id|no|nr|num|number|code)"
    r"|index|index level \d|row ?names?|unnamed 0"
)
_DATE_WORDS = {"date", "datetime", "dob", "timestamp", "when"}
_COMMENT_NAME = re.compile(r"(.* )?(comment|note|remark)s?")
_GROUP_NAME = re.compile(r"animal|batch|cluster|donor|participant|patient|recording|site|subject")


class Reason(StrEnum):
    EMPTY = "empty"
    CONSTANT = "constant"
    ROW_NUMBER = "row numbers"
    IDENTIFIER = "identifiers"
    DATE = "dates or times"
    FREE_TEXT = "free text"
    MANY_LEVELS = f"text with over {MAX_LEVELS} different values"


def why_not_numbers(name: str, values: Floats) -> Reason | None:
    present = values[np.isfinite(values)]
    if not len(present):
        return Reason.EMPTY
    if present.min() == present.max():
        return Reason.CONSTANT
    if present.min() > 10_000 and _DATE_WORDS & set(_words(name).split()):
        return Reason.DATE  # a spreadsheet's day numbers, 20240131, or seconds since 1970
    if (present != present.round()).any():
        return None
    if _counts_rows(present):
        return Reason.ROW_NUMBER
    return Reason.IDENTIFIER if _names_identifier(name) else None


def why_not_labels(name: str, labels: Labels) -> Reason | None:
    uses = np.bincount(labels.codes[labels.codes >= 0])
    sample = labels.levels[:: len(uses) // 200 + 1]
    if len(uses) < 2:
        return Reason.CONSTANT if len(uses) else Reason.EMPTY
    if are_dates(sample):
        return Reason.DATE
    sentences = np.median([len(level.split()) for level in sample]) >= 4
    if _COMMENT_NAME.fullmatch(_words(name)) or (sentences and np.mean(uses == 1) >= 0.25):
        return Reason.FREE_TEXT
    mostly_distinct = len(uses) > max(5, uses.sum() / 2) or uses.max() == 1
    if mostly_distinct or _names_identifier(name):
        return Reason.FREE_TEXT if sentences else Reason.IDENTIFIER
    if len(uses) > MAX_LEVELS:
        return Reason.FREE_TEXT if sentences else Reason.MANY_LEVELS
    return None


def are_dates(texts: list[str]) -> bool:
    return 2 * sum(bool(_DATE.fullmatch(text)) for text in texts) > len(texts)


def may_be_group(name: str, values: Floats, reason: Reason | None) -> bool:
    """Whether a column looks as if it names the subject that several rows come from."""
    if reason != Reason.IDENTIFIER and (reason or not _GROUP_NAME.fullmatch(_words(name))):
        return False
    return 3 <= len(np.unique(values)) <= 0.8 * len(values)


def _names_identifier(name: str) -> bool:
    """A first column with no heading holds the row names of R or pandas."""
    return name == unnamed(1) or bool(_IDENTIFIER_NAME.fullmatch(_words(name)))


def _words(name: str) -> str:
    """`RecordID` and `record_id` are both `record id`."""
    return " ".join(re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def _counts_rows(values: Floats) -> bool:
    """On a table that is sorted by class, a row number gives the target away."""
    rows, steps = len(values), np.diff(values)
    distinct, span = len(np.unique(values)), np.ptp(values) + 1
    if distinct < rows:  # a count that starts again, but not the hours of each day
        return distinct > max(31, rows / 20) and np.mean(steps == 1) >= 0.9
    if rows < 20:  # a few measurements can look like anything
        return rows >= 6 and values[0] in (0, 1) and bool((steps == 1).all())
    return bool(span <= (2 * rows if rows >= 50 else rows) or (steps > 0).all())
