"""Options of `theory`."""

from snakelearn.config.base import StudyOptions


class Options(StudyOptions):
    """An appendix of eleven short derivations, each checked numerically with the code that the
    other analyses use. It takes no data set."""

    tables = ("checks",)
