"""The spread of the measures, how often variables are selected, and trends across scenarios."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from snakelearn.analyses.simulation import names
from snakelearn.analyses.study import Results
from snakelearn.plotting.style import colour, marker, panels

MOST_TRUE_VARIABLES = 20
MOST_NULL_VARIABLES = 4
AXIS_LABELS = {
    "l1": "Error ‖Δβ‖₁",
    "l2": "Error ‖Δβ‖₂",
    "selected": "Selected, #S",
    "false_negatives": "Missed, #FN",
    "exact_recovery": "Exact recovery",
}


def draw(results: Results) -> Iterator[tuple[str, Figure]]:
    facts = results.facts
    if facts["varied"]:
        yield "scenarios", _scenarios(results.tables["summary"], facts)
    yield "distributions", _distributions(facts)
    variables = names.of_scenario(results.tables["variables"], facts["scenarios"][0])
    yield "selection", _selection(variables, facts["methods"])


def _look(method: str) -> dict[str, Any]:
    """A method keeps its colour and marker in every study."""
    position = list(names.METHODS).index(method)
    return {"color": colour(position), "marker": marker(position), "label": names.METHODS[method]}


def _distributions(facts: dict[str, Any]) -> Figure:
    methods = facts["methods"]
    figure, axes = panels(1, 4, height=0.8 + 0.3 * len(methods), sharey=True)
    for measure, (panel, label) in enumerate(zip(axes, AXIS_LABELS.values(), strict=False)):
        for row, method in enumerate(methods):
            if method in facts["quantiles"]:
                low, lower, median, upper, high = facts["quantiles"][method][:, measure]
                ink = _look(method)["color"]
                panel.hlines([row, row], [low, lower], [high, upper], ink, linewidths=[1, 6])
                panel.plot(median, row, "o", color="white", markeredgecolor=ink, markersize=4.5)
        high = max(panel.get_xlim()[1], 1.05 if measure >= 2 else 0)
        panel.set(xlabel=label, xlim=(-0.04 * high, high))
        panel.xaxis.set_major_locator(MaxNLocator(4, integer=measure >= 2, steps=[1, 2, 5, 10]))
        panel.grid(axis="x", color="#E5E5E5")
        panel.set_axisbelow(True)
    axes[0].set_yticks(range(len(methods)), [names.METHODS[method] for method in methods])
    axes[0].set_ylim(len(methods) - 0.5, -0.5)
    return figure


def _selection(variables: pd.DataFrame, methods: list[str]) -> Figure:
    shares = variables.pivot(index="variable", columns="method", values="selected")
    is_true = variables.groupby("variable")["coefficient"].first() != 0
    true, nulls = shares[is_true].head(MOST_TRUE_VARIABLES), shares[~is_true]
    nulls = nulls.loc[nulls.sum(axis=1).nlargest(MOST_NULL_VARIABLES).index]
    groups = {"In the model": true, "Others, most selected": nulls}
    groups = {title: group for title, group in groups.items() if len(group)}
    widths = [max(len(group), len(true) / 2) for group in groups.values()]
    figure, (axes,) = panels(
        1, len(groups), height=2.6, sharey=True, squeeze=False, width_ratios=widths
    )
    width = 0.8 / len(methods)
    for panel, (title, group) in zip(axes, groups.items(), strict=True):
        for k, method in enumerate(methods):
            look = _look(method)
            x = np.arange(len(group)) - 0.4 + (k + 0.5) * width
            panel.vlines(x, 0, group[method], look["color"])
            panel.plot(x, group[method], linestyle="", clip_on=False, **look)
        panel.set_xticks(range(len(group)), [names.variable(j) for j in group.index])
        panel.tick_params(axis="x", rotation=90 if len(true) > 10 else 0)
        panel.set(title=title, xlabel="Variable", xlim=(-0.6, len(group) - 0.4), ylim=(0, 1.04))
    axes[0].set_ylabel("Repetitions that select it")
    axes[0].yaxis.set_major_formatter(PercentFormatter(1))
    _legend(figure, axes[0])
    return figure


def _scenarios(summary: pd.DataFrame, facts: dict[str, Any]) -> Figure:
    """Lines run along the numeric setting with the most levels, broken where another changes."""
    varied, scenarios = facts["varied"], pd.DataFrame(facts["scenarios"])
    inner = max(varied, key=lambda key: (key != "covariance", scenarios[key].nunique()))
    outer = [key for key in varied if key != inner]
    scenarios["group"] = scenarios.groupby(outer, sort=False).ngroup() if outer else 0
    scenarios = scenarios.sort_values(["group", inner], ignore_index=True)
    scenarios["x"] = scenarios.index + 0.5 * scenarios["group"]
    placed = scenarios[[*varied, "group", "x"]].merge(summary, on=varied)

    figure, axes = panels(len(AXIS_LABELS), 1, height=7.2, sharex=True)
    for k, method in enumerate(facts["methods"]):
        rows = placed[placed["method"] == method].reset_index()
        # A row of NaN between groups lifts the pen.
        rows = rows.set_index(rows.index + rows["group"])
        rows = rows.reindex(range(rows.index[-1] + 1))
        x = rows["x"] + 0.03 * (k - (len(facts["methods"]) - 1) / 2)
        line = "" if inner == "covariance" else "-"
        for panel, measure in zip(axes, AXIS_LABELS, strict=True):
            reach = 2 * rows[f"{measure}_se"]
            panel.errorbar(x, rows[measure], reach, linestyle=line, linewidth=1, **_look(method))
    for panel, label in zip(axes, AXIS_LABELS.values(), strict=True):
        panel.set_ylabel(label)
        panel.grid(axis="y", color="#E5E5E5")
    axes[-1].yaxis.set_major_formatter(PercentFormatter(1))
    ticks = scenarios.iloc[:: 1 + len(scenarios) // 40]
    axes[-1].set_xticks(ticks["x"], [names.level(value) for value in ticks[inner]])
    axes[-1].tick_params(axis="x", rotation=90 if len(ticks) > 15 else 0)
    axes[-1].set_xlabel(names.SETTINGS[inner])
    if outer:
        _title_groups(axes[0], scenarios, outer)
    _legend(figure, axes[0])
    return figure


def _title_groups(panel: Axes, scenarios: pd.DataFrame, keys: list[str]) -> None:
    groups = [rows for _, rows in scenarios.groupby("group")]
    titles = [names.scenario_name(rows.iloc[0].to_dict(), keys) for rows in groups]
    crowded = len(groups) > 6
    top = panel.secondary_xaxis("top")
    top.set_xticks(
        [rows["x"].mean() for rows in groups],
        titles if crowded else [title.replace(", ", "\n") for title in titles],
        rotation=90 if crowded else 0,
    )
    top.tick_params(length=0, labelsize=6 if len(groups) > 25 else 8)
    top.spines["top"].set_visible(False)


def _legend(figure: Figure, panel: Axes) -> None:
    figure.legend(*panel.get_legend_handles_labels(), loc="outside lower center", ncols=4)
