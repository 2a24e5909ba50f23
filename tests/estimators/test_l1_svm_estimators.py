import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from snakelearn.estimators.l1_svm import L1SVC, L1SVCCV


@parametrize_with_checks([L1SVC(), L1SVCCV(cv=2), L1SVCCV([1.0], cv=2, smote=True)])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_the_tuned_svm_is_the_plain_one_on_standardised_features():
    x, y = load_wine(return_X_y=True)
    tuned = L1SVCCV(cv=3).fit(x, y)
    plain = make_pipeline(StandardScaler(), L1SVC(tuned.C_)).fit(x, y)
    np.testing.assert_allclose(tuned.decision_function(x), plain.decision_function(x), atol=1e-3)
    assert tuned.cv_results_.error.min() < 0.05 < tuned.cv_results_.error.max()


def test_groups_stay_in_one_fold():
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(40), 4)
    x, y = rng.normal(size=(40, 40))[groups] + 0.01 * rng.normal(size=(160, 40)), groups % 2
    search = L1SVCCV([10.0], cv=4)
    assert search.fit(x, y).cv_results_.error[0] < 0.1
    assert search.fit(x, y, groups).cv_results_.error[0] > 0.3


@pytest.mark.parametrize("estimator", [L1SVC(0), L1SVCCV([1, -1]), L1SVCCV(cv=1)])
def test_bad_parameters_are_refused(estimator):
    with pytest.raises(ValueError, match="must be >"):
        estimator.fit(*load_wine(return_X_y=True))
