"""What a study's section of the report is made of. All text here is shown as it is typed."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Tabular:
    """A table of formatted cells. The first `text_columns` are set left and the rest right."""

    caption: str
    header: list[str]
    rows: list[list[str]]
    csv: str | None = None  # the result table that it links to, such as "metrics"
    text_columns: int = 1


@dataclass(frozen=True)
class Picture:
    name: str  # as `figures.draw` yields it
    caption: str
    alt: str  # what a reader who cannot see it should know


@dataclass(frozen=True)
class Typeset:
    """Mathematics: the Typst file `<name>.typ` in the analysis's folder."""

    name: str


Block = str | Heading | Tabular | Picture | Typeset  # a string is a paragraph


@dataclass(frozen=True)
class Section:
    title: str
    question: str
    # The answer in one or two short sentences, for the report's first page.
    finding: str
    # Tables, figures and what they show. They follow the analysis's `method.typ`.
    blocks: list[Block] = field(default_factory=list)
    appendix: bool = False
