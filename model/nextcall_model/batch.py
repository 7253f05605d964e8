"""Several sites' inputs as the arrays that one model takes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextcall_model import pieces
from nextcall_model.encoding import SIGNALS, Inputs


class Batch(NamedTuple):
    """The names are those of the ONNX graph's inputs. All the sites' candidates lie end to end."""

    history: NDArray[np.int64]  # (sites, steps, CALL_PIECES), padded at the end
    last_step: NDArray[np.int64]  # (sites,)
    site: NDArray[np.int64]  # (sites, SITE_SLOTS, SLOT_PIECES)
    strongest: NDArray[np.uint8]  # (sites, signals)
    candidates: NDArray[np.int64]  # (candidates, CANDIDATE_PIECES)
    signals: NDArray[np.uint8]  # (candidates, signals)
    site_of: NDArray[np.int64]  # (candidates,)


class Batcher:
    def __init__(self, vocabulary: NDArray[np.uint32], signals: Sequence[str]) -> None:
        """The vocabulary is sorted and starts with 0, whose row stands for padding and for every unknown piece."""
        self.vocabulary, self.signals = vocabulary, tuple(signals)
        self._columns = np.array([SIGNALS.index(name) for name in signals], np.intp)

    def batch(self, sites: Sequence[Inputs]) -> Batch:
        steps = np.array([len(site.history) for site in sites], np.int64)
        history = np.zeros((len(sites), steps.max(), pieces.CALL_PIECES), np.uint32)
        for row, site in enumerate(sites):
            history[row, : len(site.history)] = site.history
        return Batch(
            self.rows(history),
            steps - 1,
            self.rows(np.array([site.site for site in sites])),
            np.array([site.strongest for site in sites]).take(self._columns, axis=1),
            self.rows(np.concatenate([site.candidates for site in sites])),
            np.concatenate([site.signals for site in sites]).take(self._columns, axis=1),
            np.repeat(np.arange(len(sites), dtype=np.int64), [len(site.candidates) for site in sites]),
        )

    def rows(self, hashes: NDArray[np.uint32]) -> NDArray[np.int64]:
        rows = self.vocabulary.searchsorted(hashes).astype(np.int64, copy=False)
        rows[self.vocabulary.take(rows, mode="clip") != hashes] = 0
        return rows

    def probe(self, shapes: Sequence[tuple[int, int]]) -> Batch:
        """Arbitrary sites, given each one's steps and candidates, on which two networks can be compared."""

        def scattered(*shape: int) -> NDArray[np.int64]:
            return np.arange(1, 1 + np.prod(shape), dtype=np.int64).reshape(shape) * 40503

        def bags(*shape: int) -> NDArray[np.uint32]:
            return self.vocabulary.take(scattered(*shape) % len(self.vocabulary))

        sites = []
        for steps, count in shapes:
            signals = (scattered(count, len(SIGNALS)) % 61).astype(np.uint8)
            history, site = bags(steps, pieces.CALL_PIECES), bags(pieces.SITE_SLOTS, pieces.SLOT_PIECES)
            sites.append(Inputs(history, site, bags(count, pieces.CANDIDATE_PIECES), signals, signals.max(axis=0)))
        return self.batch(sites)
