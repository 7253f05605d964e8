"""From the editor's URIs to the paths by which the index knows files."""

import os
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from pygls.uris import to_fs_path

_NOT_ON_DISK = Path(os.path.abspath("/<not on disk>"))


def file_path(uri: str, roots: Sequence[Path] = ()) -> Path | None:
    """The file's real path, unless it is reached by a link that leads out of the workspace, as the index reaches it."""
    try:
        name = to_fs_path(uri.replace("file://localhost/", "file:///", 1))
        if not name:
            return None
        given, real = Path(os.path.abspath(name)), Path(os.path.realpath(name))
        if not roots or any(map(real.is_relative_to, roots)):
            return real
        for folder in given.parents:
            if (root := Path(os.path.realpath(folder))) in roots:
                return root / given.relative_to(folder)
    except ValueError:
        return None
    return real


def stand_in_path(uri: str) -> Path:
    """A path for a buffer that is no file."""
    return _NOT_ON_DISK / quote(uri, safe="", errors="replace") / "Untitled.java"


def is_editable(uri: str) -> bool:
    """Other schemes show old versions and library sources, whose classes must not stand in for the workspace's."""
    return uri.partition(":")[0].lower() in ("file", "untitled")
