"""Reproducible statistical-learning studies. docs/python.md describes these names."""

from importlib import import_module
from typing import Any

# Imported on first use, since every job and every dry run imports this package.
_HOMES = {
    "InputError": "errors",
    "load_builtin": "datasets.builtin",
    "read_table": "datasets.prepare",
    "run_study": "analyses.direct",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'snakelearn' has no attribute '{name}'")
    return getattr(import_module(f"snakelearn.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
