"""A Nextcall model on the paper's calls."""

from collections.abc import Sequence
from random import Random

from nextcall_model.ranking import Scorer, rank
from nextcall_training.evaluation.examination import position_of
from nextcall_training.evaluation.questions import Kind, Question, questions_in
from nextcall_training.files import printable
from nextcall_training.paper.sentences import Call
from nextcall_training.repository import Repository


def rank_sample(repository: Repository, scorer: Scorer, calls: Sequence[Call], size: int, seed: int) -> dict[int, int]:
    """Ranks by each drawn call's position in `calls`. A size of 0 takes them all.

    A method is ranked among methods, and a constructor among the classes after `new`.
    """
    drawn = sorted(Random(seed).sample(range(len(calls)), min(size or len(calls), len(calls))))
    wanted: dict[str, dict[int, int]] = {}
    for position in drawn:
        wanted.setdefault(calls[position].file, {})[calls[position].offset] = position
    ranks, root = dict.fromkeys(drawn, 0), repository.workspace.project.roots[0]
    for path in repository.paths:
        positions = wanted.get(printable(path.relative_to(root).as_posix()))
        for member in repository.members(path) if positions else ():
            for question in filter(_is_call, questions_in(member.trace)):
                if positions and (offset := member.start + question.site.offset) in positions:
                    rivals = filter(question.is_contested_by, rank(member.encoder, scorer, question.site))
                    ranks[positions[offset]] = position_of(question, list(rivals))
    return ranks


def _is_call(question: Question) -> bool:
    return question.kind in (Kind.CALL, Kind.BARE_CALL, Kind.CONSTRUCTOR)
