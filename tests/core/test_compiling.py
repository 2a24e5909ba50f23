"""The cache of compiled code, tried on a package of two small modules."""

import os
import shutil
import subprocess
import sys

import pytest

from snakelearn.fingerprint import PACKAGE

HEADER = "from snakelearn.compiling import compiled\n"
CALL = "from snakelearn.outer import outer; print(outer(1), sum(outer.stats.cache_hits.values()))"


@pytest.fixture
def package(tmp_path):
    folder = tmp_path / "snakelearn"
    folder.mkdir()
    for name in ("__init__", "cache", "compiling", "fingerprint"):
        shutil.copy(PACKAGE / f"{name}.py", folder)
    write_inner(folder, 10)
    (folder / "outer.py").write_text(
        f"{HEADER}from snakelearn.inner import inner\n@compiled\ndef outer(x): return inner(x)"
    )
    return folder


def write_inner(package, step):
    (package / "inner.py").write_text(f"{HEADER}@compiled\ndef inner(x): return x + {step}")


def start(package, cache="cache"):
    environment = os.environ | {"SNAKELEARN_CACHE": cache, "PYTHONDONTWRITEBYTECODE": "1"}
    command = [sys.executable, "-c", CALL]
    return subprocess.Popen(command, cwd=package.parent, env=environment, stdout=subprocess.PIPE)


def answer_and_hits(process):
    return tuple(map(int, process.communicate()[0].split()))


def test_jobs_that_start_together_compile_once(package):
    jobs = [start(package) for _ in range(4)]
    assert sorted(map(answer_and_hits, jobs)) == [(11, 0), (11, 1), (11, 1), (11, 1)]


def test_an_edit_to_a_called_function_is_never_stale(package):
    assert answer_and_hits(start(package)) == (11, 0)
    write_inner(package, 20)
    assert answer_and_hits(start(package)) == (21, 0)


def test_without_a_writable_home_the_workflows_folder_serves(package):
    nowhere = str(package / "outer.py" / "cache")  # under a file, so not even root can make it
    assert answer_and_hits(start(package, nowhere)) == (11, 0)
    (package.parent / ".snakemake").mkdir()
    assert [answer_and_hits(start(package, nowhere)) for _ in range(2)] == [(11, 0), (11, 1)]
    assert not list(package.rglob("*.nbi"))
