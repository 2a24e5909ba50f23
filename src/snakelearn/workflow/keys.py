"""The code's share of each cache key: our sources, and the versions of the libraries they call."""

from pathlib import Path

from snakelearn.fingerprint import PACKAGE, code_fingerprint, digest
from snakelearn.versions import version
from snakelearn.workflow.home import SCRIPTS

NUMERICAL_LIBRARIES = ("numba", "numpy", "pandas", "scikit-learn", "scipy")


def preparing_code(reader: str) -> str:
    sources = code_fingerprint(SCRIPTS / "prepare.py", PACKAGE / "datasets" / f"{reader}.py")
    return digest(sources, [version(name) for name in NUMERICAL_LIBRARIES])


def computing_sources(analysis: str) -> str:
    scripts = (SCRIPTS / "shard.py", SCRIPTS / "compute.py")
    folder = _folder(analysis)
    return code_fingerprint(*scripts, folder / "options.py", folder / "compute.py")


def computing_code(analysis: str) -> str:
    return digest(computing_sources(analysis), [version(name) for name in NUMERICAL_LIBRARIES])


def drawing_code(analysis: str) -> str:
    sources = code_fingerprint(SCRIPTS / "figures.py", _folder(analysis) / "figures.py")
    return digest(sources, version("matplotlib"))


def reporting_code(analyses: set[str]) -> str:
    files = [SCRIPTS / "report.py", *(PACKAGE / "report" / "template").iterdir()]
    for analysis in analyses:
        files += [_folder(analysis) / "section.py", *_folder(analysis).glob("*.typ")]
    return digest(code_fingerprint(*files), version("typst"))


def _folder(analysis: str) -> Path:
    return PACKAGE / "analyses" / analysis
