"""Accuracy, confusion tables, precision graphs, and the rules on one feature."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from snakelearn.analyses.compare_classifiers.naming import (
    MOST_GRAPHS,
    MOST_NODES,
    TITLES,
    capitalised,
    graph_title,
)
from snakelearn.analyses.study import Results
from snakelearn.arrays import Floats, Ints
from snakelearn.plotting.charts import confusion_map, interval_dots
from snakelearn.plotting.style import COLOURS, GREY, colour, label, marker, panels

_MOST_TICKS_IN_RUG = 300


def draw(results: Results) -> Iterator[tuple[str, Figure]]:
    facts = results.facts
    titles = [capitalised(TITLES[method]) for method in results.tables["metrics"]["method"]]
    yield "accuracy", _accuracy(results, titles)
    yield "confusion", _confusion(facts["confusion"][0], titles, facts["names"])
    yield "resubstitution", _confusion(facts["confusion"][1], titles, facts["names"])
    if "graphs" in facts:
        yield "graphs", _graphs(facts["graphs"][:MOST_GRAPHS], facts["features"])
    if facts.get("densities"):
        yield "bandwidths", _criteria(results)
    if "regions" in results.tables:
        yield "regions", _regions(results)


def _accuracy(results: Results, titles: list[str]) -> Figure:
    metrics = results.tables["metrics"]
    figure, axes = panels(height=0.9 + 0.22 * len(titles))
    estimates = 100 * metrics[["accuracy", "accuracy_low", "accuracy_high"]].to_numpy().T
    interval_dots(axes, titles, *estimates, label="Cross-validated, 95% interval")
    refitted = 100 * metrics["resubstitution_accuracy"]
    axes.plot(refitted, range(len(titles)), "x", color=colour(1), label="Resubstitution", zorder=3)
    share = 100 * results.facts["commonest_share"]
    axes.axvline(share, color=GREY, linestyle=":", label="Always the commonest class")
    axes.set_xlabel("Accuracy (%)")
    figure.legend(loc="outside upper center", ncols=3)
    return figure


def _grid_of(count: int, most_columns: int, row_height: float) -> tuple[Figure, list[Axes]]:
    columns = min(count, most_columns)
    rows = math.ceil(count / columns)
    figure, grid = panels(rows, columns, rows * row_height, squeeze=False)
    for spare in grid.flat[count:]:
        spare.remove()
    return figure, list(grid.flat[:count])


def _confusion(counts: Ints, titles: list[str], names: list[str]) -> Figure:
    columns, height = (4, 1.5) if len(names) <= 4 else (3, 2.1)
    slanted = max(map(len, names)) > 3
    figure, grid = _grid_of(len(titles), columns, height + 0.3 * slanted)
    for position, (axes, table, title) in enumerate(zip(grid, counts, titles, strict=True)):
        confusion_map(axes, table, names, width=12)
        axes.set(title=title, xlabel="", ylabel="")
        axes.tick_params(labelleft=position % columns == 0)
    figure.supxlabel("Predicted class", fontsize="medium")
    figure.supylabel("True class", fontsize="medium")
    return figure


def _graphs(graphs: list[dict[str, Any]], features: list[str]) -> Figure:
    strongest = np.max([np.abs(g["partial"] - np.eye(len(features))).max(0) for g in graphs], 0)
    nodes = np.sort(np.argsort(-strongest, kind="stable")[:MOST_NODES])
    figure, grid = _grid_of(len(graphs), 2, 2.4)
    for axes, graph in zip(grid, graphs, strict=True):
        _graph(axes, graph["partial"][np.ix_(nodes, nodes)], [features[node] for node in nodes])
        axes.set_title(label(graph_title(graph), 40))
    keys = [
        Line2D([], [], color=colour(0), label="Positive partial correlation"),
        Line2D([], [], color=colour(1), linestyle="--", label="Negative"),
    ]
    figure.legend(handles=keys, loc="outside lower center", ncols=2)
    return figure


def _graph(axes: Axes, partial: Floats, names: list[str]) -> None:
    # Equal steps in height down the right side and up the left keep the names apart.
    right = (len(names) + 1) // 2
    heights = np.linspace(0.96, -0.96, right), np.linspace(-0.96, 0.96, len(names) - right)
    sides = np.where(np.arange(len(names)) < right, 1, -1)
    places = np.column_stack([sides * np.sqrt(1 - np.hstack(heights) ** 2), np.hstack(heights)])
    ends = np.argwhere(np.triu(partial, 1))
    strengths = partial[*ends.T]
    for edges, ink, style in ((strengths > 0, colour(0), "-"), (strengths < 0, colour(1), "--")):
        widths = 0.1 + 4 * np.abs(strengths[edges])
        lines = list(places[ends[edges]])
        axes.add_collection(LineCollection(lines, linewidths=widths, colors=ink, linestyles=style))
    axes.plot(*places.T, "o", color="black", markersize=3)
    for (x, y), side, name in zip(places, sides, names, strict=True):
        align = "left" if side > 0 else "right"
        axes.text(x + 0.09 * side, y * 1.06, label(name, 15), ha=align, va="center", fontsize=6.5)
    axes.set(xlim=(-2, 2), ylim=(-1.15, 1.15), aspect="equal")
    axes.set_axis_off()


def _class_legend(figure: Figure, names: list[str], target: str) -> None:
    if len(names) <= len(COLOURS):  # beyond that the colours repeat
        keys = [Patch(color=colour(at), label=label(name)) for at, name in enumerate(names)]
        columns = 3 if max(map(len, names)) > 8 else len(names)
        figure.legend(handles=keys, loc="outside upper center", ncols=columns, title=label(target))


def _criteria(results: Results) -> Figure:
    facts, curves = results.facts, results.tables["bandwidths"]
    figure, grid = _grid_of(len(facts["bandwidths"]), 2, 2.7)
    for axes, (method, chosen) in zip(grid, facts["bandwidths"].items(), strict=True):
        for name, curve in curves[curves["method"] == method].groupby("class", sort=False):
            position, line = facts["names"].index(name), (curve["bandwidth"], curve["criterion"])
            axes.plot(*line, color=colour(position))
            lowest = np.interp(chosen[name], *line)
            axes.plot(chosen[name], lowest, marker(position), color=colour(position), markersize=6)
        axes.set(title=capitalised(TITLES[method]), xscale="log", xlabel="Bandwidth")
    grid[0].set_ylabel("Least-squares criterion")
    _class_legend(figure, facts["names"], facts["target"])
    return figure


def _regions(results: Results) -> Figure:
    facts, regions = results.facts, results.tables["regions"]
    names, methods = facts["names"], facts["one_feature"]
    heights = [1.3] * len(facts["densities"]) + [0.25 * len(methods) + 0.5]
    figure, grid = panels(
        len(heights), 1, sum(heights) + 1, sharex=True, squeeze=False, height_ratios=heights
    )
    *above, bands = grid.flat
    for axes, (method, joint) in zip(above, facts["densities"].items(), strict=True):
        axes.plot(facts["grid"], joint)
        axes.set(title=capitalised(TITLES[method]), ylabel="Prior × density", ylim=(0, None))
    for row, method in enumerate(methods):
        own = regions[regions["method"] == method]
        inks = [colour(names.index(name)) for name in own["class"]]
        spans = list(zip(own["from"], own["to"] - own["from"], strict=True))
        bands.broken_barh(spans, (row - 0.4, 0.8), facecolors=inks)
    lane = 1.8 / len(names)
    for position in range(len(names)):
        values = np.sort(facts["values"][facts["value_classes"] == position])
        shown, top = (
            values[:: 1 + len(values) // _MOST_TICKS_IN_RUG],
            len(methods) + lane * position,
        )
        bands.vlines(shown, top - 0.4, top - 0.4 + lane, color=colour(position), linewidth=0.6)
    rows = [*(capitalised(TITLES[method]) for method in methods), "Observed"]
    bands.set_yticks([*range(len(methods)), len(methods) + 0.5], rows)
    bands.set(title="Decision regions", xlabel=label(facts["feature"], 60))
    bands.set(xlim=facts["grid"][[0, -1]], ylim=(len(methods) + 1.5, -0.5))
    _class_legend(figure, names, facts["target"])
    return figure
