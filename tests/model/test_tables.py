import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from nextcall_model import tables
from nextcall_model.counting import FileUsage, MemberUsage
from nextcall_model.tables import Table
from nextcall_model.usage import Usage

EDGES = [0, 1, 7, 8, 2**31, 2**32 - 2, 2**32 - 1]


def as_keys(numbers):
    return np.array(numbers, np.uint32)


@pytest.mark.parametrize("size", [0, 1, 2, 50, 5000])
def test_a_table_counts_as_a_counter_does(size, monkeypatch):
    monkeypatch.setattr(tables, "_SIEVED_AT_ONCE", 37)
    chance = random.Random(size)
    pool = EDGES + [chance.getrandbits(32) for _ in range(size)]
    held = Counter(chance.choices(pool, k=size))
    table = Table.of([as_keys(list(held.elements())).tobytes()])
    sought = pool + [key ^ 1 for key in pool]
    assert table.count(as_keys(sought)).tolist() == [held[key] for key in sought]


def test_the_workspaces_counts_follow_small_changes_and_large():
    chance, usage, files = random.Random(0), Usage(), {}
    for _ in range(200):
        paths = [Path(f"/{chance.randrange(100)}") for _ in range(chance.choice([1, 1, 1, 1, 2, 60]))]
        changes = {path: chance.choices(range(20), k=chance.randrange(5)) for path in paths}
        files |= changes
        usage.update(
            {
                path: FileUsage({0: MemberUsage(as_keys(keys).tobytes(), "", 0, 0)}) if keys else None
                for path, keys in changes.items()
            }
        )
        expected = Counter(key for keys in files.values() for key in keys)
        assert usage.workspace.count(as_keys(range(20))).tolist() == [expected[key] for key in range(20)]
