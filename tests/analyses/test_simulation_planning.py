import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from snakelearn.analyses.simulation.options import Options
from snakelearn.analyses.simulation.planning import Unit, cover, plan
from snakelearn.config.validation import study_options
from snakelearn.errors import InputError

SCREENING = {"methods": ["sis", "isis", "holp_stepwise", "oracle"]}
PENALIZED = {
    "design": {"covariance": "ar1", "p": 50, "rho": 0.6},
    "methods": ["lasso", "adaptive_lasso", "elastic_net", "oracle"],
}


def units(cached=(), **options):
    return [shard.unit for shard in Options(**options).shards(lambda _: list(cached))]


@pytest.mark.parametrize("study", [SCREENING, PENALIZED])
def test_shard_counts(study):
    assert len(units(**study)) == 2
    assert 100 < len(units(**study, reps=1_000_000)) <= 256
    assert len(units(**study, reps=10)) == 1


def test_only_what_is_missing_is_planned():
    cached = units(methods=["sis", "oracle"], shard_size=500)
    assert cached == ["0-500.oracle+sis", "500-1000.oracle+sis"]

    def new(**options):
        return [unit for unit in units(cached, shard_size=1000, **options) if unit not in cached]

    assert new(methods=["sis", "oracle"], reps=1500) == ["1000-1500.oracle+sis"]
    assert new(methods=["oracle", "sis"], reps=700) == []
    assert new(methods=["sis", "isis", "oracle"]) == ["0-1000.isis"]
    assert new(methods=["sis", "isis"], reps=1200) == ["0-1000.isis", "1000-1200.isis+sis"]
    assert units(cached, methods=["sis"], reps=400) == cached[:1]


def test_a_scenario_is_cached_alike_in_any_study():
    def keys(**options):
        return [
            shard.options.model_dump_json() for shard in Options(**options).shards(lambda _: [])
        ]

    alone = keys(design={"n": 100, "coefficients": {1: 1, 2: 3}}, reps=5, methods="sis")
    grid = keys(design={"n": [50, 100], "coefficients": {2: 3, 1: 1}}, reps=9, shard_size=9)
    assert grid[1] == alone[0] != grid[0]
    assert Options.model_validate_json(alone[0]).model_dump_json() == alone[0]


def test_identity_ignores_the_list_of_correlations():
    design = Options(design={"covariance": ["identity", "ar1"], "rho": [0.5, 0.8]}).design
    assert [scenario.rho for scenario in design.scenarios()] == [0, 0.5, 0.8]


METHODS = st.sets(st.sampled_from("abc"), min_size=1).map(lambda names: tuple(sorted(names)))
UNITS = st.builds(
    lambda start, length, methods: Unit(start, start + length, methods),
    st.integers(0, 40),
    st.integers(1, 15),
    METHODS,
)


@settings(max_examples=200)
@given(METHODS, st.integers(1, 50), st.integers(1, 20), st.lists(UNITS, max_size=8), st.randoms())
def test_any_history_gives_a_complete_frugal_and_stable_plan(methods, reps, size, cached, random):
    def work(some):
        return [(m, rep) for u in some for m in u.methods for rep in range(u.start, u.stop)]

    planned = plan(methods, reps, size, cached)
    new = [unit for unit in planned if unit not in cached]
    assert sorted(work(new)) == sorted(set(work([Unit(0, reps, methods)])) - set(work(cached)))
    assert all(part.unit for method in methods for part in cover(method, reps, planned))
    finished = [unit for unit in new if random.random() < 0.5]
    assert plan(methods, reps, size, [*finished, *cached]) == planned


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"design": {"p": 5}}, "position 7, but `p` is 5"),
        ({"design": {"coefficients": {0: 1}}}, "design.coefficients: positions count from 1"),
        ({"design": {"factor_column": 2000}}, "`factor_column` is 2000"),
        ({"design": {"rho": 1}}, "design.rho"),
        ({"design": {"rho": [0.5, -0.5]}}, "`rho` is -0.5"),
        ({"design": {"sigma": 0}}, "design.sigma"),
        ({"design": {"covariance": "ar"}}, "Did you mean 'ar1'"),
        ({"design": {"n": 100_000}}, "`n` times `p`"),
        ({"design": {"n": list(range(10, 200))}}, "190 scenarios"),
        ({"design": {"n": 10}, "folds": 20}, "`folds` is 20"),
        ({"design": {"n": 10, "coefficients": dict.fromkeys(range(1, 12), 1)}}, "`oracle`"),
        ({"design": {"n": [50, 60]}, "reps": 10_000_000}, "`reps` over 2 scenarios"),
        ({"reps": 1_000_000, "shard_size": 1}, "`shard_size: 1`"),
    ],
)
def test_impossible_options_are_refused_by_name(options, words):
    with pytest.raises(InputError, match=words):
        study_options("study", {"analysis": "simulation", **options})
