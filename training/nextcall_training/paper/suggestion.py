"""The paper's suggestions: the words of the receiver's class, by their probability."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from nextcall_training.paper.sentences import CONSTRUCTOR, Call, Sentence

TYPED = 2


class Ranks(Struct, frozen=True, array_like=True):
    """Where one call stood, from 1. It is 0 if the call was not listed."""

    plain: int
    two_letters: int
    without_constructors: int  # Nor is a constructor listed, then.


class Suggester:
    def __init__(self, words: Sequence[str]) -> None:
        self._methods: dict[str, dict[str, int]] = defaultdict(dict)
        for id_, word in enumerate(words):
            receiver, _, method = word.partition("#")
            self._methods[receiver][method] = id_

    def suggest(self, receiver: str, scores: NDArray[np.float32]) -> list[str]:
        methods = self._methods.get(receiver, {})
        return sorted(methods, key=lambda method: -scores[methods[method]])

    def ranks(self, call: Call, scores: NDArray[np.float32]) -> Ranks:
        listed = self.suggest(call.receiver, scores)
        typed = [method for method in listed if method.startswith(call.method[:TYPED])]
        lists = listed, typed, [method for method in listed if method != CONSTRUCTOR]
        return Ranks(*(names.index(call.method) + 1 if call.method in names else 0 for names in lists))


def ranks_by_scores(
    words: Sequence[str], sentences: Sequence[Sentence], predictions: Iterable[NDArray[np.float32]]
) -> Iterator[Ranks]:
    """In the order of `tested_calls`."""
    suggester = Suggester(words)
    for sentence, scores in zip(sentences, predictions, strict=True):
        yield from map(suggester.ranks, sentence[1:], scores[1:])


def ranks_by_frequency(training: Sequence[Sentence], sentences: Sequence[Sentence]) -> Iterator[Ranks]:
    """The same lists with no regard for the earlier calls, to show what reading those is worth."""
    counts = Counter(call.word for sentence in training for call in sentence)
    scores = np.array(list(counts.values()), np.float32)
    return ranks_by_scores(list(counts), sentences, (np.broadcast_to(scores, (len(s), len(scores))) for s in sentences))
