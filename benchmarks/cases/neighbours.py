"""The k-nearest-neighbour vote against scikit-learn's."""

import numpy as np
from harness import Case

from snakelearn.estimators.densities import NeighborVoteClassifier

K = 5  # odd, for two classes, since the two break tied votes differently


def two_classes(features):
    def make(tiny):
        rng = np.random.default_rng(0)
        rows, points = (70, 20) if tiny else (7000, 2000)
        x = rng.normal(size=(rows + points, features))
        return x[:rows], x[:rows, 0] + rng.normal(size=rows) > 0, x[rows:]

    return make


def ours(data):
    return NeighborVoteClassifier(K).fit(*data[:2]).predict(data[2])


def scikit_learn(data):
    from sklearn.neighbors import KNeighborsClassifier

    return KNeighborsClassifier(K).fit(*data[:2]).predict(data[2])


CASES = [
    Case(
        f"{K}-nearest-neighbour vote, 2,000 points among 7,000 × {features}",
        two_classes(features),
        ours,
        {"scikit-learn": scikit_learn},
        target=2,
        gap=lambda ours, theirs: float(np.mean(ours != theirs)),
        gap_name="share of predictions",
        tolerance=1e-3,
    )
    for features in (30, 256)
]
