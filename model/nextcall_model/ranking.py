"""From a site to its choices, likeliest first. Completion and evaluation both rank through here."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, pairwise
from operator import attrgetter
from typing import Protocol

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from nextcall_analysis.sites.candidates import Candidate, Group
from nextcall_analysis.sites.class_candidates import may_name
from nextcall_analysis.sites.site import OTHER, Role, Site, SiteKind
from nextcall_model.clues import clue_lines, clues_at
from nextcall_model.contexts import KEYWORDS
from nextcall_model.encoding import SIGNAL_SCALE, SIGNALS, Encoded, Encoder, Inputs, groups_at
from nextcall_model.matching import matcher

RECEIVERS = 5  # How many variables' calls are scored at the start of a statement.
WHOLE_CALLS = 25
MAX_GUESSES = 50
_PROBABILITY = attrgetter("probability")


class Scorer(Protocol):
    def score(self, sites: Sequence[Inputs]) -> NDArray[np.float32]: ...


class CountScorer:
    """Ranks without a network, as a Markov chain over the workspace's counts: longer contexts weigh more."""

    def __init__(self) -> None:
        weight_of = {"name": 0.5, "type": 3.0, "last_event": 2.0, "last_2_calls": 2.0, "place": 2.0, "9_tokens": 3.0}
        self._weights = np.zeros(len(SIGNALS), np.float32)
        for column, signal in enumerate(SIGNALS):
            if signal.endswith(".share") and signal.startswith(("file.", "workspace.", "method.")):
                self._weights[column] = weight_of.get(signal.split(".")[1], 1.0) * (0.2 if "method." in signal else 0.6)

    def score(self, sites: Sequence[Inputs]) -> NDArray[np.float32]:
        return np.asarray(np.concatenate([site.signals for site in sites]) @ self._weights / SIGNAL_SCALE, np.float32)


class Choice(Struct, gc=False):
    probability: float
    encoded: Encoded
    row: int

    @property
    def candidate(self) -> Candidate:
        return self.encoded.candidates[self.row]

    @property
    def receiver(self) -> str:
        """The variable on which a whole call is made."""
        site = self.encoded.site
        return site.receiver_key if site.is_imagined else ""

    def times(self, factor: float) -> "Choice":
        return Choice(self.probability * factor, self.encoded, self.row)


def rank(encoder: Encoder, scorer: Scorer, site: Site, letters: str = "") -> list[Choice]:
    """Probabilities are given the letters. At a statement's start they leave room for what is not listed."""
    encoded = encoder.encode(site, [*groups_at(site, letters), *_guesses(encoder, site)])
    if encoded is None:
        return []
    [probabilities] = _probabilities(scorer, [encoded])
    likelihood = matcher(letters)
    choices = [Choice(p, encoded, row) for row, p in enumerate(probabilities)]
    unlisted, calls = 0.0, []
    if site.kind is SiteKind.NEW:
        choices = [c for c in choices if c.candidate.owner and may_name(site, c.candidate.owner)]
    elif site.receiver is None:
        if site.kind is SiteKind.STATEMENT:
            may_be_other = not letters[:1].islower() or any(word.startswith(letters) for word in KEYWORDS)
            unlisted = choices[0].probability * (1 if may_be_other else 0.01)
            calls = _whole_calls(encoder, scorer, choices, letters)
        choices = _variables_once(choices, calls)
    if letters:
        choices = [c.times(fit) for c in choices if (fit := likelihood(c.candidate.name))]
        calls = [c.times(fit) for c in calls if (fit := _call_likelihood(c, letters))]
    choices += calls
    total = sum(map(_PROBABILITY, choices)) + unlisted or 1.0
    for choice in choices:
        choice.probability /= total
    return sorted(choices, key=_PROBABILITY, reverse=True)


