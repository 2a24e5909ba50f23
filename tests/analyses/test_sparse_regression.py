import numpy as np
import pytest
from helpers import AWKWARD_TEXT, make_table, present
from numpy.testing import assert_allclose

from snakelearn.analyses.direct import run_study
from snakelearn.errors import InputError


def run(table, **options):
    return run_study("sparse_regression", table, **options)


def estimates(results, method):
    table = results.tables["coefficients"]
    return table["estimate"][table["method"] == method].to_numpy()


def test_a_fixed_penalty_gives_glmnets_fit_to_all_rows(toy, reference):
    results = run(make_table(toy.iloc[:, :10], toy["response"]), **{"lambda": 0.3})
    assert_allclose(estimates(results, "lasso"), reference["toy_lasso_lambda_0.3"], atol=1e-7)
    expected = reference["toy_elastic_net_alpha_0.5_lambda_0.3"]
    assert_allclose(estimates(results, "elastic_net"), expected, atol=1e-7)
    assert "R²" in present("sparse_regression", results).finding


def test_every_method_finds_the_signal_in_an_awkward_table():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(90, 5))
    y = 3 * x[:, 0] + 0.3 * rng.normal(size=90)
    x[::7, 1], x[:, 2], x[:, 3] = np.nan, 4.2, np.nan
    results = run(make_table(x, {"$y_{": y}, features=AWKWARD_TEXT, groups=np.arange(90) // 3))
    test = results.tables["test"].set_index("method")
    for method in test.index.drop("mean_only"):
        assert estimates(results, method)[1] == pytest.approx(3, abs=0.15)
        assert not estimates(results, method)[3:5].any()
        assert test["r2"][method] > 0.95
    assert len(test) == 7
    present("sparse_regression", results)


def test_rescaling_y_or_adding_methods_changes_no_selection(toy):
    x, y = toy.iloc[:, :10], toy["response"]
    together = run(make_table(x, y))
    for method in together.tables["models"]["method"]:
        alone = run(make_table(x, 1e-6 * y), methods=method)
        assert_allclose(1e6 * estimates(alone, method), estimates(together, method), rtol=1e-5)


def test_wide_noise_with_copies_in_groups_is_no_better_than_the_mean():
    rng = np.random.default_rng(1)
    x, y = rng.normal(size=(50, 320)).repeat(2, axis=0), rng.normal(size=50).repeat(2)
    results = run(make_table(x, y, groups=np.arange(100) // 2), folds=3, test_size=0.4)
    assert results.tables["test"]["r2"].max() < 0.15
    assert present("sparse_regression", results).finding.startswith("No method")


@pytest.mark.parametrize(
    ("x", "y", "options", "words"),
    [
        (np.eye(30), ["a", "b"] * 15, {}, "needs a numeric target"),
        (np.eye(30), np.ones(30), {}, "same value in every row"),
        (np.ones((30, 2)), np.arange(30.0), {}, "every feature is constant"),
        (np.eye(8), np.arange(8.0), {}, "cannot fill 10 folds"),
        (np.eye(30), np.arange(30.0), {"lambda": 1, "methods": "sis"}, "`lambda` applies to"),
    ],
)
def test_unsuitable_input_gets_a_plain_error(x, y, options, words):
    with pytest.raises(InputError, match=words):
        run(make_table(x, y), **options)
