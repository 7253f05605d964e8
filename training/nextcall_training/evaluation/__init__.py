"""How often the name that was written comes first, beside simple baselines. Nothing here needs PyTorch."""

from collections.abc import Collection, Mapping
from pathlib import Path

from nextcall_model.ranking import Scorer
from nextcall_training.evaluation.examination import examine
from nextcall_training.evaluation.results import Results, summarize
from nextcall_training.repository import Repository

__all__ = ["Results", "evaluate", "examine", "summarize"]


def evaluate(
    repositories: Mapping[str, Repository],
    scorers: Mapping[str, Scorer],
    sample: int,
    seed: int,
    paths: Collection[Path] | None = None,
) -> Results:
    """Ranks `sample` sites of each kind in each repository (0 for all), from the files in `paths` if they are given.

    The baselines are added after the scorers, and the misses listed are the first scorer's.
    """
    findings = {name: examine(repository, scorers, sample, seed, paths) for name, repository in repositories.items()}
    return summarize(findings, sample, seed)
