"""Where compiled code is kept between runs."""

import atexit
import os
import shutil
import tempfile
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path


@cache
def cache_folder() -> Path:
    """The user's cache; under a read-only home, the workflow's own folder or a passing one."""
    if is_writable(folder := Path(os.getenv("SNAKELEARN_CACHE") or user_cache_path("snakelearn"))):
        return folder.absolute()
    if os.access(".snakemake", os.W_OK):
        return Path(".snakemake/snakelearn").absolute()
    scratch = tempfile.mkdtemp(prefix="snakelearn-")
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    return Path(scratch)


def is_writable(folder: Path) -> bool:
    """Whether the folder can be written to, or made."""
    nearest = next(
        path for path in (folder, *folder.absolute().parents) if os.access(path, os.F_OK)
    )
    return nearest.is_dir() and os.access(nearest, os.W_OK)
