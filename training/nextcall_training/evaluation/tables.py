"""Results as tables of text, which the terminal and the HTML report both show."""

from collections.abc import Iterator
from typing import NamedTuple

from nextcall_training.evaluation.estimates import Accuracy, Estimate
from nextcall_training.evaluation.questions import Kind, Origin
from nextcall_training.evaluation.results import EVERYWHERE, GhostText, Results, Split

LABELS: dict[str, str] = {
    Kind.CALL: "Call after a dot",
    Kind.FIELD: "Field after a dot",
    Kind.NEXT_STATEMENT: "Next statement",
    Kind.WHOLE_CALL: "Whole call as a value",
    Kind.BARE_CALL: "No receiver, one letter",
    Kind.CONSTRUCTOR: "Constructor",
    Kind.REFERENCE: "Method reference",
    Origin.JDK: "JDK",
    Origin.LIBRARY: "Library",
    Origin.PROJECT: "Project",
    Origin.UNRESOLVED: "Unresolved",
}
ABSENT = "-"


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]
    text_columns: int = 1  # The others hold figures.

    def markdown(self) -> str:
        rule = ["---" if column < self.text_columns else "---:" for column in range(len(self.header))]
        lines = (" | ".join(cell.replace("|", r"\|") for cell in row) for row in (self.header, rule, *self.rows))
        return "".join(f"| {line} |\n" for line in lines)


def percent(share: Estimate | None) -> str:
    return f"{100 * share.value:.1f}" if share else ABSENT


def with_margin(share: Estimate | None) -> str:
    if not share:
        return ABSENT
    return f"{percent(share)} ±{100 * max(share.high - share.value, share.value - share.low):.1f}"


def top1_and_top5(found: Accuracy) -> str:
    return f"{percent(found.top1)} / {percent(found.top5)}"


def introduction(results: Results) -> str:
    mean, count = results.mean, len(results.repositories)
    drawn = f"Up to {results.sample:,} sites of each kind, seed {results.seed}" if results.sample else "Every site"
    return (
        f"{mean.files:,} files with {mean.calls:,} calls, {mean.resolved_calls / (mean.calls or 1):.1%} resolved. "
        + drawn
        + (f", from each of {count} repositories, which weigh the same. " if count > 1 else ". ")
        + "Figures are in percent, and ± is the 95% interval."
    )


def tables(results: Results) -> Iterator[Table]:
    mean = results.mean
    yield comparison(results, "Top-1 / top-5, by kind of site", "Site", labelled(mean.kinds))
    yield in_detail(results)
    if Kind.CALL in mean.kinds:
        yield comparison(results, "Calls after a dot, by the method's origin", "Origin", labelled(mean.origins))
        yield comparison(results, "Calls after a dot, by letters typed", "Letters", mean.letters)
        if len(results.repositories) > 1:
            yield by_repository(results)
    if mean.ghost_text:
        yield ghost_text_by_threshold(results)
        yield ghost_text_by_place(results)


def labelled(split: Split) -> Split:
    return {LABELS[row]: by_ranker for row, by_ranker in split.items()}


def comparison(results: Results, title: str, heading: str, split: Split) -> Table:
    rows = [
        [
            row,
            f"{found[results.rankers[0]].sites:,}",
            *(top1_and_top5(found[r]) if r in found else ABSENT for r in results.rankers),
        ]
        for row, found in split.items()
    ]
    return Table(title, [heading, "Sites", *results.rankers], rows)


def by_repository(results: Results) -> Table:
    split = {name: one.kinds[Kind.CALL] for name, one in results.repositories.items() if Kind.CALL in one.kinds}
    return comparison(results, "Calls after a dot, by repository", "Repository", split)


def in_detail(results: Results) -> Table:
    ranker, mean, rows = results.rankers[0], results.mean, []
    for kind, by_ranker in mean.kinds.items():
        found = by_ranker[ranker]
        figures = [*map(with_margin, (found.top1, found.top5, found.mrr)), *map(percent, (found.top10, found.listed))]
        others = (split.get(kind) for split in (mean.resolved, mean.whole_list))
        rows.append([LABELS[kind], *figures, *(top1_and_top5(other[ranker]) if other else ABSENT for other in others)])
    header = ["Site", "Top-1", "Top-5", "MRR", "Top-10", "Listed", "Resolved only", "In the whole list"]
    return Table(f"In detail: {ranker}", header, rows)


def _ghost_cells(row: GhostText) -> list[str]:
    return [with_margin(row.right), percent(row.shown)]


def ghost_text_by_threshold(results: Results) -> Table:
    by_ranker = results.mean.ghost_text[EVERYWHERE]
    header = [f"{ranker}: {measure}" for ranker in by_ranker for measure in ("right", "shown")]
    rows = [
        [f"{level[0].threshold:g}", *(cell for row in level for cell in _ghost_cells(row))]
        for level in zip(*by_ranker.values(), strict=True)
    ]
    return Table("Ghost text, by threshold", ["Threshold", *header], rows)


def ghost_text_by_place(results: Results) -> Table:
    """At the first ranker's own threshold, or else at even odds."""
    ranker = results.rankers[0]
    threshold = results.confidences.get(ranker, 0.5)
    rows = [
        [place.replace("_", " ").capitalize(), f"{row.sites:,}", *_ghost_cells(row)]
        for place, by_ranker in results.mean.ghost_text.items()
        for row in by_ranker[ranker]
        if row.threshold == threshold
    ]
    return Table(f"Ghost text, by place: {ranker} at {threshold:g}", ["Place", "Sites", "Right", "Shown"], rows)


def misses(results: Results) -> Table:
    rows = [[LABELS[m.kind], m.written, m.offered or "(nothing)", m.example, str(m.count)] for m in results.misses]
    header = ["Site", "Written", "Most often offered", "Example", "Times"]
    return Table(f"The most common misses: {results.rankers[0]}", header, rows, 4)
