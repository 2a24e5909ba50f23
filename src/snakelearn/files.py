"""Write files so that a crash or a full disk never leaves half of one."""

import glob
import os
import pickle
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields where to make a file or folder. It takes the place of `path` if all goes well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    prefix = f".partial-{path.name}-"
    for left_by_a_killed_job in path.parent.glob(f"{glob.escape(prefix)}????????"):
        shutil.rmtree(left_by_a_killed_job)
    with TemporaryDirectory(dir=path.parent, prefix=prefix) as scratch:
        draft = Path(scratch, path.name)
        yield draft
        if path.is_dir():
            shutil.rmtree(path)
        draft.replace(path)


def store(value: Any, path: Path) -> None:
    with replacing(path) as draft, draft.open("wb") as file:
        pickle.dump(value, file, protocol=5)
        file.flush()
        os.fsync(file.fileno())  # a network file system may report a full disk no sooner


def restore(path: Path) -> Any:
    with path.open("rb") as file:
        return pickle.load(file)
