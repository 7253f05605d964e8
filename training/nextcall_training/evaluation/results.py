"""The figures of an evaluation. `nextcall evaluate --json` prints them in this shape."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from statistics import mode

from msgspec import Struct

from nextcall_analysis.sites.site import SiteKind
from nextcall_analysis.text import read_source
from nextcall_training.evaluation.estimates import Accuracy, Estimate, accuracy, estimate
from nextcall_training.evaluation.examination import MORE_LETTERS, Findings, GhostOutcome, Mistake, Outcome
from nextcall_training.evaluation.questions import Kind, Origin
from nextcall_training.files import printable

MISSES_LISTED = 25
EVERYWHERE = "everywhere"
_GHOST_PLACES = {
    EVERYWHERE: set(SiteKind),
    "after_dot": {SiteKind.MEMBER, SiteKind.REFERENCE},
    "statement_start": {SiteKind.STATEMENT},
    "after_new": {SiteKind.NEW},
}

Split = dict[str, dict[str, Accuracy]]  # By row, then by ranker. A row without sites is absent.


class GhostText(Struct, frozen=True):
    threshold: float
    sites: int
    shown: Estimate  # The share of the sites.
    right: Estimate | None  # The share of those shown.


class Summary(Struct, frozen=True):
    files: int
    calls: int
    resolved_calls: int
    kinds: Split
    resolved: Split  # The kinds again, over the sites whose answer was resolved.
    whole_list: Split  # The kinds again, with everything in the list as a rival.
    origins: Split  # Of calls after a dot, as `letters` is.
    letters: Split
    ghost_text: dict[str, dict[str, list[GhostText]]]  # By place, then by ranker.


class Miss(Struct, frozen=True):
    kind: Kind
    written: str
    offered: str  # What most often came first instead.
    count: int
    example: str  # `repository/file:line`


class Results(Struct, frozen=True):
    rankers: tuple[str, ...]
    confidences: dict[str, float]
    sample: int
    seed: int
    mean: Summary
    repositories: dict[str, Summary]
    misses: list[Miss]  # The first ranker's most common ones.


def summarize(findings: Mapping[str, Findings], sample: int, seed: int) -> Results:
    found = list(findings.values())
    each = {printable(name): _summary([one]) for name, one in findings.items()}
    return Results(found[0].rankers, found[0].confidences, sample, seed, _summary(found), each, _misses(findings))


def _summary(found: Sequence[Findings]) -> Summary:
    def kind(outcome: Outcome) -> str | None:
        return None if outcome.more_letters else outcome.kind

    return Summary(
        sum(one.files for one in found),
        sum(one.calls for one in found),
        sum(one.resolved_calls for one in found),
        _split(found, Kind, kind),
        _split(found, Kind, lambda o: None if o.origin is Origin.UNRESOLVED else kind(o)),
        _split(found, Kind, kind, lambda o: o.rank_in_whole_list),
        _split(found, Origin, lambda o: o.origin if kind(o) is Kind.CALL else None),
        _split(found, map(str, (0, *MORE_LETTERS)), lambda o: str(o.more_letters) if o.kind is Kind.CALL else None),
        {place: rows for place, kinds in _GHOST_PLACES.items() if (rows := _ghost_text(found, kinds))},
    )


def _split(
    found: Sequence[Findings],
    rows: Iterable[str],
    row_of: Callable[[Outcome], str | None],
    rank_of: Callable[[Outcome], int] = lambda outcome: outcome.rank,
) -> Split:
    ranks: dict[str | None, dict[str, dict[int, list[int]]]] = defaultdict(lambda: defaultdict(dict))
    for repository, one in enumerate(found):
        for outcome in one.outcomes:
            ranks[row_of(outcome)][outcome.ranker].setdefault(repository, []).append(rank_of(outcome))
    return {
        str(row): {name: accuracy(list(ranks[row][name].values())) for name in found[0].rankers if name in ranks[row]}
        for row in rows
        if row in ranks
    }


def _ghost_text(found: Sequence[Findings], kinds: set[SiteKind]) -> dict[str, list[GhostText]]:
    by_ranker = {}
    for ranker in found[0].rankers:
        each = ([ghost for ghost in one.ghosts if ghost.ranker == ranker and ghost.site_kind in kinds] for one in found)
        if samples := list(filter(None, each)):
            by_ranker[ranker] = [_at_threshold(samples, threshold) for threshold in found[0].thresholds]
    return by_ranker


def _at_threshold(samples: Sequence[Sequence[GhostOutcome]], threshold: float) -> GhostText:
    shown = estimate([threshold in ghost.shown_at for ghost in sample] for sample in samples)
    right = [[ghost.is_right for ghost in sample if threshold in ghost.shown_at] for sample in samples]
    return GhostText(threshold, sum(map(len, samples)), shown, estimate(filter(None, right)) if any(right) else None)


def _misses(findings: Mapping[str, Findings]) -> list[Miss]:
    alike: dict[tuple[Kind, str], list[tuple[str, Mistake]]] = defaultdict(list)
    for name, one in findings.items():
        for mistake in one.mistakes:
            alike[mistake.kind, mistake.written].append((name, mistake))
    misses = []
    for what, cases in sorted(alike.items(), key=lambda item: -len(item[1]))[:MISSES_LISTED]:
        offered = mode(mistake.offered for _, mistake in cases)
        name, first = next(case for case in cases if case[1].offered == offered)
        line = 1 + len(re.findall(rb"\r\n?|\n", read_source(first.path)[: first.offset]))
        file = Path(name, os.path.relpath(first.path, findings[name].root))
        misses.append(Miss(*what, offered, len(cases), f"{printable(file)}:{line}"))
    return misses
