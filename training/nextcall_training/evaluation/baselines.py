"""Rankers without a network, for a model to be compared with."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from nextcall_model.encoding import SIGNAL_SCALE, SIGNALS, Inputs
from nextcall_model.matching import matcher
from nextcall_model.ranking import Choice, CountScorer, Scorer

COUNTS, FREQUENCY, ALPHABETICAL = "counts", "frequency", "alphabetical"
_LOG_COUNT_RANGE = 6  # A count signal is log1p(count) over this.


class FrequencyScorer:
    """By how often the workspace uses a name on the receiver's type, and then by how often it does at all."""

    def __init__(self) -> None:
        self._columns = [
            [SIGNALS.index(f"{scope}.{context}.count") for scope in ("method", "file", "workspace")]
            for context in ("type", "name")
        ]

    def score(self, sites: Sequence[Inputs]) -> NDArray[np.float32]:
        logs = np.concatenate([site.signals for site in sites])[:, self._columns] * (_LOG_COUNT_RANGE / SIGNAL_SCALE)
        on_type, anywhere = np.expm1(logs).sum(axis=2).T
        scores: NDArray[np.float32] = np.log(on_type + 0.01 * np.log(2 + anywhere)).astype(np.float32)
        return scores


def baseline_scorers() -> dict[str, Scorer]:
    return {COUNTS: CountScorer(), FREQUENCY: FrequencyScorer()}


def alphabetically(choices: Sequence[Choice], letters: str) -> list[Choice]:
    """Closer matches come first, as in any editor. Whole calls are left out: it takes a ranker to pick them."""
    likelihood = matcher(letters)
    names = (choice for choice in choices if not choice.receiver)
    return sorted(names, key=lambda choice: (-likelihood(choice.candidate.name), choice.candidate.name.lower()))
