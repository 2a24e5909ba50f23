import shutil

import pytest
from filelock import FileLock
from projects import Project


@pytest.fixture(scope="session")
def finished_folder(tmp_path_factory, worker_id):
    """One undisturbed run of the small config, shared by all test processes."""
    base = tmp_path_factory.getbasetemp()
    folder = (base if worker_id == "master" else base.parent) / "finished"
    with FileLock(folder.with_suffix(".lock")):
        if not (folder / "results/report.html").exists():
            Project(folder).run()
    return folder


@pytest.fixture
def finished(finished_folder, tmp_path):
    """A private copy of that run."""
    return Project(shutil.copytree(finished_folder, tmp_path / "project"))


@pytest.fixture
def fresh(tmp_path):
    return Project(tmp_path / "fresh")
