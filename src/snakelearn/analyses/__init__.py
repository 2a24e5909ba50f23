"""One folder for each analysis; docs/architecture.md says what it holds."""

from importlib import import_module
from types import ModuleType
from typing import Literal

ANALYSES = (
    "compare_classifiers",
    "image_smoothing",
    "kernel_pca",
    "logistic_lasso",
    "mean_embedding",
    "mmd",
    "multilabel",
    "simulation",
    "sparse_regression",
    "svm_cv",
    "theory",
    "weighted_svm",
)

Stage = Literal["options", "compute", "figures", "section"]


def load(analysis: str, stage: Stage) -> ModuleType:
    """Each stage is imported alone, so that a job pays only for the libraries that it uses."""
    return import_module(f"{__name__}.{analysis}.{stage}")
