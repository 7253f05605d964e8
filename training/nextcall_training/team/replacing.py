"""Put one model in another's place, so that a reader or a crash never meets a mixture of the two."""

import os
import shutil
from pathlib import Path

from nextcall_model.manifest import MANIFEST_FILE, NETWORK_FILE, SHIPPED_MODEL, VOCABULARY_FILE, read_model_file
from nextcall_model.team_counts import COUNTS_FILE
from nextcall_training.team import TeamError

_REQUIRED_FILES = {MANIFEST_FILE, NETWORK_FILE, VOCABULARY_FILE}
MODEL_FILES = {*_REQUIRED_FILES, COUNTS_FILE}
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}


def check_replaceable(target: Path) -> None:
    """Refuses a place that holds anything but a model, or that cannot be written."""
    recover(target)
    if target == SHIPPED_MODEL.resolve():
        raise TeamError(f"{target} is the shipped model: choose another folder")
    if target.exists() and not target.is_dir():
        raise TeamError(f"{target} is a file: choose a new folder")
    names = set(os.listdir(target)) - _LITTER if target.exists() else set()
    if names and not _REQUIRED_FILES <= names <= MODEL_FILES:
        foreign = min(names - MODEL_FILES or names)
        raise TeamError(f"{target} is not just a model, and {foreign!r} in it would be lost: choose a new folder")
    if os.path.ismount(target) or target == Path.cwd():
        raise TeamError(f"{target} is in use as a mount point or working folder: choose a new folder inside it")
    existing = next(folder for folder in target.parents if folder.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise TeamError(f"cannot write in {existing}: choose another folder")


def replace_model(source: Path, target: Path, keep_as: Path | None = None) -> None:
    """Copies `source`, which may be `keep_as` itself. What was at `target` moves to `keep_as`, or goes."""
    check_replaceable(target)
    new, old = _beside(target, "new"), _beside(target, "old")
    try:
        new.mkdir(parents=True)
        for name in MODEL_FILES.intersection(os.listdir(source)):
            with (new / name).open("wb") as copy:
                copy.write(read_model_file(source, name))
                copy.flush()
                os.fsync(copy.fileno())
        # No portable call exchanges two folders. Between these renames there is no model, and `recover` mends that.
        if target.exists():
            target.rename(old)
        new.rename(target)
        if keep_as:
            shutil.rmtree(keep_as, ignore_errors=True)
            if old.exists():
                old.rename(keep_as)
    finally:
        recover(target)


def recover(target: Path) -> None:
    """Clears up after a replacement, however far it came."""
    old = _beside(target, "old")
    if old.exists() and not target.exists():
        old.rename(target)
    for leftover in (old, _beside(target, "new")):
        shutil.rmtree(leftover, ignore_errors=True)


def _beside(target: Path, role: str) -> Path:
    return target.parent / f".{target.name}.nextcall-{role}"
