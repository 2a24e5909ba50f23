from collections.abc import Iterator

from matplotlib.figure import Figure

from snakelearn.analyses.study import Results
from snakelearn.plotting.charts import scatter_classes
from snakelearn.plotting.style import label, panels
from snakelearn.report.kernels import kernel_title

_MOST_IN_LEGEND = 30


def draw(results: Results) -> Iterator[tuple[str, Figure]]:
    names, y = results.facts["names"], results.facts["y"]
    planes = results.tables["scores"].groupby("kernel", sort=False)
    columns = len(planes) if len(planes) <= 3 else -(-len(planes) // 2)
    rows = -(-len(planes) // columns)
    figure, grid = panels(rows, columns, height=2.3 * rows + 0.8, squeeze=False)
    for axes in grid.flat[len(planes) :]:
        axes.remove()
    for axes, (kernel, scores) in zip(grid.flat, planes, strict=False):
        scatter_classes(axes, scores[["pc1", "pc2"]].to_numpy(), y, names, size=24 / columns)
        axes.set(title=f"{kernel_title(kernel)} kernel", xlabel="Component 1")
    for axes in grid[:, 0]:
        axes.set_ylabel("Component 2")
    if len(names) <= _MOST_IN_LEGEND:
        widest = max(len(label(name)) for name in names)
        figure.legend(
            *grid[0, 0].get_legend_handles_labels(),
            loc="outside lower center",
            ncols=90 // (widest + 7),
            markerscale=1.8,
            handletextpad=0.1,
            columnspacing=1.2,
        )
    yield "components", figure
