from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import AWKWARD_TEXT, make_table

from snakelearn.analyses.direct import run_study
from snakelearn.command.init import write_config
from snakelearn.command.suggest import suggest
from snakelearn.config.files import read_config
from snakelearn.config.project import check_config
from snakelearn.datasets.prepare import read_table
from snakelearn.errors import InputError

FOR_CLASSES = {"svm_cv", "compare_classifiers", "kernel_pca"}


@pytest.fixture
def init(tmp_path, monkeypatch):
    """Writes a table with these columns, and gives the checked config that `init` makes of it."""
    monkeypatch.chdir(tmp_path)

    def run(columns, target=("y",), rows=60, data="t.csv", output="study.yaml", group=None, **more):
        frame = pd.DataFrame(np.random.default_rng(0).normal(size=(rows, 2)), columns=["a", "b"])
        frame = frame.assign(**{name: np.resize(cycle, rows) for name, cycle in columns.items()})
        frame.to_csv(data, index=False)
        write_config(Path(data), Path(output), list(target), group, **more)
        return check_config(read_config(Path(output)))

    return run


def analyses_of(config):
    return {study.analysis for study in config.studies.values()}


@pytest.mark.parametrize(
    ("y", "expected"),
    [
        (["u", "v", "w"], FOR_CLASSES),
        ([0, 1], FOR_CLASSES | {"logistic_lasso", "mmd"}),
        (["u"] * 58 + ["v"] * 2, FOR_CLASSES),
        ([3, 4, 5, 6], FOR_CLASSES | {"sparse_regression"}),
        ([0.5, 1.5, 2.5], {"sparse_regression"}),
        (range(40), {"sparse_regression"}),
    ],
)
def test_the_analyses_suit_the_target(init, y, expected):
    assert analyses_of(init({"y": y})) == expected


def test_several_targets_give_a_multilabel_study(init):
    config = init({"y": ["u", "v"], "z": [0, 0, 1]}, target=["y", "-1"])
    assert analyses_of(config) == {"multilabel"}
    assert config.datasets["t"].target == ["y", -1]


@pytest.mark.parametrize(
    ("y", "rows", "group"),
    [(["u", "v"], 8, None), (["u", "v", "w"], 48, "g"), ([0.1, 0.7, 0.4], 9, None)],
)
def test_every_study_for_a_small_table_runs(init, y, rows, group):
    config = init({"y": y, "g": range(12)}, rows=rows, group=group)
    table = read_table(**config.datasets["t"].model_dump())
    for analysis, options in config.studies.values():
        results = run_study(analysis, table, **options.model_dump(exclude={"dataset"}))
        assert set(options.tables) <= {*results.tables, *results.long_tables}


def test_a_wide_table_gets_only_what_can_take_it():
    def active(features):
        table = make_table(np.zeros((100, features)), np.resize(["u", "v"], 100))
        return {study.analysis: study.options for study in suggest(table) if study.active}

    assert "methods" not in active(20)["compare_classifiers"]
    assert not {"glasso_lda", "glasso_qda"} & set(active(2001)["compare_classifiers"]["methods"])
    assert "compare_classifiers" not in active(30_000)


@pytest.mark.parametrize("text", [*AWKWARD_TEXT, "yes", "1", "1e3", "a: b, 'c' \"d\" {e}", "é 猫"])
def test_names_survive_as_text(init, text):
    columns = {text: ["u", "v"], f"{text}\nstudies: id": [1, 2, 3]}
    config = init(columns, target=[text], data=f"{text}.csv")
    (dataset,) = config.datasets.values()
    assert (dataset.path, dataset.target, dataset.group) == (f"{text}.csv", [text], None)


def test_a_second_config_finds_the_table_and_has_its_own_results(init):
    assert init({"y": [0, 1]}).settings.results == "results"
    config = init({"y": [0, 1]}, output="configs/my other.yaml", drop=["a"])
    assert config.settings.results == "results/my-other"
    assert (config.datasets["t"].path, config.datasets["t"].drop) == ("../t.csv", ["a"])


def test_the_hint_at_a_group_works_once_uncommented(init):
    init({"y": [0, 1], "patient id": range(15)})
    config = Path("study.yaml")
    config.write_text(config.read_text().replace("# group:", "group:"))
    assert check_config(read_config(config)).datasets["t"].group == "patient id"


def test_a_column_that_names_many_subjects_becomes_the_group(init):
    assert init({"y": [0, 1], "patient id": range(25)}).datasets["t"].group == "patient id"
    assert "The group is a guess" in Path("study.yaml").read_text()


def test_a_file_is_never_overwritten(init):
    Path("study.yaml").write_text("mine")
    with pytest.raises(InputError, match="exists already"):
        init({"y": [0, 1]})
    assert Path("study.yaml").read_text() == "mine"


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({"y": [0, 1]}, {"rows": 5}, "5 distinct rows are too few"),
        ({"y": [f"p{row}" for row in range(60)]}, {}, "too many for classes"),
        ({"y": [0, 1]}, {"target": ["y", "a"]}, "'a' has 60 different values"),
        ({"y": [0, 1], "c": ["1", "2", "3", "x"]}, {}, "line 5, column 'c'.*--set missing="),
    ],
)
def test_an_unsuitable_table_writes_nothing(init, columns, options, message):
    with pytest.raises(InputError, match=message):
        init(columns, **options)
    assert not Path("study.yaml").exists()


def test_a_group_for_each_class_is_refused_and_never_guessed(init):
    columns = {"y": [f"kind{k}" for k in range(20)], "site": [f"site{k}" for k in range(20)]}
    with pytest.raises(InputError, match="classes of 'y' have two or more groups of 'site'"):
        init(columns, group="site")
    assert init(columns).datasets["t"].group is None


def test_two_classes_of_which_one_is_a_single_row_are_refused(init):
    with pytest.raises(InputError, match="classes of 'y' have two or more distinct rows"):
        init({"y": ["rare", *["usual"] * 59]})
