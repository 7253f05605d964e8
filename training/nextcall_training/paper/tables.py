"""Each experiment as a table."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from nextcall_model.ranker import Ranker
from nextcall_training.evaluation.tables import ABSENT, Table
from nextcall_training.paper.experiments import Experiments, Shape
from nextcall_training.paper.published import BY_PROJECT, BY_SHAPE, STUDIED
from nextcall_training.paper.sentences import CONSTRUCTOR, tested_calls
from nextcall_training.paper.suggestion import Ranks

_EPOCHS_SHOWN = (1, 2, 3, 5, 10, 20)

Figure = float | None  # An int is a count, and a float a percentage.


def top(k: int, ranks: Sequence[int]) -> Figure:
    return 100 * fmean(0 < rank <= k for rank in ranks) if ranks else None


def _plain(ranks: Sequence[Ranks]) -> list[int]:
    return [found.plain for found in ranks]


def _seen(ranks: Sequence[Ranks]) -> list[Ranks]:
    """The calls whose word is in the vocabulary."""
    return [found for found in ranks if found.plain]


def _scores(ranks: Sequence[Ranks]) -> list[Figure]:
    typed = [found.two_letters for found in ranks]
    return [len(ranks), *(top(k, _plain(ranks)) for k in (1, 5, 10, 20)), top(1, typed)]


@dataclass
class Tables:
    experiments: Experiments
    shape: Shape
    epochs: int

    def leave_one_out(self) -> Iterator[Table]:
        def unseen_left_out(name: str) -> list[Figure]:
            calls, *shares = BY_PROJECT.get(name) or (None,) * 5
            top1, top5, top10, typed = (share and float(share) for share in shares)
            theirs = [calls, top1, top5, top10, None, typed]
            return [figure for pair in zip(theirs, _scores(_seen(self._ranks(name))), strict=True) for figure in pair]

        def unseen_missed(name: str) -> list[Figure]:
            by_frequency = self.experiments.by_frequency(name)
            return [*_scores(self._ranks(name)), *(top(1, _plain(r)) for r in (by_frequency, _seen(by_frequency)))]

        measures = ["Calls", "Top-1", "Top-5", "Top-10", "Top-20", "Two letters"]
        paired = [f"{measure}: {source}" for measure in measures for source in ("paper", "ours")]
        yield self._by_project("One project held out, unseen words left out", paired, unseen_left_out)
        header = [*measures, "Top-1 by frequency", "The same, unseen left out"]
        yield self._by_project("One project held out, unseen words counted as misses", header, unseen_missed)

    def by_epoch(self, name: str, last: int) -> Table:
        epochs = sorted({epoch for epoch in (*_EPOCHS_SHOWN, self.epochs, last) if epoch <= last})
        runs = self.experiments.held_out(name, self.shape, epochs).values()
        rows = {f"Top-{k}": [top(k, _plain(_seen(ranks))) for ranks in runs] for k in (1, 5)}
        return _table(f"By epoch, on {name}, unseen words left out", ["Epoch", *map(str, epochs)], rows)

    def by_shape(self, name: str) -> Table:
        layers, units = self.shape
        rows = {}
        for shape in (*(Shape(count, units) for count in (1, 2, 3)), Shape(layers, 2 * units)):
            published = BY_SHAPE.get(shape) if name == STUDIED else None
            ours = _plain(_seen(self._ranks(name, shape)))
            rows[f"{shape.layers} x {shape.units}"] = [published and float(published), top(1, ours), top(5, ours)]
        header = ["Layers x units", "Top-1: paper", "Top-1: ours", "Top-5: ours"]
        return _table(f"By size, on {name}, unseen words left out", header, rows)

    def side_by_side(self, ranker: Ranker, sample: int) -> Iterator[Table]:
        def row(name: str, with_constructors: bool) -> list[Figure]:
            calls, lstm = tested_calls(self.experiments.sentences[name]), self._ranks(name)
            ranks = self.experiments.by_model(name, ranker, sample)
            drawn = [n for n in ranks if with_constructors or calls[n].method != CONSTRUCTOR]
            theirs = [lstm[n].plain if with_constructors else lstm[n].without_constructors for n in drawn]
            ours = [ranks[n] for n in drawn]
            seen = [[rank for rank, known in zip(r, theirs, strict=True) if known] for r in (theirs, ours)]
            return [len(drawn), *(top(k, r) for k in (1, 5) for r in (theirs, ours)), *(top(1, r) for r in seen)]

        measures = ("Top-1", "Top-5", "Top-1, unseen left out")
        header = ["Calls", *(f"{measure}: {system}" for measure in measures for system in ("LSTM", "Nextcall"))]
        yield self._by_project("Side by side, without constructors", header, lambda name: row(name, False))
        yield self._by_project("Side by side, with constructors", header, lambda name: row(name, True))

    def _ranks(self, name: str, shape: Shape | None = None) -> list[Ranks]:
        return self.experiments.held_out(name, shape or self.shape, [self.epochs])[self.epochs]

    def _by_project(self, title: str, header: Sequence[str], row: Callable[[str], Sequence[Figure]]) -> Table:
        rows = {name: row(name) for name in self.experiments.sentences}
        overall = [_overall(column) for column in zip(*rows.values(), strict=True)]
        return _table(title, ["Project", *header], {**rows, "**Total or mean**": overall})


def _overall(column: Sequence[Figure]) -> Figure:
    figures = [figure for figure in column if figure is not None]
    if not figures:
        return None
    return sum(figures) if isinstance(figures[0], int) else fmean(figures)


def _table(title: str, header: Sequence[str], rows: Mapping[str, Sequence[Figure]]) -> Table:
    """A column with no figures is left out."""
    filled = [n for n, column in enumerate(zip(*rows.values(), strict=True)) if set(column) != {None}]
    cells = [[name, *(_written(row[n]) for n in filled)] for name, row in rows.items()]
    return Table(title, [header[0], *(header[1 + n] for n in filled)], cells)


def _written(figure: Figure) -> str:
    if figure is None:
        return ABSENT
    return f"{figure:,}" if isinstance(figure, int) else f"{figure:.1f}"
