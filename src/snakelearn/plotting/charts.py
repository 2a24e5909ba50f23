"""Charts that several analyses draw."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.image import AxesImage

from snakelearn.arrays import Floats, Ints
from snakelearn.plotting.style import SEQUENTIAL, colour, label, marker
from snakelearn.report.wording import number

MOST_COUNTED_CLASSES = 12


def show_image(axes: Axes, pixels: Floats, **options: Any) -> AxesImage:
    """Dark ink on white, with a thin frame."""
    axes.set(xticks=[], yticks=[])
    axes.spines[:].set(visible=True, color="#BBBBBB", linewidth=0.5)
    return axes.imshow(pixels, **{"cmap": "gray_r", "interpolation": "nearest", **options})


def scatter_classes(axes: Axes, x: Floats, y: Ints, names: Sequence[str], size: float = 12) -> None:
    """Points on a plane, with a colour, a marker and a legend label for each class."""
    for position, name in enumerate(names):
        points = x[y == position]
        axes.scatter(
            points[:, 0],
            points[:, 1],
            s=size,
            color=colour(position),
            marker=marker(position),
            linewidths=0,
            alpha=0.8,
            label=label(name),
            rasterized=len(x) > 1000,
        )


def error_map(
    axes: Axes, grid: pd.DataFrame, cost: float, gamma: float, **options: Any
) -> AxesImage:
    """The `error` column in percent over `C` and `gamma`, with a star on the chosen pair."""
    errors = grid.pivot_table(index="gamma", columns="C", values="error")
    image = axes.imshow(
        100 * errors.to_numpy(),
        **{"cmap": f"{SEQUENTIAL}_r", "origin": "lower", "aspect": "auto", **options},
    )
    for axis, values in ((axes.xaxis, errors.columns), (axes.yaxis, errors.index)):
        ticks = range(0, len(values), 1 + len(values) // 11)
        axis.set_ticks(ticks, [number(values[tick], 2) for tick in ticks])
    chosen = np.abs(errors.columns - cost).argmin(), np.abs(errors.index - gamma).argmin()
    axes.plot(*chosen, marker="*", markersize=12, color="white", markeredgecolor="black")
    axes.set(xlabel="Cost C", ylabel="Kernel γ")
    return image


def confusion_map(axes: Axes, counts: Ints, names: Sequence[str], width: int = 16) -> None:
    """True classes down, predicted across; shaded by the share of each true class."""
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    if len(names) <= MOST_COUNTED_CLASSES:
        for row, column in np.argwhere(counts):
            ink = "white" if shares[row, column] > 0.6 else "black"
            text = str(counts[row, column])
            size = 7 if len(text) * len(names) < 30 else 5.5
            axes.text(column, row, text, ha="center", va="center", color=ink, fontsize=size)
    ticks = range(0, len(names), 1 + len(names) // 26)
    labels = [label(names[tick], width) for tick in ticks]
    slanted: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
    axes.set_xticks(ticks, labels, **(slanted if max(map(len, labels)) > 3 else {}))
    axes.set_yticks(ticks, labels)
    axes.set(xlabel="Predicted class", ylabel="True class")


def interval_dots(
    axes: Axes,
    names: Sequence[str],
    values: Floats,
    low: Floats,
    high: Floats,
    offset: float = 0,
    **options: Any,
) -> None:
    """One named row for each estimate, top to bottom, with its interval as a bar."""
    rows = np.arange(len(names))
    reach = np.maximum([values - low, high - values], 0)
    axes.errorbar(values, rows + offset, xerr=reach, **{"fmt": "o", "capsize": 2, **options})
    axes.set_yticks(rows, [label(name, 32) for name in names])
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.grid(axis="x", color="#E5E5E5")
