"""Turn each folder, git URL or archive into a folder on this machine."""

import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

import xxhash

from nextcall_training.files import printable, remove_folder
from nextcall_training.team import TeamError
from nextcall_training.team.archives import SUFFIXES, is_download, unpack, without_secrets

MAX_ARCHIVE_BYTES = 4 * 10**9
_GIT_URL = re.compile(r"(https?|ssh|git|file)://.+|\w[\w.-]*@[\w.-]+:.+", re.IGNORECASE | re.DOTALL)
_SUFFIX = re.compile("|".join(f"{re.escape(suffix)}$" for suffix in (*SUFFIXES, ".git")), re.IGNORECASE)
_GIT_COMPLAINT = re.compile(r"^(?:fatal|error|ssh): (.+)", re.MULTILINE)


class Source(NamedTuple):
    name: str
    root: Path


def obtain(place: str, checkouts: Path) -> Source:
    """A URL or an archive always lands in the same folder, so that the next run finds its results in the cache."""
    if os.path.isdir(place):
        root = Path(os.path.realpath(place))
        return Source(printable(root.name or place), root)
    is_file = os.path.isfile(place)
    if not is_file and not _GIT_URL.fullmatch(place):
        raise TeamError(f"there is no folder or archive at {without_secrets(place)!r}, and it is not a git URL")
    address = os.path.realpath(place) if is_file else without_secrets(place)
    last = os.path.basename(address) if is_file else re.split(r"[/:]", address.partition("#")[0].rstrip("/"))[-1]
    root = checkouts / xxhash.xxh3_64_hexdigest(os.fsencode(address))
    if is_file or (is_download(place) and last.lower().endswith(SUFFIXES)):
        remove_folder(root)
        unpack(place, root, MAX_ARCHIVE_BYTES)
    else:
        _fetch(place, root)
    os.utime(root)  # It is in use, which keeps it from being pruned.
    return Source(printable(_SUFFIX.sub("", last) or last), root)


def _fetch(place: str, root: Path) -> None:
    """The newest commit of `URL` or `URL#BRANCH`. No remote is set up, so no token stays on the disk."""
    if shutil.which("git") is None:
        raise TeamError(f"install git to train on {without_secrets(place)}, or give a folder or an archive")
    url, _, branch = place.partition("#")
    root.mkdir(parents=True, exist_ok=True)
    git = ["git", f"--git-dir={root / '.git'}", f"--work-tree={root}"]
    git += ["-c", "core.symlinks=false", "-c", "core.longpaths=true"]  # Java's paths outgrow Windows's old limit.
    # A git hook that runs us names its own index, which a checkout would overwrite.
    environment = os.environ | {"GIT_INDEX_FILE": str(root / ".git" / "index"), "GIT_LFS_SKIP_SMUDGE": "1"}
    environment.setdefault("GIT_TERMINAL_PROMPT", str(int(os.isatty(0))))
    for step in (["init"], ["fetch", "--depth=1", "--", url, branch or "HEAD"], ["checkout", "--force", "FETCH_HEAD"]):
        done = subprocess.run(
            [*git, *step], cwd=root, env=environment, capture_output=True, text=True, errors="replace"
        )
        if done.returncode:
            remove_folder(root)  # It may hold the lock of a git that was killed.
            complaint = _GIT_COMPLAINT.search(done.stderr)
            reason = re.sub(r"unable to access '.*?': ", "", complaint[1].strip()) if complaint else "git failed"
            raise TeamError(
                f"cannot fetch {without_secrets(place)} ({without_secrets(reason)}): check that `git clone` reaches it"
            )
