"""Put a repository's questions to each ranker, and note where the right answer stood."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from nextcall_analysis.sites.candidates import Group
from nextcall_analysis.sites.site import Site, SiteKind
from nextcall_model.encoding import Encoded, Encoder
from nextcall_model.ranker import Ranker
from nextcall_model.ranking import Choice, Scorer, is_confident, rank
from nextcall_training.evaluation.baselines import ALPHABETICAL, COUNTS, FREQUENCY, alphabetically, baseline_scorers
from nextcall_training.evaluation.questions import Kind, Origin, Question, label
from nextcall_training.evaluation.sampling import draw
from nextcall_training.repository import Repository, WalkedMember

THRESHOLDS = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
MORE_LETTERS = (1, 2, 3)  # Calls after a dot are asked again with this many typed.


class Outcome(NamedTuple):
    """A rank counts from 1, and is 0 for an answer that was not listed."""

    kind: Kind
    ranker: str
    more_letters: int
    origin: Origin
    rank: int
    rank_in_whole_list: int


class GhostOutcome(NamedTuple):
    site_kind: SiteKind
    ranker: str
    shown_at: tuple[float, ...]  # Thresholds.
    is_right: bool


class Mistake(NamedTuple):
    kind: Kind
    written: str
    offered: str  # Empty if nothing was.
    path: Path
    offset: int


@dataclass
class Findings:
    root: Path
    files: int
    calls: int
    resolved_calls: int
    rankers: tuple[str, ...]
    confidences: dict[str, float]  # Each model's own threshold for ghost text.
    outcomes: list[Outcome] = field(default_factory=list)
    ghosts: list[GhostOutcome] = field(default_factory=list)
    mistakes: list[Mistake] = field(default_factory=list)  # The first ranker's.

    @property
    def thresholds(self) -> list[float]:
        return sorted({*THRESHOLDS, *self.confidences.values()})


class _SharedEncoder(Encoder):
    """Encodes each site once for all the rankers."""

    def __init__(self, member: WalkedMember) -> None:
        super().__init__(member.trace, member.scopes)
        self._known: dict[tuple[int, str | None, int], Encoded | None] = {}

    def encode(self, site: Site, groups: Sequence[Group]) -> Encoded | None:
        key = site.time, site.receiver_key if site.is_imagined else None, sum(len(g.candidates) for g in groups)
        if key not in self._known:
            self._known[key] = super().encode(site, groups)
        return self._known[key]


def examine(repository: Repository, scorers: Mapping[str, Scorer], sample: int, seed: int) -> Findings:
    """Ranks `sample` sites of each kind, or all if it is 0. The baselines are added after the scorers."""
    scorers = {**scorers, **baseline_scorers()}
    usages = repository.usage.files.values()
    findings = Findings(
        repository.workspace.project.roots[0],
        len(usages),
        sum(usage.calls for usage in usages),
        sum(usage.resolved_calls for usage in usages),
        (*scorers, ALPHABETICAL),
        {name: scorer.manifest.confidence for name, scorer in scorers.items() if isinstance(scorer, Ranker)},
    )
    for member, questions in draw(repository, repository.paths, sample, seed):
        encoder = _SharedEncoder(member)
        for question in questions:
            if question.kind is Kind.GHOST_TEXT:
                findings.ghosts += _ghost_outcomes(encoder, scorers, question, findings.thresholds)
                continue
            origin = question.origin
            for more, ranker, choices in _lists(encoder, scorers, question):
                rivals = list(filter(question.is_contested_by, choices))
                ranks = position_of(question, rivals), position_of(question, choices)
                findings.outcomes.append(Outcome(question.kind, ranker, more, origin, *ranks))
                if ranks[0] != 1 and not more and ranker == findings.rankers[0]:
                    findings.mistakes.append(_mistake(member, question, rivals))
    return findings


def position_of(question: Question, choices: Sequence[Choice]) -> int:
    return next((position for position, choice in enumerate(choices, 1) if question.is_answered_by(choice)), 0)


def _lists(
    encoder: Encoder, scorers: Mapping[str, Scorer], question: Question
) -> Iterator[tuple[int, str, list[Choice]]]:
    for more in (0, *MORE_LETTERS) if question.kind is Kind.CALL else (0,):
        letters = question.name[: more + (question.kind is Kind.BARE_CALL)]
        for ranker, scorer in scorers.items():
            choices = rank(encoder, scorer, question.site, letters)
            yield more, ranker, choices
            if ranker == COUNTS and not question.receiver:
                yield more, ALPHABETICAL, alphabetically(choices, letters)


def _ghost_outcomes(
    encoder: Encoder, scorers: Mapping[str, Scorer], question: Question, thresholds: Sequence[float]
) -> Iterator[GhostOutcome]:
    for ranker, scorer in scorers.items():
        if ranker != FREQUENCY:
            choices = rank(encoder, scorer, question.site)
            shown_at = tuple(level for level in thresholds if is_confident(question.site, choices, "", level))
            yield GhostOutcome(question.site.kind, ranker, shown_at, position_of(question, choices[:1]) == 1)


def _mistake(member: WalkedMember, question: Question, rivals: Sequence[Choice]) -> Mistake:
    offered = label(rivals[0].encoded.site, rivals[0].candidate.word) if rivals else ""
    written = label(question.written, question.written.word)
    return Mistake(question.kind, written, offered, member.path, member.start + question.site.offset)