def is_confident(site: Site, choices: Sequence[Choice], letters: str, threshold: float) -> bool:
    """Whether the first choice is a call to show as ghost text."""
    if not choices or not choices[0].candidate.overloads or choices[0].probability < threshold:
        return False
    # Inside an expression a literal or a class may come next, and the probabilities leave those out.
    return bool(letters) or site.kind is not SiteKind.NAME


def _probabilities(scorer: Scorer, sites: Sequence[Encoded]) -> list[list[float]]:
    scores = scorer.score([site.inputs for site in sites]).astype(np.float64)
    parts = (scores[start:end] for start, end in pairwise(accumulate((len(s.candidates) for s in sites), initial=0)))
    odds = [np.exp(part - part.max()) for part in parts]
    return [(part / part.sum()).tolist() for part in odds]


def _call_likelihood(call: Choice, letters: str) -> float:
    likelihood = matcher(letters)
    return max(likelihood(f"{call.receiver}.{call.candidate.name}"), 0.05 * likelihood(call.candidate.name))


def _whole_calls(encoder: Encoder, scorer: Scorer, names: Sequence[Choice], letters: str) -> list[Choice]:
    """P(receiver) from the statement's site, times P(method) from the site that would follow its dot."""
    likelihood = matcher(letters)
    receivers = sorted((name for name in names if name.candidate.role is Role.RECEIVER), key=lambda c: -c.probability)
    matching = [receiver for receiver in receivers if likelihood(receiver.candidate.name) >= 0.005]
    sites = []
    for receiver in {r.row: r for r in (*matching[:RECEIVERS], *receivers[:RECEIVERS])}.values():
        site = receiver.encoded.site.after(receiver.candidate.name, receiver.candidate.type)
        if encoded := encoder.encode(site, groups_at(site)):
            sites.append((receiver.probability, encoded))
    if not sites:
        return []
    calls = [
        Choice(chance * probability, encoded, row)
        for (chance, encoded), probabilities in zip(sites, _probabilities(scorer, [e for _, e in sites]), strict=True)
        for row, probability in enumerate(probabilities)
        if encoded.candidates[row].role is Role.CALL
    ]
    calls.sort(key=lambda call: -call.probability * (_call_likelihood(call, letters) if letters else 1))
    return calls[:WHOLE_CALLS]


def _variables_once(names: Sequence[Choice], calls: Sequence[Choice]) -> list[Choice]:
    """A variable is listed once, for its use as a value and for those uses as a receiver that no whole call covers."""
    as_receiver = {c.candidate.name: c.probability for c in names if c.candidate.role is Role.RECEIVER}
    for call in calls:
        as_receiver[call.receiver] = max(0.0, as_receiver[call.receiver] - call.probability)
    listed = []
    for choice in names:
        candidate = choice.candidate
        if candidate.role is Role.CALL:
            listed.append(choice)
        elif candidate.role is Role.VALUE and candidate.name != OTHER:
            listed.append(Choice(choice.probability + as_receiver.get(candidate.name, 0.0), choice.encoded, choice.row))
    return listed


def _guesses(encoder: Encoder, site: Site) -> list[Group]:
    """Where a library is missing: what the workspace calls in like places, and what the file imports by name."""
    clues = clues_at(site)
    if not clues:
        return []
    earlier = clue_lines(site.trace.calls[: site.calls_before])
    found = filter(None, (encoder.scopes.words_for(clue, earlier) for clue in clues))
    words = next(found, Counter[str]()) if site.receiver else sum(found, Counter[str]())
    names = [word.removesuffix(Role.CALL) for word in sorted(words, key=lambda word: (-words[word], word))]
    header = None if site.receiver else site.around.frames[-1].info.declaration.header
    for container, _, name in (imported.rpartition(".") for imported in (header.static_imports if header else ())):
        if f"import:{container}" in clues and name[:1].islower():
            names.insert(0, name)
    return [Group([Candidate(name, Role.CALL) for name in list(dict.fromkeys(names))[:MAX_GUESSES]])]
