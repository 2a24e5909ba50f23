"""One folder for each analysis; docs/architecture.md says what it holds."""

from importlib import import_module
from types import ModuleType
from typing import Literal

# In the order of the report.
ANALYSES = (
    "svm_cv",
    "weighted_svm",
    "kernel_pca",
    "mmd",
    "image_smoothing",
    "mean_embedding",
    "logistic_lasso",
    "sparse_regression",
    "simulation",
    "compare_classifiers",
    "multilabel",
    "theory",
)

Stage = Literal["options", "compute", "figures", "section"]


def load(analysis: str, stage: Stage) -> ModuleType:
    """Each stage is imported alone, so that a job pays only for the libraries that it uses."""
    return import_module(f"{__name__}.{analysis}.{stage}")
