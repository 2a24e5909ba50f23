"""Compile with numba once per install, safely when many jobs start together."""

import platform
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from filelock import FileLock
from llvmlite import binding
from numba.core.codegen import CPUCodeLibrary

from snakelearn.cache import cache_folder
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
    key = digest(code_fingerprint(module), _machine())
    folder = cache_folder() / "compiled" / f"{module.stem}-{key}"
    default_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)  # type: ignore[attr-defined]
    try:
        dispatcher = numba.njit(cache=True, fastmath=_FAST_MATH, error_model="numpy")(function)
    finally:
        numba.config.CACHE_DIR = default_folder  # type: ignore[attr-defined]
    if not numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        dispatcher.compile = partial(_in_turn, folder / "compile.lock", dispatcher.compile)  # type: ignore[method-assign]
    return cast(Function, dispatcher)


def _in_turn(lock: Path, load_or_compile: Callable[[Any], Any], signature: Any) -> Any:
    # A singleton, because compiling a function also compiles those that it calls.
    with FileLock(lock, is_singleton=True):
        return load_or_compile(signature)


def _with_private_callees(library: Any) -> None:
    """Make each function call its own copy of its callees, so cold and warm caches agree.

    numba optimises a callee again inside its caller, which may reorder its sums, and then binds
    the call to whichever copy the process loaded first.
    """
    for function in library._final_module.functions:
        if function.linkage == binding.Linkage.linkonce_odr and "snakelearn" in function.name:
            function.linkage = "internal"
    _optimise(library)


_optimise = CPUCodeLibrary._optimize_final_module
CPUCodeLibrary._optimize_final_module = _with_private_callees  # type: ignore[method-assign]


@cache
def _machine() -> list[str]:
    features = binding.get_host_cpu_features().flatten()
    return [binding.get_host_cpu_name(), features, platform.python_version(), numba.__version__]
