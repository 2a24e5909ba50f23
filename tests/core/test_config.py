import pytest
from projects import CHECKOUT

from snakelearn import analyses
from snakelearn.config import reference
from snakelearn.config.files import read_config, typed_options
from snakelearn.config.project import check_config
from snakelearn.errors import InputError

SVM = {"analysis": "svm_cv", "dataset": "wine"}


def one_study(**options):
    return {"studies": {"s": SVM | options}}


def simulation(**options):
    return {"studies": {"s": {"analysis": "simulation", **options}}}


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (one_study() | {"sed": 1}, "sed: unknown key. Did you mean 'seed'?"),
        (one_study(c=1), "studies.s.c: unknown key. Did you mean 'C'?"),
        (one_study(analysis="svm"), "no analysis 'svm'. Did you mean 'svm_cv'?"),
        (one_study(dataset="whine"), "Did you mean 'wine'?"),
        (one_study(folds=1), "studies.s.folds: 1 is not valid"),
        (one_study(C=[1, -1]), "studies.s.C: -1 is not valid"),
        (one_study(C=float("inf")), "studies.s.C: inf is not valid"),
        (simulation(methods=["laso"]), "Did you mean 'lasso'?"),
        (simulation(design={"roh": 0.5}), "studies.s.design.roh: unknown key. Did you mean 'rho'?"),
        (one_study() | {"datasets": {"d": {"path": "d.csv"}}}, "datasets.d.target: this key is"),
        (one_study(analysis="mmd", pair_from="pca"), "there is no kernel_pca study 'pca'"),
        ({"studies": {"s": "svm_cv"}}, "studies.s: give its options"),
        ({"studies": {"s": {"dataset": "wine"}}}, "studies.s: give `analysis`"),
        ({"studies": {"Report": SVM}}, "the workflow uses this name"),
        ({"studies": {"a": SVM, "A": SVM}}, "differs only in letter case"),
    ],
)
def test_a_fault_is_named_with_its_fix(config, message):
    with pytest.raises(InputError) as error:
        check_config(config)
    assert message in str(error.value)


@pytest.mark.parametrize("name", ["../up", "/root", "a b", "a;b", "$(x)", "..", "-f", "{x}", "a\n"])
def test_a_name_cannot_leave_its_folder_or_reach_a_shell(name):
    with pytest.raises(InputError, match="cannot name a folder"):
        check_config({"studies": {name: SVM}})


def test_numbers_as_yaml_reads_them_are_understood():
    options = check_config(one_study(C="1e-3", classes=[5, 6])).studies["s"].options
    assert (options.C, options.classes) == ([0.001], ["5", "6"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("studies:\n  a: {}\n  a: {}\n", "line 3.*second time"),
        ("studies:\n\ta: 1\n", "line 2"),
        ("", "key: value"),
    ],
)
def test_a_file_that_is_no_config_is_refused(tmp_path, text, message):
    (tmp_path / "my.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        read_config(tmp_path / "my.yaml")


def test_options_typed_on_the_command_line():
    typed = typed_options(["header=false", "decimal=,", "separator=|", "drop=[id, 2]", "sheet=2"])
    assert typed == {
        "header": False,
        "decimal": ",",
        "separator": "|",
        "drop": ["id", 2],
        "sheet": 2,
    }


@pytest.mark.parametrize("file", ["config.yaml", "demo.yaml"])
def test_the_shipped_configs_use_every_analysis(file):
    studies = check_config(read_config(CHECKOUT / file)).studies.values()
    assert {entry.analysis for entry in studies} == set(analyses.ANALYSES)


def test_the_reference_page_is_current():
    assert (CHECKOUT / "docs/config.md").read_text() == reference.markdown(), "run `make docs`"
