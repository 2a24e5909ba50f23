"""Write a figure as SVG, for the report, and as PNG, for slides."""

import warnings
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogFormatter, NullFormatter

from snakelearn.report.wording import number


def save(figure: Figure, folder: Path, name: str) -> None:
    _plain_log_ticks(figure)
    with warnings.catch_warnings():
        # A label in a script that the font lacks is still readable in the report's tables.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure.savefig(folder / f"{name}.png", pil_kwargs={"compress_level": 3})
        figure.set_layout_engine(None)  # the layout is settled, and finding it is the slow part
        figure.savefig(folder / f"{name}.svg", metadata={"Date": None})


def _plain_log_ticks(figure: Figure) -> None:
    """matplotlib writes powers of ten as math text, which the style turns off."""
    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            if isinstance(axis.get_major_formatter(), LogFormatter):
                plain = FuncFormatter(lambda value, _: number(value, 2))
                low, high = sorted(axis.get_view_interval())
                axis.set_major_formatter(plain)
                axis.set_minor_formatter(plain if 0 < high < 8 * low else NullFormatter())
