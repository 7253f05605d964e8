"""The usage counts that a team's model carries: hashes only, file by file."""

import os
from pathlib import Path
from typing import TypeAlias

import msgspec

from nextcall_model.manifest import ModelError, read_model_file

COUNTS_FILE = "counts.bin"
KEY_BYTES = 4

# Each file's keys, as in `MemberUsage.keys`, by its `FileUsage.identity`. So a workspace can leave out its own files.
TeamCounts: TypeAlias = dict[int, bytes]


def read_team_counts(folder: Path) -> TeamCounts:
    """Empty for a model that has none, such as the shipped one. Raises ModelError."""
    if not os.path.lexists(folder / COUNTS_FILE):
        return {}
    try:
        counts = msgspec.msgpack.decode(read_model_file(folder, COUNTS_FILE), type=TeamCounts)
    except msgspec.DecodeError as fault:
        raise ModelError(f"{folder / COUNTS_FILE} is corrupt: {fault}") from fault
    if any(len(keys) % KEY_BYTES for keys in counts.values()):
        raise ModelError(f"{folder / COUNTS_FILE} is corrupt: a key is cut short")
    return counts


def write_team_counts(folder: Path, counts: TeamCounts) -> None:
    (folder / COUNTS_FILE).write_bytes(msgspec.msgpack.encode(dict(sorted(counts.items()))))
