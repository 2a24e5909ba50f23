"""Hashes of code and settings, which decide what is cached and what is run again."""

import hashlib
import json
import re
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent

# A pattern, not `ast`: every dry run reads the whole package, and parsing it is 20 times slower.
_IMPORT = re.compile(rb"from snakelearn([\w.]*) import (\([^)]*\)|.*)")


def digest(*values: object) -> str:
    """A short hash of JSON values, whatever the order of their keys."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:16]


def file_checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def code_fingerprint(*files: Path) -> str:
    """A hash of the files and of every snakelearn module that they import, however indirectly."""
    reached, waiting = set(files), list(files)
    while waiting:
        new = _scan(waiting.pop())[1] - reached
        reached |= new
        waiting += new
    return digest(sorted(_scan(file)[0] for file in reached))


@cache
def _scan(file: Path) -> tuple[str, frozenset[Path]]:
    """The hash of one file, and the files of the modules that it imports."""
    source = file.read_bytes()
    imported = set()
    for module, names in _IMPORT.findall(source):
        parent = PACKAGE.joinpath(*module.decode().split("."))
        if parent.is_dir():
            modules = [parent / f"{name.decode()}.py" for name in re.findall(rb"\w+", names)]
            imported |= {path for path in modules if path.exists()}
        else:
            imported.add(parent.with_suffix(".py"))
    return hashlib.sha256(source).hexdigest(), frozenset(imported)
