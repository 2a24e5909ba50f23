"""The worked SVMs: points, support vectors, boundaries and margins."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from snakelearn.analyses.study import Results
from snakelearn.plotting.charts import scatter_classes
from snakelearn.plotting.style import GREY, colour, panels

# Rows, columns and height. The last panel of each figure holds the legend.
_LAYOUTS = {"feature_space": (1, 3, 2.3), "quadratic_dual": (1, 2, 3.0), "gallery": (2, 3, 4.4)}


def draw(results: Results) -> Iterator[tuple[str, Figure]]:
    for name, scenes in results.facts["scenes"].items():
        figure, grid = panels(*_LAYOUTS[name])
        *plots, key = grid.flat
        for axes, scene in zip(plots, scenes, strict=True):
            _draw_scene(axes, scene)
        lines = [
            Line2D([], [], color="black", label="Boundary, g = 0"),
            Line2D([], [], color=GREY, linestyle="--", linewidth=0.8, label="Margins, g = ±1"),
        ]
        key.legend(handles=plots[0].get_legend_handles_labels()[0] + lines, loc="center left")
        key.set_axis_off()
        yield name, figure


def _draw_scene(axes: Axes, scene: dict[str, Any]) -> None:
    x, grid, letter = scene["x"], scene["grid"], scene["letter"]
    reach = np.abs(grid[2]).max()
    axes.contourf(*grid, [-reach, 0, reach], colors=[colour(0), colour(1)], alpha=0.1)
    styles: dict[str, Any] = {"colors": [GREY, "black", GREY], "linestyles": ["--", "-", "--"]}
    axes.contour(*grid, [-1, 0, 1], linewidths=[0.8, 1.3, 0.8], **styles)
    scatter_classes(axes, x, (scene["signs"] > 0).astype(int), ["Negative", "Positive"], size=16)
    rings: dict[str, Any] = {"s": 60, "facecolors": "none", "edgecolors": "black"}
    axes.scatter(*x[scene["support"]].T, linewidths=0.7, label="Support vector", **rings)
    axes.set(title=scene["title"], xlabel=f"{letter}₁", ylabel=f"{letter}₂")
