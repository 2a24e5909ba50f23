from collections.abc import Iterator

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from snakelearn.analyses.study import Results
from snakelearn.analyses.svm_cv.options import KERNEL_NAMES
from snakelearn.plotting.charts import confusion_map, error_map, interval_dots, show_image
from snakelearn.plotting.style import GREY, colour, label, marker, panels
from snakelearn.report.wording import number


def draw(results: Results) -> Iterator[tuple[str, Figure]]:
    if results.facts["images"]:
        yield "images", _images(results)
    yield "tuning", _tuning(results.tables["cv"])
    yield "test", _test(results)


def _images(results: Results) -> Figure:
    images, names = results.facts["images"], results.facts["names"]
    figure, row = panels(1, len(images), height=0.9, squeeze=False)
    for axes, (position, pixels) in zip(row[0], images, strict=True):
        show_image(axes, pixels)
        axes.set_title(label(names[position], 8))
    return figure


def _tuning(cv: pd.DataFrame) -> Figure:
    rbf = cv[cv["kernel"] == "rbf"]
    figure, row = panels(1, 1 + (len(rbf) > 0), height=2.8, squeeze=False)
    for kernel, grid in cv.groupby("kernel"):
        _curve(row[0, 0], str(kernel), grid)
    row[0, 0].set(xscale="log", xlabel="Cost C", ylabel="Cross-validated error (%)")
    row[0, 0].set_ylim(bottom=max(row[0, 0].get_ylim()[0], 0))
    row[0, 0].legend()
    if len(rbf):
        best = rbf[rbf["chosen"]].iloc[0]
        # A few hopeless corners would otherwise take the whole colour scale.
        top = max(rbf["error"].median(), best["error"] + 4 * best.fillna(0)["error_se"])
        clipped = best["error"] < top < rbf["error"].max()
        limits = {"vmax": 100 * top} if clipped else {}
        image = error_map(row[0, 1], rbf, best["C"], best["gamma"], **limits)
        row[0, 1].tick_params(axis="x", labelrotation=90)
        figure.colorbar(image, label="RBF error (%)", extend="max" if clipped else "neither")
    return figure


def _curve(axes: Axes, kernel: str, grid: pd.DataFrame) -> None:
    best, position = grid[grid["chosen"]].iloc[0], list(KERNEL_NAMES).index(kernel)
    name = "Linear" if kernel == "linear" else f"RBF, γ = {number(best['gamma'], 2)}"
    curve = grid if kernel == "linear" else grid[grid["gamma"] == best["gamma"]]
    error, se, ink = 100 * curve["error"], 100 * curve["error_se"], colour(position)
    axes.fill_between(curve["C"], error - se, error + se, color=ink, alpha=0.2, linewidth=0)
    axes.plot(curve["C"], error, marker=marker(position), color=ink, label=name)
    axes.plot(best["C"], 100 * best["error"], "*", markersize=12, color="white", mec="black")


def _test(results: Results) -> Figure:
    test, names = results.tables["test"], results.facts["names"]
    kernels = list(test["kernel"])
    height = 3.0 + min(0.15 * len(names), 1.6)
    figure, _ = panels(height=height)
    figure.clear()
    axes = figure.subplot_mosaic(
        [["errors"] * len(kernels), kernels], height_ratios=[1, 2 * height - 4]
    )
    titles = [f"{KERNEL_NAMES[kernel]} SVM" for kernel in kernels]
    titles = [title[0].upper() + title[1:] for title in titles]
    error, low, high = 100 * test[["error", "error_low", "error_high"]].to_numpy().T
    interval_dots(axes["errors"], titles, error, low, high, color=GREY, clip_on=False)
    axes["errors"].set(xlabel="Test error (%), with its 95% interval", xlim=0)
    for kernel, title in zip(kernels, titles, strict=True):
        confusion_map(axes[kernel], results.facts["counts"][kernel], names)
        axes[kernel].set_title(title)
    return figure
