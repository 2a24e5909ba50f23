import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import GroupKFold, KFold, RepeatedKFold, ShuffleSplit, TimeSeriesSplit

import snakelearn

ROWS = 120
# Each estimator, and the attribute that shows what its folds told it.
TUNED = [
    (snakelearn.LassoCV(cv=4), "cv_error_"),
    (snakelearn.LogisticLassoCV(cv=4), "cv_error_"),
    (snakelearn.SVMCV(Cs=[10], gammas=[0.1, 1], cv=4), "cv_results_"),
    (snakelearn.L1SVCCV(Cs=[1, 10], cv=4), "cv_results_"),
    (snakelearn.GraphicalLassoQDA(cv=4), "alpha_"),
    (snakelearn.NeighborVoteClassifier(cv=4), "n_neighbors_"),
]


def copied_noise(blur=0.0):
    rng = np.random.default_rng(1)
    x = rng.normal(size=(ROWS // 4, 20)).repeat(4, axis=0)
    return x + blur * rng.normal(size=x.shape), rng.integers(2, size=ROWS // 4).repeat(4)


def learnt(model, attribute, *data, groups=None, **parameters):
    return np.asarray(getattr(clone(model).set_params(**parameters).fit(*data, groups), attribute))


@pytest.mark.parametrize(("model", "attribute"), TUNED)
def test_copies_stay_in_one_fold_without_being_named(model, attribute):
    x, y = copied_noise()
    default = learnt(model, attribute, x, y)
    assert np.array_equal(default, learnt(model, attribute, x, y, groups=np.arange(ROWS) // 4))
    assert not np.array_equal(default, learnt(model, attribute, x, y, cv=np.arange(ROWS) % 4))


@pytest.mark.parametrize(("model", "attribute"), TUNED)
def test_a_splitter_its_splits_and_fold_numbers_agree(model, attribute):
    x, y = copied_noise(blur=0.5)
    numbered = learnt(model, attribute, x, y, cv=np.arange(ROWS) // 40)
    for cv in (KFold(3), list(KFold(3).split(x))):
        assert np.array_equal(learnt(model, attribute, x, y, cv=cv), numbered)


def test_a_splitter_is_given_the_groups():
    x, y = copied_noise(blur=1e-3)
    model = snakelearn.SVMCV(Cs=[10], gammas=[0.1], cv=GroupKFold(5))
    assert model.fit(x, y, groups=np.arange(ROWS) // 4).cv_results_["error"].min() > 0.25


@pytest.mark.parametrize("cv", [ShuffleSplit(3), TimeSeriesSplit(3), RepeatedKFold(n_repeats=2)])
def test_splits_that_are_not_folds_are_refused(cv):
    with pytest.raises(ValueError, match="hold out each row once"):
        snakelearn.LassoCV(cv=cv).fit(*copied_noise(blur=1))
