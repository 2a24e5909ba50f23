"""Run every item's checks."""

import pandas as pd

from snakelearn.analyses.study import Results, Study
from snakelearn.analyses.theory.check import Check
from snakelearn.analyses.theory.kernel_checks import (
    feature_maps,
    neighbour_rules,
    positive_definite,
    reproducing_kernels,
)
from snakelearn.analyses.theory.margin_checks import (
    feature_space,
    gallery,
    quadratic_dual,
    weighted_dual,
)
from snakelearn.analyses.theory.options import Options
from snakelearn.analyses.theory.sparsity_checks import (
    block_equation,
    hidden_variable,
    soft_thresholding,
)


def run(study: Study[Options]) -> Results:
    illustrated = {
        "feature_space": feature_space(),
        "quadratic_dual": quadratic_dual(study.stream(10)),
        "gallery": gallery(study.stream(11)),
    }
    items = [
        feature_maps(study.stream(1)),
        positive_definite(study.stream(2)),
        reproducing_kernels(study.stream(3)),
        weighted_dual(study.stream(4)),
        soft_thresholding(study.stream(5)),
        hidden_variable(study.stream(6)),
        block_equation(study.stream(7)),
        neighbour_rules(study.stream(8)),
        *(item.checks for item in illustrated.values()),
    ]
    checks = pd.DataFrame(
        [(number, *check) for number, item in enumerate(items, 1) for check in item],
        columns=["item", *Check._fields],
    )
    checks["passed"] = (checks["computed"] - checks["expected"]).abs() <= checks["tolerance"]
    scenes = {name: item.scenes for name, item in illustrated.items()}
    return Results({"checks": checks}, {"scenes": scenes})
