"""Download and unpack archives that anyone may have made."""

import http.client
import lzma
import re
import shutil
import stat
import tarfile
import tempfile
import urllib.request
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import IO
from urllib.parse import urlsplit

from nextcall_training.team import TeamError

SUFFIXES = (".zip", ".jar", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
MAX_ENTRIES = 500_000
_TIMEOUT_SECONDS = 30
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError)


def is_download(place: str) -> bool:
    return place.lower().startswith(("http://", "https://", "file://"))


def without_secrets(place: str) -> str:
    """A URL may carry a token, before its host or in its query. Neither belongs in a log or a manifest."""
    return re.sub(r"(?<=://)[^/]*@|\?.*", "", place) if "://" in place else place


def unpack(place: str, folder: Path, max_bytes: int) -> None:
    """Puts the regular files of a zip or tar, given as a path or a URL, in a new `folder`. Links are left out."""
    name = without_secrets(place)
    folder.mkdir(parents=True)
    with _download(place, max_bytes) if is_download(place) else open(place, "rb") as archive:
        try:
            _extract(archive, name, folder, max_bytes)
        except (*_DAMAGE, OSError) as fault:
            if isinstance(fault, OSError) and fault.errno:  # gzip and bzip2 report damage as an OSError without one.
                raise TeamError(f"cannot unpack {name} in {folder}: {fault.strerror}") from fault
            archive.seek(0)
            if archive.read(64).startswith(b"version https://git-lfs"):
                raise TeamError(f"{name} is a Git LFS pointer: run `git lfs pull`") from fault
            raise TeamError(f"{name} is not a whole, unencrypted zip or tar archive: fetch or pack it again") from fault


def _extract(archive: IO[bytes], name: str, folder: Path, max_bytes: int) -> None:
    total = 0
    for count, (inside, size, open_entry) in enumerate(_entries(archive), 1):
        path = PureWindowsPath(inside)  # It knows both separators, and drives.
        target = folder.joinpath(*path.parts)  # On Windows, a later part such as `d:x` starts a new path too.
        if path.anchor or ".." in path.parts or not target.is_relative_to(folder):
            raise TeamError(f"{name} has a path outside itself, {inside!r}: pack it again with relative paths")
        total += size
        if total > max_bytes or count > MAX_ENTRIES:
            raise TeamError(f"{name} holds more than the limit of {max_bytes // 10**6:,} MB or {MAX_ENTRIES:,} files")
        if open_entry and (source := open_entry()):
            target.parent.mkdir(parents=True, exist_ok=True)
            with source, target.open("wb") as copy:
                shutil.copyfileobj(source, copy)


def _entries(archive: IO[bytes]) -> Iterator[tuple[str, int, Callable[[], IO[bytes] | None] | None]]:
    """Each one's path and size, and for a regular file a way to open it."""
    if tarfile.is_tarfile(archive):  # Asked first, since a tar that ends with a jar passes for a zip.
        with tarfile.open(fileobj=archive) as tar:
            for member in tar:
                yield member.name, member.size, partial(tar.extractfile, member) if member.isfile() else None
        return
    with zipfile.ZipFile(archive) as zipped:
        for info in zipped.infolist():
            is_file = not info.filename.endswith(("/", "\\")) and not stat.S_ISLNK(info.external_attr >> 16)
            yield info.filename, info.file_size, partial(zipped.open, info) if is_file else None


def _download(url: str, max_bytes: int) -> IO[bytes]:
    name, file = without_secrets(url), tempfile.TemporaryFile()  # noqa: SIM115 (the caller closes it)
    try:
        if "@" in urlsplit(url).netloc:
            raise TeamError(f"cannot log in to {name}: download the archive yourself, and give its path")
        with urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
            while chunk := response.read(1 << 20):
                if file.tell() + len(chunk) > max_bytes:
                    raise TeamError(f"{name} is larger than the limit of {max_bytes // 10**6:,} MB")
                file.write(chunk)
    except (OSError, ValueError, http.client.HTTPException) as fault:
        reason = without_secrets(str(getattr(fault, "reason", fault)))
        raise TeamError(f"cannot download {name} ({reason}): check the URL and the network") from fault
    file.seek(0)
    return file
