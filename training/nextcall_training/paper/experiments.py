"""The experiments. Each result is kept in a work folder, so that a stopped run goes on where it was."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec
import xxhash

from nextcall_model.manifest import NETWORK_FILE, read_model_file
from nextcall_model.ranker import Ranker
from nextcall_training.evaluation.folders import open_folder
from nextcall_training.files import whole_file
from nextcall_training.paper.sentences import Sentence, sentences_of, tested_calls
from nextcall_training.paper.side_by_side import rank_sample
from nextcall_training.paper.suggestion import Ranks, ranks_by_frequency, ranks_by_scores

_Kept = TypeVar("_Kept")


class Shape(NamedTuple):
    layers: int
    units: int


class NothingToLearn(Exception):
    """Says in one line why the projects will not do."""


@dataclass
class Experiments:
    projects: Mapping[str, Path]
    libraries: Sequence[Path]
    package: str
    seed: int
    work: Path
    report: Callable[[str], None]

    @cached_property
    def sentences(self) -> dict[str, list[Sentence]]:
        """By project. One with no call to test is left out."""
        found = {}
        for name, root in self.projects.items():
            path = self._path(f"sentences-{name}", root, self.libraries, self.package)
            if not path.exists():
                self.report(f"Reading {name}")
                _keep(path, list(sentences_of(open_folder(root, self.libraries), self.package)))
            found[name] = _kept(path, list[Sentence])
        usable = {name: sentences for name, sentences in found.items() if tested_calls(sentences)}
        for name in sorted(found.keys() - usable.keys()):
            self.report(f"Leaving out {name}: no method has two calls on classes of {self.package}")
        if len(usable) < 2:
            raise NothingToLearn(
                f"two projects must call the classes of {self.package}, and a --library must hold those"
            )
        return usable

    def held_out(self, name: str, shape: Shape, epochs: Sequence[int]) -> dict[int, list[Ranks]]:
        """Trains on the other projects, and tests on this one after each of the epochs."""
        paths = {
            epoch: self._path(f"lstm-{name}-{shape.layers}x{shape.units}-{epoch}", self._corpus_digest, self.seed)
            for epoch in epochs
        }
        if missing := [epoch for epoch, path in paths.items() if not path.exists()]:
            from nextcall_training.paper.language_model import train  # Kept results need no PyTorch.

            tested, models = self.sentences[name], train(self._others(name), *shape, self.seed)
            for epoch, model in zip(range(1, max(missing) + 1), models, strict=False):
                self.report(f"Trained without {name}: {shape.layers} x {shape.units}, epoch {epoch}")
                if epoch in missing:
                    predictions = (scores.numpy() for scores in model.predictions(tested))
                    _keep(paths[epoch], list(ranks_by_scores(model.words, tested, predictions)))
        return {epoch: _kept(path, list[Ranks]) for epoch, path in paths.items()}

    def by_frequency(self, name: str) -> list[Ranks]:
        return list(ranks_by_frequency(self._others(name), self.sentences[name]))

    def by_model(self, name: str, ranker: Ranker, sample: int) -> dict[int, int]:
        network = xxhash.xxh64_hexdigest(read_model_file(ranker.folder, NETWORK_FILE))
        path = self._path(f"model-{name}", self._corpus_digest, network, sample, self.seed)
        if not path.exists():
            self.report(f"Ranking in {name} with {ranker.folder}")
            repository = open_folder(self.projects[name], self.libraries)
            _keep(path, rank_sample(repository, ranker, tested_calls(self.sentences[name]), sample, self.seed))
        return _kept(path, dict[int, int])

    def _others(self, name: str) -> list[Sentence]:
        return [sentence for other, sentences in self.sentences.items() if other != name for sentence in sentences]

    @cached_property
    def _corpus_digest(self) -> str:
        return xxhash.xxh64_hexdigest(msgspec.json.encode(self.sentences))

    def _path(self, title: str, *inputs: object) -> Path:
        """A result is named after its inputs, so that other settings never take it for their own."""
        digest = xxhash.xxh32_hexdigest(msgspec.msgpack.encode(inputs, enc_hook=os.fsencode))
        return self.work / f"{title}-{digest}.json"


def _keep(path: Path, result: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with whole_file(path) as file:
        file.write(msgspec.json.encode(result))


def _kept(path: Path, type_: type[_Kept]) -> _Kept:
    return msgspec.json.decode(path.read_bytes(), type=type_)
