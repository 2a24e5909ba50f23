"""Get a published file from a mirror folder or the web, and keep it only if it is the right one."""

import hashlib
import io
import sys
import tarfile
import time
import zipfile
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path, PurePosixPath

import requests

from snakelearn.datasets.catalog import PUBLISHED, Address
from snakelearn.errors import InputError
from snakelearn.files import replacing

TIMEOUTS = (4.0, 15.0)  # seconds to connect, and seconds of silence after that
PAUSES = (0.3, 1.0)  # seconds before each retry
MAX_BYTES = 200_000_000  # the largest published archive is under a tenth of this


class _Failure(Exception):
    """Why one source did not give the file."""


class _PassingFailure(_Failure):
    """One that may not happen again."""


def fetch(name: str, destination: Path, mirror: Path | None) -> None:
    """Write the published file `name` to `destination`, whole or not at all."""
    published = PUBLISHED[name]
    sources: dict[str, Callable[[], bytes]] = {}
    if mirror is not None:
        sources[f"{mirror / name} (the mirror)"] = partial(_from_mirror, mirror / name)
    sources |= {address.url: partial(_from_web, address) for address in published.addresses}

    failures: list[str] = []
    for source, read in sources.items():
        try:
            content = _verified(read(), published.sha256)
        except _Failure as failure:
            failures.append(f"  {source}: {failure}\n")
            continue
        with replacing(destination) as draft:
            draft.write_bytes(content)
        if failures:
            print(
                f"{name} came from {source}, after:\n{''.join(failures)}", end="", file=sys.stderr
            )
        return
    raise InputError(
        f"Could not get {name}. Tried:\n{''.join(failures)}"
        "Put the file in a folder, and name that folder as `mirror` in the config or in "
        "SNAKELEARN_MIRROR. Or run `make demo`, which needs no download."
    )


def _verified(content: bytes, expected: str) -> bytes:
    found = hashlib.sha256(content).hexdigest()
    if found != expected:
        raise _Failure(f"wrong checksum (SHA-256 {found[:12]}..., expected {expected[:12]}...)")
    return content


def _from_mirror(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise _Failure(error.strerror) from None


def _from_web(address: Address) -> bytes:
    content = _download_patiently(address.url)
    return content if address.member is None else _unpack(content, address.member)


def _download_patiently(url: str) -> bytes:
    for pause in PAUSES:
        try:
            return _download(url)
        except _PassingFailure:
            time.sleep(pause)
    return _download(url)


def _download(url: str) -> bytes:
    try:
        response = requests.get(url, timeout=TIMEOUTS, stream=True)
    except requests.Timeout:
        raise _Failure("timed out") from None  # waiting again would keep the user for minutes
    except requests.RequestException as error:
        secure = isinstance(error, requests.exceptions.SSLError)
        raise _PassingFailure(f"no {'secure ' * secure}connection") from None
    with response:
        if not response.ok:
            busy = response.status_code >= 500 or response.status_code == 429
            kind = _PassingFailure if busy else _Failure
            raise kind(f"HTTP {response.status_code} {response.reason}")
        content = bytearray()
        try:
            for chunk in response.iter_content(1 << 16):
                content += chunk
                if len(content) > MAX_BYTES:
                    raise _Failure("far larger than the published file")
        except requests.exceptions.ChunkedEncodingError:
            raise _PassingFailure("the transfer was cut off") from None
        except requests.RequestException:
            raise _Failure("the transfer stalled or was garbled") from None
    return bytes(content)


def _unpack(archive: bytes, member: str) -> bytes:
    """The member with this base name. Nothing is extracted to disk."""
    try:
        if archive.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(archive)) as zipped:
                for name in zipped.namelist():
                    if PurePosixPath(name).name == member:
                        return zipped.open(name).read(MAX_BYTES)
        else:
            with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
                for entry in tar:
                    wanted = entry.isfile() and PurePosixPath(entry.name).name == member
                    if wanted and (file := tar.extractfile(entry)):
                        return file.read(MAX_BYTES)
    except (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, OSError):
        raise _Failure("not a readable archive") from None
    raise _Failure(f"the archive has no {member}")
