"""Set the new model beside the shipped and the previous one, on the held-out code."""

import gc
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from math import ceil, sqrt
from pathlib import Path
from random import Random
from statistics import fmean, pstdev
from typing import NamedTuple

from nextcall_model.encoding import Encoder
from nextcall_model.ranker import Ranker
from nextcall_model.ranking import rank
from nextcall_model.usage import Usage
from nextcall_training.display import Display
from nextcall_training.evaluation import examine, summarize
from nextcall_training.evaluation.examination import position_of
from nextcall_training.evaluation.questions import Kind, Origin, Question
from nextcall_training.evaluation.report import write_report
from nextcall_training.evaluation.sampling import draw
from nextcall_training.repository import Repository
from nextcall_training.team.jobs import Opened
from nextcall_training.team.preparation import Prepared
from nextcall_training.team.store import Store

SHIPPED, PREVIOUS, NEW = "Shipped", "Previous", "New"
SITES = 1_200
TOLERANCE = 0.01
_REPORT_SITES = 400
_FEWEST_FILES = 50
_AS_NEW, _WITH_HISTORY = "As a new workspace", "With its own history"
_ORIGINS = {Origin.PROJECT: "team's code", Origin.LIBRARY: "libraries", Origin.JDK: "JDK"}
_ALL = "all"


class Outcome(NamedTuple):
    situation: str
    origin: str
    model: str
    is_first: bool


class Comparison:
    def __init__(self) -> None:
        # By situation and origin, then by model. All models have the same calls, in the same order.
        self.hits: dict[tuple[str, str], dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))

    def add(self, outcomes: Iterable[Outcome]) -> None:
        for situation, origin, model, is_first in outcomes:
            for row in (origin, _ALL):
                self.hits[situation, row][model].append(is_first)

    def show(self, display: Display) -> None:
        rows, models = [], list(self.hits[_AS_NEW, _ALL])
        for situation in (_AS_NEW, _WITH_HISTORY):
            for origin in (*_ORIGINS.values(), _ALL):
                if hits := self.hits.get((situation, origin)):
                    gain = 100 * (fmean(hits[NEW]) - fmean(hits[SHIPPED]))
                    shares = (f"{fmean(hits[model]):.1%}" for model in models)
                    rows.append((situation, origin, f"{len(hits[NEW]):,}", *shares, f"{gain:+.1f}"))
        display.table(
            "Top-1 on held-out code", ("Situation", "Calls to", "Calls", *models, "Gain"), rows, text_columns=2
        )

    def scores(self) -> dict[str, float]:
        named = {"held_out_top1_as_new": _AS_NEW, "held_out_top1_with_history": _WITH_HISTORY}
        return {name: round(fmean(self.hits[situation, _ALL][NEW]), 4) for name, situation in named.items()}

    def shortfall(self, rival: str) -> str | None:
        """How the new model is worse than the rival, if it is."""
        for origin in (_ALL, _ORIGINS[Origin.JDK]):
            rows = [hits for (_, row_origin), hits in self.hits.items() if row_origin == origin]
            losses = [old - new for hits in rows for old, new in zip(hits[rival], hits[NEW], strict=True)]
            # JDK calls may be few, and a nightly run must not fail by chance.
            noise = 2 * pstdev(losses) / sqrt(len(losses)) if losses and origin != _ALL else 0
            if losses and fmean(losses) > max(TOLERANCE, noise):
                points = 100 * fmean(losses)
                return f"its top-1 on {origin} calls is {points:.1f} points below the {rival.lower()} one's"
        return None


def compare(prepared: Prepared, models: Mapping[str, Ranker], store: Store, seed: int, display: Display) -> Comparison:
    comparison, size = Comparison(), ceil(SITES / len(prepared.held_out))
    with display.bar("Comparing models", size * len(prepared.held_out)) as advance:
        for _, repository, held_out in _held_out(prepared, store):
            asked = 0
            for outcomes in rank_calls(repository, held_out, models, size, seed):
                comparison.add(outcomes)
                advance(1)
                asked += 1
            advance(size - asked)
    return comparison


def rank_calls(
    repository: Repository, paths: Sequence[Path], models: Mapping[str, Ranker], size: int, seed: int
) -> Iterator[list[Outcome]]:
    """The outcomes for each of a sample of the resolved calls after a dot in these files."""
    as_new = {name: _usage(repository, paths, model).without(paths) for name, model in models.items()}
    # A team's table is large, and where the whole repository is held out one serves both situations.
    is_whole = set(paths) >= {path for path, usage in repository.usage.files.items() if usage.resolved_calls}
    teams = {
        name: (as_new[name] if is_whole else _usage(repository, repository.paths, model)).team
        for name, model in models.items()
    }
    some = Random(seed).sample(paths, min(len(paths), max(_FEWEST_FILES, size // 4)))
    for member, questions in draw(repository, sorted(some), size, seed):
        encoders = {}
        for name in models:
            encoders[_AS_NEW, name] = Encoder(member.trace, as_new[name])
            encoders[_WITH_HISTORY, name] = Encoder(member.trace, replace(member.scopes, team=teams[name]))
        for question in questions:
            if question.kind is Kind.CALL and (origin := _ORIGINS.get(question.origin)):
                yield [
                    Outcome(situation, origin, name, _is_first(question, encoder, models[name]))
                    for (situation, name), encoder in encoders.items()
                ]


def _is_first(question: Question, encoder: Encoder, ranker: Ranker) -> bool:
    rivals = filter(question.is_contested_by, rank(encoder, ranker, question.site))
    return position_of(question, list(rivals)) == 1


def report(prepared: Prepared, new: Ranker, store: Store, seed: int, path: Path) -> None:
    """The page that `nextcall evaluate` would write for the new model, with the held-out code as the workspace."""
    findings, size = {}, ceil(_REPORT_SITES / len(prepared.held_out))
    for name, repository, held_out in _held_out(prepared, store):
        opened = Repository.indexed(repository.workspace, _usage(repository, held_out, new))
        findings[name] = examine(opened, {NEW: new}, size, seed)
    write_report(summarize(findings, size, seed), path)


def _held_out(prepared: Prepared, store: Store) -> Iterator[tuple[str, Repository, list[Path]]]:
    for each in prepared.repositories:
        if files := prepared.held_out.get(each.name):
            gc.collect()  # The tables made for the last one are held by cycles.
            yield each.name, Opened(store, each.view).repository, [file.path for file in files]


def _usage(repository: Repository, paths: Iterable[Path], model: Ranker) -> Usage:
    """As a server with this model has it, when these files are its workspace."""
    usage = Usage()
    usage.update({path: repository.usage.files[path] for path in paths})
    usage.use_team(model.team_counts)
    return usage
