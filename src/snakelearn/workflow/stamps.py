"""A stamp says which key the files with fixed names were made from."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def stamping(stamp: Path) -> Iterator[None]:
    """While the files are being replaced there is no stamp, so that a crash counts as not done."""
    for earlier in stamp.parent.glob("*"):
        earlier.unlink()
    yield
    stamp.parent.mkdir(parents=True, exist_ok=True)
    stamp.touch()
