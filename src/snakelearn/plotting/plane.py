"""Boundaries over two features. `plane` is what `analyses.plane.plane_facts` gives."""

from typing import Any

from matplotlib.axes import Axes

from snakelearn.arrays import Floats
from snakelearn.plotting.style import label


def frame(axes: Axes, plane: dict[str, Any]) -> None:
    (across, up), names = plane["axes"], plane["features"]
    axes.set(xlim=across[[0, -1]], ylim=up[[0, -1]], xlabel=label(names[0]), ylabel=label(names[1]))


def boundary(axes: Axes, plane: dict[str, Any], values: Floats, name: str, **line: Any) -> None:
    """The curve on which `values` is zero, with an entry for the legend."""
    (key,) = axes.plot([], [], label=name, **line)
    if values.min() < 0 < values.max():
        axes.contour(
            *plane["axes"],
            values,
            levels=[0],
            colors=[key.get_color()],
            linewidths=key.get_linewidth(),
            linestyles=[key.get_linestyle()],
        )


def bayes_boundary(axes: Axes, plane: dict[str, Any]) -> None:
    if plane["bayes"] is not None:
        line = {"color": "#009E73", "linestyle": "--", "linewidth": 1.2}
        boundary(axes, plane, plane["bayes"] - 0.5, "Bayes boundary", **line)
