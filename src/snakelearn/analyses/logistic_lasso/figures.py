"""Our coefficients against the reference, and the path where λ was tuned."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from snakelearn.analyses.study import Results
from snakelearn.plotting.charts import show_image
from snakelearn.plotting.paths import coefficient_paths, error_curve, leading_terms
from snakelearn.plotting.style import DIVERGING, colour, label, panels

MOST_BARS = 15


def draw(results: Results) -> Iterator[tuple[str, Figure]]:
    if "cv" in results.tables:
        yield "path", _path(results)
    figure, (left, right) = panels(1, 2, height=2.9, gridspec_kw={"wspace": 0.08})
    (_pixel_map if results.facts["image_shape"] else _largest)(left, results)
    _agreement(right, results)
    yield "coefficients", figure


def _path(results: Results) -> Figure:
    tables = results.tables
    chosen, estimates = tables["solvers"]["lambda"][0], tables["coefficients"][1:]
    figure, (left, right) = panels(1, 2, height=3.2)
    named = leading_terms(estimates["term"], estimates["per_sd"])
    coefficient_paths(left, tables["path"], tables["cv"], named, chosen)
    left.set(ylabel="Log odds per standard deviation")
    error_curve(right, tables["cv"], chosen)
    right.set(ylabel="Cross-validated deviance")
    figure.legend(loc="outside lower center", ncols=4)
    return figure


def _pixel_map(axes: Axes, results: Results) -> None:
    pixels = results.tables["coefficients"]["per_sd"].to_numpy()[1:]
    reach = np.abs(pixels).max() or 1
    image = show_image(
        axes, pixels.reshape(results.facts["image_shape"]), cmap=DIVERGING, vmin=-reach, vmax=reach
    )
    first, second = (label(name, 10) for name in results.facts["classes"])
    axes.set_title(f"Ink favours {first} (blue) or {second} (red)")
    axes.figure.colorbar(image, ax=axes, shrink=0.8, label="Log odds per standard deviation")


def _largest(axes: Axes, results: Results) -> None:
    features = results.tables["coefficients"][1:]
    largest = features.loc[features["per_sd"].abs().nlargest(MOST_BARS).index]
    axes.barh(range(len(largest)), largest["per_sd"], color=colour(0))
    axes.set_yticks(range(len(largest)), [label(term) for term in largest["term"]])
    axes.axvline(0, color="black", linewidth=0.6)
    axes.invert_yaxis()
    axes.set(xlabel="Log odds per standard deviation", title="Largest coefficients")


def _agreement(axes: Axes, results: Results) -> None:
    coefficients = results.tables["coefficients"]
    ours, theirs = coefficients["per_sd"][1:], results.facts["reference_per_sd"][1:]
    axes.axline((0, 0), slope=1, color="#BBBBBB", linewidth=0.8)
    axes.plot(theirs, ours, "o", color=colour(0), alpha=0.7, rasterized=len(ours) > 1000)
    axes.set(
        xlabel=coefficients["reference_from"][0],
        ylabel="snakelearn",
        title="Per standard deviation",
    )
