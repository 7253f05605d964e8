"""Set the new model beside the shipped and the previous one, on the held-out code."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import ceil, sqrt
from pathlib import Path
from statistics import fmean, pstdev
from typing import NamedTuple

from nextcall_analysis.sites.site import Trace
from nextcall_model.encoding import Encoder
from nextcall_model.ranker import Ranker
from nextcall_model.ranking import rank
from nextcall_model.team_counts import TeamCounts, read_team_counts
from nextcall_model.usage import Usage
from nextcall_training.evaluation import examine, summarize
from nextcall_training.evaluation.examination import position_of
from nextcall_training.evaluation.questions import Kind, Origin, Question, questions_in
from nextcall_training.evaluation.report import write_report
from nextcall_training.evaluation.sampling import draw
from nextcall_training.repository import Repository
from nextcall_training.team.display import Display
from nextcall_training.team.jobs import Opened
from nextcall_training.team.preparation import Prepared, first_calls, shuffled
from nextcall_training.team.store import Store

SHIPPED, PREVIOUS, NEW = "Shipped", "Previous", "New"
SITES = 1_500
TOLERANCE = 0.01
_REPORT_SITES = 500
_AS_NEW, _WITH_HISTORY = "As a new workspace", "With its own history"
_ORIGINS = {Origin.PROJECT: "team's code", Origin.LIBRARY: "libraries", Origin.JDK: "JDK"}
_ALL = "all"


class Model(NamedTuple):
    ranker: Ranker
    counts: TeamCounts

    @classmethod
    def load(cls, folder: Path) -> "Model":
        return cls(Ranker(folder), read_team_counts(folder))


@dataclass(frozen=True)
class Comparison:
    # By situation and origin, then by model: whether each call was ranked first. All models have the same calls.
    hits: Mapping[tuple[str, str], Mapping[str, Sequence[bool]]]

    def show(self, display: Display) -> None:
        rows, models = [], list(self.hits[_AS_NEW, _ALL])
        for situation in (_AS_NEW, _WITH_HISTORY):
            for origin in (*_ORIGINS.values(), _ALL):
                if hits := self.hits.get((situation, origin)):
                    gain = 100 * (fmean(hits[NEW]) - fmean(hits[SHIPPED]))
                    shares = (f"{fmean(hits[model]):.1%}" for model in models)
                    rows.append((situation, origin, f"{len(hits[NEW]):,}", *shares, f"{gain:+.1f}"))
        display.table(("Top-1 on held-out code", "Calls to", "Calls", *models, "Gain"), rows, text_columns=2)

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
                return (
                    f"its top-1 on {origin} calls is {100 * fmean(losses):.1f} points below the {rival.lower()} one's"
                )
        return None


def compare(prepared: Prepared, models: Mapping[str, Model], store: Store, seed: int, display: Display) -> Comparison:
    hits: dict[tuple[str, str], dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    sample = {file.path for file in first_calls(shuffled(prepared.held_out, seed), 6 * SITES)}
    size = ceil(SITES / len(prepared.held_out))
    with display.bar("Comparing models", size * len(prepared.held_out)) as advance:
        for _, repository, held_out in _held_out(prepared, store):
            as_new = {n: _usage(repository, held_out, model).without(held_out) for n, model in models.items()}
            teams = {n: _usage(repository, repository.paths, model).team for n, model in models.items()}
            asked = 0
            for member, questions in draw(repository, sorted(sample.intersection(held_out)), size, seed, _calls_in):
                for name, model in models.items():
                    with_history = replace(member.encoder.scopes, team=teams[name])
                    for situation, scopes in ((_AS_NEW, as_new[name]), (_WITH_HISTORY, with_history)):
                        encoder = Encoder(member.trace, scopes)
                        for question in questions:
                            choices = filter(question.is_contested_by, rank(encoder, model.ranker, question.site))
                            is_first = position_of(question, list(choices)) == 1
                            for origin in (_ORIGINS[question.origin], _ALL):
                                hits[situation, origin][name].append(is_first)
                asked += len(questions)
                advance(len(questions))
            advance(size - asked)
    return Comparison(dict(hits))


def report(prepared: Prepared, new: Model, store: Store, seed: int, path: Path) -> None:
    """The page that `nextcall evaluate` would write for the new model, with the held-out code as the workspace."""
    findings, size = {}, ceil(_REPORT_SITES / len(prepared.held_out))
    for name, repository, held_out in _held_out(prepared, store):
        opened = Repository.indexed(repository.workspace, _usage(repository, held_out, new))
        findings[name] = examine(opened, {NEW: new.ranker}, size, seed)
    write_report(summarize(findings, size, seed), path)


def _held_out(prepared: Prepared, store: Store) -> Iterator[tuple[str, Repository, list[Path]]]:
    for each in prepared.repositories:
        if files := prepared.held_out.get(each.name):
            yield each.name, Opened(store, each.view).repository, [file.path for file in files]


def _usage(repository: Repository, paths: Iterable[Path], model: Model) -> Usage:
    """As a server with this model has it, when these files are its workspace."""
    usage = Usage()
    usage.update({path: repository.usage.files[path] for path in paths})
    usage.use_team(model.counts)
    return usage


def _calls_in(trace: Trace) -> Iterator[Question]:
    return (q for q in questions_in(trace) if q.kind in (Kind.CALL, Kind.BARE_CALL) and q.origin in _ORIGINS)
