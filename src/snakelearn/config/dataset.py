"""The options of one entry under `datasets`: a user's own table."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, StrictBool, field_validator, model_validator

from snakelearn.config.base import Label, Model, Several

MISSING_WORDS = (
    *("NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "NaT"),
    *("NULL", "null", "\\N", "?", "."),
)
SEPARATOR_WORDS = {"tab": "\t", "\\t": "\t", "whitespace": " "}


def _name_or_position(value: Any) -> Any:
    if isinstance(value, bool) or not isinstance(value, int | str):
        raise ValueError(f"{value} is neither a name nor a position. Put a name in quotes.")
    if value == 0:
        raise ValueError("positions count from 1, so there is no 0. The last one is -1.")
    return value


Column = Annotated[int | str, BeforeValidator(_name_or_position)]
Count = Annotated[int, Field(ge=1)]


class ReadingOptions(Model):
    """How a file becomes columns. Each is found from the file unless it is given."""

    separator: str | None = Field(
        None, description="What stands between cells: one character, `tab` or `whitespace`."
    )
    decimal: Literal[".", ","] | None = Field(
        None, description="The decimal mark. The other mark may then group thousands."
    )
    encoding: str | None = Field(
        None,
        description="The text encoding, such as `cp1251`, if it is not UTF-8, UTF-16 or `cp1252`.",
    )
    header: StrictBool | Count | None = Field(
        None,
        description="Whether the table's first row names the columns, or the number of the line "
        "that does. Without names, the columns are V1, V2 and so on.",
    )
    sheet: Column | None = Field(
        None, description="The sheet of a workbook, by name or position, if several hold data."
    )
    missing: Several[Label] | None = Field(
        None,
        description="Words or codes, such as -999, that mean a missing value, besides an empty "
        "cell and the usual words, such as NA, N/A, NaN, null and ?.",
    )
    not_missing: Several[Label] | None = Field(
        None, description="Usual words for a missing value that are labels here, such as NA."
    )
    categorical: Several[Column] | None = Field(
        None, description="Columns whose values are categories, even where they look like numbers."
    )

    @field_validator("separator")
    @classmethod
    def _one_character(cls, separator: str | None) -> str | None:
        character = separator and SEPARATOR_WORDS.get(separator, separator)
        if character is not None and (len(character) != 1 or character in '"\r\n'):
            raise ValueError("give one character, such as ';', or the word tab or whitespace.")
        return character

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str | None) -> str | None:
        try:
            "a".encode("utf-8" if encoding is None else encoding)
        except LookupError:
            raise ValueError(f"there is no encoding '{encoding}'. Try utf-8 or cp1252.") from None
        return encoding


class DatasetOptions(ReadingOptions):
    """A user's own table. A column is a name, or a position from 1; -1 is the last column."""

    path: str = Field(
        min_length=1,
        description="A CSV, TSV, whitespace, Excel or Parquet file, relative to the config file.",
    )
    target: Several[Column] = Field(description="The column to predict, or several labels.")
    group: Column | None = Field(
        None, description="A column whose equal values mark rows that never straddle a split."
    )
    drop: Several[Column] | None = Field(None, description="Columns that are not features.")
    features: Several[Column] | None = Field(
        None,
        description="The features. By default, every other column except identifiers, dates, "
        "free text and constants.",
    )
    image_shape: tuple[Count, Count] | None = Field(
        None, description="Height and width, where the features are an image's pixels, row by row."
    )

    @model_validator(mode="after")
    def _drop_or_features(self) -> Self:
        if self.drop and self.features:
            raise ValueError("give either `drop` or `features`, not both.")
        return self
