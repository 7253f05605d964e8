"""Multisets of 32-bit keys. A table is a sorted array, and a count is the length of a run."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

_SIEVED_AT_ONCE = 1 << 18


class Table:
    def __init__(self, keys: bytearray | None = None) -> None:
        """It takes the keys over and sorts them in place, since they can be a hundred megabytes."""
        self._keys = np.frombuffer(keys or bytearray(), np.uint32)
        self._keys.sort()
        # Most keys asked for are absent. A sieve of bits says so in one read of memory, where a search takes twenty.
        self._shift = np.uint32(32 - min(len(self._keys).bit_length() + 3, 27))
        self._sieve = np.zeros(1 << (29 - int(self._shift)), np.uint8)
        for start in range(0, len(self._keys), _SIEVED_AT_ONCE):
            slots = self._keys[start : start + _SIEVED_AT_ONCE] >> self._shift
            first = slots[0] >> 3
            taken = np.zeros(slots[-1] + 1 - 8 * first, np.bool_)
            taken[slots - 8 * first] = True
            self._sieve[first : (slots[-1] >> 3) + 1] |= np.packbits(taken, bitorder="little")

    @staticmethod
    def of(parts: Iterable[bytes]) -> "Table":
        return Table(bytearray().join(parts))

    def __len__(self) -> int:
        return len(self._keys)

    def may_hold(self, keys: NDArray[np.uint32]) -> NDArray[np.integer]:
        """1 or 0 for each."""
        slots = keys >> self._shift
        return self._sieve.take(slots >> 3) >> (slots & 7) & 1

    def count(self, keys: NDArray[np.uint32]) -> NDArray[np.intp]:
        counts = np.zeros(len(keys), np.intp)
        if len(self._keys):
            likely = self.may_hold(keys).nonzero()[0]
            sought = keys.take(likely)
            counts[likely] = self._keys.searchsorted(sought, "right") - self._keys.searchsorted(sought)
        return counts


@dataclass(frozen=True)
class Tally:
    """Tables to add up and tables to take away, so that a small change to a large one needs no sorting."""

    added: Sequence[Table]
    removed: Sequence[Table] = ()

    def count(self, keys: NDArray[np.uint32]) -> NDArray[np.intp]:
        counts = self.added[0].count(keys)
        for table in filter(None, self.added[1:]):
            counts += table.count(keys)
        for table in filter(None, self.removed):
            counts -= table.count(keys)
        return counts
