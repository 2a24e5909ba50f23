import numpy as np
import pytest
from sklearn import covariance
from sklearn.datasets import load_wine
from sklearn.model_selection import cross_val_score
from sklearn.preprocessing import scale
from sklearn.utils.estimator_checks import parametrize_with_checks

from snakelearn.estimators.densities import (
    KernelDensityClassifier,
    NeighborDensityClassifier,
    NeighborVoteClassifier,
)
from snakelearn.estimators.discriminant import GraphicalLasso, GraphicalLassoLDA, GraphicalLassoQDA

WINE, CULTIVAR = load_wine(return_X_y=True)


@parametrize_with_checks(
    [
        GraphicalLasso(),
        GraphicalLassoLDA(),
        GraphicalLassoQDA(),
        KernelDensityClassifier(),
        NeighborDensityClassifier(),
        NeighborVoteClassifier(),
    ]
)
def test_scikit_learn_s_checks(estimator, check):
    check(estimator)


def test_a_free_diagonal_is_scikit_learn_s_graphical_lasso():
    x = scale(WINE)
    ours = GraphicalLasso(0.2, penalize_diagonal=False).fit(x[::2])
    theirs = covariance.GraphicalLasso(0.2, tol=1e-9, enet_tol=1e-12).fit(x[::2])
    np.testing.assert_allclose(ours.precision_, theirs.precision_, atol=1e-6)
    assert ours.score(x[1::2]) == pytest.approx(theirs.score(x[1::2]))


@pytest.mark.parametrize(
    ("estimator", "accuracy"),
    [
        (GraphicalLassoLDA(), 0.95),
        (GraphicalLassoQDA(), 0.95),
        (KernelDensityClassifier("biweight"), 0.75),
    ],
)
def test_unscaled_wine(estimator, accuracy):
    assert cross_val_score(estimator, WINE, CULTIVAR, cv=3).mean() > accuracy


def test_groups_keep_tuning_from_trusting_near_copies():
    rng = np.random.default_rng(0)
    groups = np.arange(600) // 3
    x = rng.normal(size=(200, 2))
    y = (x[:, 0] + rng.normal(size=200) > 0)[groups]
    x = x[groups] + 1e-3 * rng.normal(size=(600, 2))
    assert NeighborVoteClassifier().fit(x, y).n_neighbors_ <= 3
    assert NeighborVoteClassifier().fit(x, y, groups.astype(str)).n_neighbors_ > 10


@pytest.mark.parametrize(
    ("estimator", "word"),
    [
        (GraphicalLasso(alpha=0), "alpha"),
        (GraphicalLassoQDA(alpha=-1), "alpha"),
        (GraphicalLassoLDA(cv=1), "cv"),
        (KernelDensityClassifier(kernel="box"), "kernel"),
        (KernelDensityClassifier(feature=13), "feature"),
        (NeighborDensityClassifier(n_neighbors=0), "n_neighbors"),
    ],
)
def test_bad_parameters_are_named(estimator, word):
    with pytest.raises(ValueError, match=word):
        estimator.fit(WINE, CULTIVAR)
