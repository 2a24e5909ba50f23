"""Held-out errors, coefficients, and the paths of the methods that were cross-validated."""

from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure

from snakelearn.analyses.sparse_regression.names import NAMES
from snakelearn.analyses.study import Results
from snakelearn.plotting.charts import interval_dots
from snakelearn.plotting.paths import coefficient_paths, error_curve, leading_terms
from snakelearn.plotting.style import label, panels


def draw(results: Results) -> Iterator[tuple[str, Figure]]:
    yield "errors", _errors(results)
    if "cv" in results.tables:
        yield "paths", _paths(results)


def _errors(results: Results) -> Figure:
    test = results.tables["test"]
    figure, both = panels(1, 2, height=0.9 + 0.22 * len(test), sharey=True)
    # The baseline's excess would dwarf the differences between methods, so that panel omits it.
    for axes, column, rows in ((both[1], "excess", test[:-1]), (both[0], "mse", test)):
        value, reach = rows[column].to_numpy(), 2 * rows[f"{column}_se"].fillna(0).to_numpy()
        low = np.maximum(value - reach, 0) if column == "mse" else value - reach
        interval_dots(axes, [NAMES[method] for method in rows["method"]], value, low, value + reach)
    both[0].set(xlabel="Held-out mean squared error")
    both[1].set(xlabel="Excess over the best method")
    both[1].axvline(0, color="black", linewidth=0.6)
    return figure


def _paths(results: Results) -> Figure:
    tables = results.tables
    chosen = tables["models"].dropna().set_index("method")["lambda"]
    named = leading_terms(tables["coefficients"]["term"], tables["coefficients"]["per_sd"])
    figure, axes = panels(2, len(chosen), height=4.8, sharex="col", sharey="row", squeeze=False)
    for (upper, lower), (method, penalty) in zip(axes.T, chosen.items(), strict=True):
        path, curve = (tables[name][tables[name]["method"] == method] for name in ("path", "cv"))
        coefficient_paths(upper, path, curve, named, penalty)
        upper.set(title=NAMES[method], xlabel="")
        error_curve(lower, curve, penalty)
    axes[0, 0].set(ylabel=f"Change in {label(results.facts['target'], 12)} per SD")
    axes[1, 0].set(ylabel="Cross-validated squared error")
    handles = [handle for each in axes[:, 0] for handle in each.get_legend_handles_labels()[0]]
    figure.legend(handles=handles, loc="outside lower center", ncols=4)
    return figure
