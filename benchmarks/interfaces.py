"""What a user waits for: each analysis at its defaults, from Python, Snakemake and the command.

`python benchmarks/interfaces.py [ANALYSIS ...]`. The tables are simulated, with overlapping
classes and correlated columns. Snakemake and the command also draw figures and write the report.
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import yaml
from commands import WORKFLOW, timed
from threadpoolctl import threadpool_limits

import snakelearn

# Times the rows (or repetitions), and times the columns.
SIZES = {"small": (1, 1), "10× rows": (10, 1), "10× columns": (1, 10)}
ROWS, COLUMNS, REPS = 300, 12, 200  # ten times the rows is the limit of weighted_svm
# The options of each analysis's data set.
DATA: dict[str, dict[str, Any] | None] = {
    "svm_cv": {"target": "three"},
    "weighted_svm": {"target": "two"},
    "kernel_pca": {"target": "three"},
    "mmd": {"target": "two"},
    "image_smoothing": {"target": "two"},
    "mean_embedding": {"target": "two", "features": ["x0", "x1"]},
    "logistic_lasso": {"target": "two"},
    "sparse_regression": {"target": "amount"},
    "simulation": None,
    "compare_classifiers": {"target": "three"},
    "multilabel": {"target": ["two", "three"]},
    "theory": None,
}


def write_table(path: Path, rows: int, columns: int) -> None:
    rng = np.random.default_rng(2)
    x = rng.normal(size=(rows, columns)) + rng.normal(size=(rows, 1))
    amount = x[:, 0] - x[:, 1] + 0.5 * x[:, 2] ** 2 + rng.normal(size=rows)
    table = pd.DataFrame(x.round(5)).add_prefix("x").assign(amount=amount)
    table.assign(two=x[:, 3] > amount - 0.5, three=np.digitize(amount, [0, 2])).to_csv(
        path, index=False
    )


def config_for(analysis: str, folder: Path, longer: int, wider: int) -> dict[str, Any]:
    study: dict[str, Any] = {"analysis": analysis}
    if analysis == "simulation":
        study |= {
            "design": {"covariance": "ar1", "p": 50 * wider, "rho": 0.5},
            "reps": REPS * longer,
        }
    if (options := DATA[analysis]) is None:
        return {"studies": {"study": study}}
    write_table(folder / "table.csv", ROWS * longer, COLUMNS * wider)
    features = [f"x{column}" for column in range(COLUMNS * wider)]
    dataset = {"path": str(folder / "table.csv"), "features": features, **options}
    if analysis == "image_smoothing":
        dataset["image_shape"] = [len(features) // 4, 4]
    return {"datasets": {"table": dataset}, "studies": {"study": study | {"dataset": "table"}}}


def in_python(config: dict[str, Any]) -> float:
    options = {k: v for k, v in config["studies"]["study"].items() if k != "dataset"}
    start = time.perf_counter()
    table = snakelearn.read_table(**config["datasets"]["table"]) if "datasets" in config else None
    with threadpool_limits(1):
        snakelearn.run_study(options.pop("analysis"), table, **options)
    return time.perf_counter() - start


def through_each_interface(analysis: str, size: str, folder: Path) -> str:
    config = config_for(analysis, folder, *SIZES[size])
    if size == "small":
        in_python(config)  # pays for imports and compiling
    file = folder / "study.yaml"
    file.write_text(yaml.safe_dump(config))
    workflow = timed([*WORKFLOW, "--configfile", str(file), "--cores", "all"], folder / "workflow")
    command = timed([sys.executable, "-m", "snakelearn", "run", str(file)], folder / "command")
    return f"{in_python(config):.2f} / {workflow.wall:.1f} / {command.wall:.1f}"


if __name__ == "__main__":
    print(f"| Seconds: Python / Snakemake / command | {' | '.join(SIZES)} |\n|---|---|---|---|")
    for name in sys.argv[1:] or DATA:
        cells = []
        for each in SIZES:
            with TemporaryDirectory() as scratch:
                fixed = name == "theory" and each != "small"
                cells.append("" if fixed else through_each_interface(name, each, Path(scratch)))
        print(f"| `{name}` | {' | '.join(cells)} |", flush=True)
