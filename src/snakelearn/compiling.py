"""Compile with numba once per install, safely when many jobs start together."""

import os
import platform
from collections.abc import Callable
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar, cast

import numba
from filelock import FileLock
from llvmlite import binding
from platformdirs import user_cache_path

from snakelearn.fingerprint import code_fingerprint, digest

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered, which lets loops vectorise; NaN and infinity keep their meaning.
_FAST_MATH = {"reassoc", "contract", "nsz", "arcp"}


def compiled(function: Function) -> Function:
    """`numba.njit` with a disk cache that is never stale and never written by two jobs at once.

    numba's own cache misses an edit to a called function in another file, so each module gets
    a folder named after all the code that it imports, and after the processor.
    """
    module = Path(function.__code__.co_filename)
    folder = _cache_root() / f"{module.stem}-{digest(code_fingerprint(module), _machine())}"
    default_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)  # type: ignore[attr-defined]
    try:
        dispatcher = numba.njit(cache=True, fastmath=_FAST_MATH, error_model="numpy")(function)
    finally:
        numba.config.CACHE_DIR = default_folder  # type: ignore[attr-defined]
    if not numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        lock = FileLock(folder / "compile.lock", is_singleton=True)
        dispatcher.compile = lock(dispatcher.compile)
    return cast(Function, dispatcher)


@cache
def _machine() -> list[str]:
    features = binding.get_host_cpu_features().flatten()
    return [binding.get_host_cpu_name(), features, platform.python_version(), numba.__version__]


@cache
def _cache_root() -> Path:
    root = Path(os.environ.get("SNAKELEARN_CACHE") or user_cache_path("snakelearn")) / "compiled"
    existing = next(folder for folder in (root, *root.absolute().parents) if os.path.exists(folder))  # noqa: PTH110
    return root if os.access(existing, os.W_OK) else Path(_scratch().name)


@cache
def _scratch() -> TemporaryDirectory[str]:
    """Stands in for a read-only home, and lasts as long as the process."""
    return TemporaryDirectory(prefix="snakelearn-")
