"""A seeded, uniform sample of each kind of question, drawn in one walk of the repository."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from random import Random
from typing import NamedTuple

from nextcall_analysis.semantics.classes import ClassInfo
from nextcall_training.evaluation.questions import Kind, Question, questions_in
from nextcall_training.repository import Repository, WalkedMember


class _Drawn(NamedTuple):
    position: int
    member: WalkedMember
    local_classes: dict[str, ClassInfo]
    question: Question


def draw(
    repository: Repository, paths: Iterable[Path], size: int, seed: int
) -> Iterator[tuple[WalkedMember, list[Question]]]:
    """At most `size` questions of each kind, or all of them if it is 0. Each member is valid until the next."""
    members = (member for path in paths for member in repository.members(path))
    if not size:
        yield from ((member, list(questions_in(member.trace))) for member in members)
        return
    random, seen = Random(seed), Counter[Kind]()
    reservoirs: dict[Kind, dict[int, _Drawn]] = defaultdict(dict)
    for position, member in enumerate(members):
        for question in questions_in(member.trace):
            count = seen[question.kind]
            seen[question.kind] += 1
            if (slot := count if count < size else random.randint(0, count)) < size:
                reservoirs[question.kind][slot] = _Drawn(position, member, member.trace.index.local_classes, question)

    drawn = sorted((entry for kept in reservoirs.values() for entry in kept.values()), key=lambda e: e.position)
    for _, (first, *others) in groupby(drawn, key=lambda entry: entry.position):
        first.member.trace.index.local_classes = first.local_classes  # Later walks have replaced them.
        yield first.member, [entry.question for entry in (first, *others)]
