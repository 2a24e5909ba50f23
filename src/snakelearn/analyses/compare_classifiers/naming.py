"""What the figures and the section agree on."""

from typing import Any

TITLES = {
    "glasso_lda": "graphical-lasso LDA",
    "glasso_qda": "graphical-lasso QDA",
    "svm": "RBF SVM",
    "kde_gaussian": "Gaussian density",
    "kde_biweight": "biweight density",
    "knn_density": "k-NN density",
    "knn_vote": "k-NN vote",
}
MOST_GRAPHS = 4
MOST_NODES = 16


def capitalised(text: str) -> str:
    return text if text.startswith("k-") else text[0].upper() + text[1:]


def graph_title(graph: dict[str, Any]) -> str:
    return "LDA, pooled" if graph["class"] is None else f"QDA, class {graph['class']}"
