"""Results as one HTML page that loads nothing and runs nothing."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from nextcall_training.evaluation import tables
from nextcall_training.evaluation.results import EVERYWHERE, Results


def write_report(results: Results, path: Path) -> None:
    loader = PackageLoader("nextcall_training.evaluation", ".")
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    page = environment.get_template("report.html").render(
        results=results,
        introduction=tables.introduction(results),
        kinds=tables.labelled(results.mean.kinds),
        origins=tables.labelled(results.mean.origins),
        ghost_text=results.mean.ghost_text.get(EVERYWHERE, {}),
        tables=[*tables.tables(results), tables.misses(results)],
        percent=tables.percent,
    )
    path.write_text(page, encoding="utf-8")
