"""What the command makes of the words that a newcomer types."""

import subprocess
import sys
from pathlib import Path

import pytest

from snakelearn.command.init import write_config
from snakelearn.command.run import split_config
from snakelearn.errors import InputError


@pytest.mark.parametrize(
    ("typed", "config", "rest"),
    [
        ("my.yaml svm --cores 2", "my.yaml", "svm --cores 2"),
        ("--cores 2 my.yaml svm", "my.yaml", "--cores 2 svm"),
        ("-n my.yml", "my.yml", "-n"),
        ("--configfile my.yaml", None, "--configfile my.yaml"),
        ("--configfile=my.yaml", None, "--configfile=my.yaml"),
        ("svm results/svm/provenance.json", None, "svm results/svm/provenance.json"),
        ("", None, ""),
    ],
)
def test_the_config_is_found_among_the_flags(typed, config, rest):
    assert split_config(typed.split()) == (config and Path(config), rest.split())


@pytest.mark.parametrize(
    ("word", "advice"), [("wine-pac", "Did you mean 'wine-pca'?"), ("t.csv", "snakelearn init")]
)
def test_an_unknown_target_gets_one_line(tmp_path, word, advice):
    (tmp_path / "t.csv").touch()
    (tmp_path / "my.yaml").write_text("studies: {wine-pca: {analysis: kernel_pca, dataset: wine}}")
    command = [sys.executable, "-m", "snakelearn", "run", "my.yaml", word, "--cores", "1"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    (message,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert f"'{word}'" in message
    assert advice in message


def test_init_writes_no_config_that_run_would_take_for_a_study(tmp_path):
    with pytest.raises(InputError, match=r"ends in \.yaml"):
        write_config(tmp_path / "t.csv", tmp_path / "mine", ["y"], None)
