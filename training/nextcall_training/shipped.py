"""Rebuild the shipped model from its pinned corpus: `python -m nextcall_training.shipped WORK_FOLDER`."""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer
from rich.progress import Progress, track

from nextcall_analysis.project.model import Module, Project
from nextcall_model.batch import Batcher
from nextcall_model.encoding import SIGNALS
from nextcall_model.manifest import FORMAT_VERSION, SHIPPED_MODEL, Dimensions, Manifest
from nextcall_training.corpus import CorpusProject, fetch_corpus
from nextcall_training.examples import examples_of
from nextcall_training.repository import Repository
from nextcall_training.shards import blocks_of, write_shard

CALLS_PER_PROJECT = 20_000  # Times its weight, so that no one style prevails.
CALLS_PER_VALIDATION_PROJECT = 7_000


def open_project(entry: CorpusProject) -> Repository:
    module = Module(entry.name, (entry.root,), entry.libraries)
    return Repository(
        Project((entry.root,), (module,)), sorted(entry.root.rglob("*.java")), partial(print, file=sys.stderr)
    )


def extract(entry: CorpusProject, folder: Path) -> Path:
    shard = folder / f"{entry.name}.parquet"
    if not shard.exists():
        repository = open_project(entry)
        wanted = CALLS_PER_VALIDATION_PROJECT if entry.validation else CALLS_PER_PROJECT * entry.weight
        share = wanted / repository.calls
        members = (member for path in repository.paths for member in repository.members(path, share))
        write_shard(shard, (example for member in members for example in examples_of(member, entry.validation)))
    return shard
