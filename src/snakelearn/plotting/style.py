"""One look for every figure: the page's width, colour-blind-safe colours, text left as text."""

from typing import Any

import matplotlib as mpl
from cycler import cycler
from matplotlib.figure import Figure

PAGE_WIDTH = 6.3  # inches of text on the report's page, so that figures print unscaled

# Okabe and Ito's palette, then two of Paul Tol's colours.
COLOURS = (
    "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00",
    "#56B4E9", "#000000", "#999999", "#332288", "#999933",
)  # fmt: skip
MARKERS = "os^Dv<>PX*h"
GREY = "#666666"
SEQUENTIAL = "viridis"
DIVERGING = "RdBu_r"

mpl.rcParams.update(
    {
        "axes.prop_cycle": cycler(color=COLOURS),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlesize": 9,
        "font.size": 8.5,
        "legend.fontsize": 8,
        "legend.frameon": False,
        "lines.linewidth": 1.3,
        "lines.markersize": 4,
        "savefig.dpi": 200,
        "svg.hashsalt": "snakelearn",  # the same figure gives the same bytes
        "text.parse_math": False,  # a dollar sign in a label is a dollar sign
        "xtick.labelsize": 8,
        "ytick.labelsize": 8,
    }
)


def panels(
    rows: int = 1, columns: int = 1, height: float = 3.0, **options: Any
) -> tuple[Figure, Any]:
    """A page-wide figure, `height` inches tall, and its axes as `Figure.subplots` gives them."""
    figure = Figure(figsize=(PAGE_WIDTH, height), layout="constrained")
    return figure, figure.subplots(rows, columns, **options)


def colour(position: int) -> str:
    return COLOURS[position % len(COLOURS)]


def marker(position: int) -> str:
    return MARKERS[position % len(MARKERS)]


def label(text: object, width: int = 24) -> str:
    """A user's text, on one line and short enough for an axis or a legend."""
    line = " ".join(str(text).split())
    if len(line) > width:
        # Long names tend to differ at the end as often as at the start.
        line = f"{line[: width - 1 - width // 3]}…{line[-(width // 3) :]}"
    # matplotlib leaves a label that starts with an underscore out of the legend.
    return f"\u200b{line}" if line.startswith("_") else line
