"""From the places that the user named to shards of examples and the team's counts."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
import xxhash

from nextcall_model.counting import FileUsage
from nextcall_model.team_counts import KEY_BYTES, TeamCounts, write_team_counts
from nextcall_training.display import Display
from nextcall_training.shards import Block
from nextcall_training.team import TeamError, jobs
from nextcall_training.team.jobs import CALLS_PER_FILE, Counted
from nextcall_training.team.options import Options
from nextcall_training.team.sources import obtain
from nextcall_training.team.store import Store, key_of
from nextcall_training.team.survey import Surveyed, describe, survey
from nextcall_training.team.workers import Workers, dask_cluster, local_processes

MIN_CALLS = 200
MAX_COUNTS_BYTES = 48_000_000  # The server holds them twice over.
_HELD_OUT_SHARE = 0.15
_MOST_HELD_OUT = 0.4
_MIN_HELD_OUT_CALLS = 1_000  # Of whole repositories, unless that is most of the team's.
_VALIDATION_CALLS = 3_000


@dataclass(frozen=True)
class Prepared:
    repositories: list[Surveyed]
    held_out: dict[str, list[Counted]]  # By repository: all its files, or some.
    training: list[Block]
    validation: list[Block]


def prepare(options: Options, store: Store, model: Path, display: Display) -> Prepared:
    """Writes the team's counts into the folder `model`."""
    with dask_cluster(options.scheduler) if options.scheduler else local_processes(options.jobs) as executor:
        workers = Workers(executor, store, display)
        sources = sorted({obtain(place, store.checkouts) for place in options.places})
        surveyed = survey(sources, options.layout_of, workers)
        describe(surveyed, display)
        repositories = [each for each in surveyed if each.resolved_calls]
        calls, files = sum(r.resolved_calls for r in repositories), sum(len(_with_calls(r)) for r in repositories)
        if calls < MIN_CALLS or files < 2:
            raise TeamError(
                f"too few calls to learn from ({calls} resolved; it takes {MIN_CALLS}, in two files or more):"
                " add repositories, or keep the shipped model, which adapts to the open workspace"
            )
        write_team_counts(model, _team_counts(repositories, store, display))
        held_out = _hold_out(repositories, options.seed, display)
        return _extract(repositories, held_out, options, model, workers)


def shuffled(files: Mapping[str, Iterable[Counted]], seed: int) -> list[Counted]:
    """A file's place depends on its name alone, so that a sample stays much the same from night to night."""
    named = [(_lot(name, file.path.parts[-3:], seed), file) for name, own in files.items() for file in own]
    return [file for _, file in sorted(named)]


def first_calls(files: Iterable[Counted], calls: float, per_file: float = float("inf")) -> list[Counted]:
    """As many of the first files as it takes to have that many calls."""
    taken = []
    for file in files:
        if calls <= 0:
            break
        taken.append(file)
        calls -= min(file.resolved_calls, per_file)
    return taken


def _lot(name: str, parts: Sequence[str], seed: int) -> int:
    return xxhash.xxh3_64_intdigest(os.fsencode(f"{seed} {name} {'/'.join(parts)}"))


def _with_calls(repository: Surveyed) -> list[Counted]:
    return [file for file in repository.files if file.resolved_calls]


def _team_counts(repositories: Sequence[Surveyed], store: Store, display: Display) -> TeamCounts:
    counts: TeamCounts = {}
    files, size = shuffled({each.name: _with_calls(each) for each in repositories}, seed=0), 0
    for taken, file in enumerate(files):
        usage = store.read(file.key, FileUsage)
        keys = b"".join(member.keys for member in usage.members.values())
        size += len(keys)
        if size > MAX_COUNTS_BYTES:
            display.say(f"A model holds {MAX_COUNTS_BYTES // KEY_BYTES:,} counts: those of {taken:,} random files.")
            break
        # Sorted, so that the model does not tell in what order a file's calls stand.
        merged = np.frombuffer(counts.get(usage.identity, b"") + keys, np.uint32)
        counts[usage.identity] = np.sort(merged).tobytes()
    return counts


def _hold_out(repositories: Sequence[Surveyed], seed: int, display: Display) -> dict[str, list[Counted]]:
    """Whole repositories, if some are big enough to judge by and small enough to spare."""
    total, calls, whole = sum(each.resolved_calls for each in repositories), 0, {}
    enough = min(_MIN_HELD_OUT_CALLS, _HELD_OUT_SHARE * total)
    for each in sorted(repositories, key=lambda each: _lot(each.name, (), seed)):
        if calls < min(_HELD_OUT_SHARE * total, 3 * _VALIDATION_CALLS) and (
            calls + each.resolved_calls <= _MOST_HELD_OUT * total
        ):
            whole[each.name], calls = _with_calls(each), calls + each.resolved_calls
    if calls >= enough:
        display.say(f"Holding out {', '.join(sorted(whole))}, to judge the model by.")
        return whole
    files = shuffled({each.name: _with_calls(each) for each in repositories}, seed)
    spare = [file for file in files if file.resolved_calls <= total / 2]
    chosen = set(first_calls(spare[: len(files) - 1], min(_HELD_OUT_SHARE * total, 3 * _VALIDATION_CALLS)))
    display.say(f"Holding out {len(chosen):,} of {len(files):,} files, since no whole repository can be spared.")
    return {each.name: own for each in repositories if (own := [file for file in each.files if file in chosen])}


def _extract(
    repositories: list[Surveyed], held_out: dict[str, list[Counted]], options: Options, model: Path, workers: Workers
) -> Prepared:
    apart = {file for files in held_out.values() for file in files}
    rest = shuffled(
        {r.name: [file for file in _with_calls(r) if file not in apart] for r in repositories}, options.seed
    )
    training = {file.path for file in first_calls(rest, options.sample or float("inf"), CALLS_PER_FILE)}
    validation = {f.path for f in first_calls(shuffled(held_out, options.seed), _VALIDATION_CALLS, CALLS_PER_FILE)}

    version, wanted, work = key_of([file.key for r in repositories for file in r.files]), training | validation, []
    for each in repositories:
        team = tuple(other.name for other in repositories if other is not each)
        view = msgspec.structs.replace(each.view, team=team, counts_folder=model, counts_version=version)
        work.append((view, [file.path for file in each.files if file.path in wanted]))
    extracted = [file for files in workers.map("Extracting examples", jobs.extract, work) for file in files]
    prepared = Prepared(
        repositories,
        held_out,
        [block for file in extracted if file.path in training for block in file.blocks],
        [block for file in extracted if file.path in validation for block in file.blocks],
    )
    if not prepared.training or not prepared.validation:
        raise TeamError("too few calls gave an example to learn from: add repositories, or their missing libraries")
    new = sum(file.is_new for file in extracted)
    workers.display.say(
        f"Training on {sum(block.size for block in prepared.training):,} examples from {len(training):,} of"
        f" {len(rest):,} files. Files extracted: {new:,}; from the cache: {len(extracted) - new:,}."
    )
    return prepared
