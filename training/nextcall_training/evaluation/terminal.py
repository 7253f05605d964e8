"""Results for a terminal."""

from rich import box
from rich.console import Console
from rich.table import Column, Table

from nextcall_training.evaluation.results import Results
from nextcall_training.evaluation.tables import introduction, tables

_WIDEST = 1000


def print_results(results: Results) -> None:
    # A narrow terminal wraps the lines, where a narrow table would cut its figures short.
    console = Console(markup=False, emoji=False, highlight=False, width=_WIDEST)
    console.print(introduction(results))
    for table in tables(results):
        columns = (
            Column(heading, justify="left" if position < table.text_columns else "right")
            for position, heading in enumerate(table.header)
        )
        shown = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=0)
        for row in table.rows:
            shown.add_row(*row)
        console.print(f"\n{table.title}", style="bold")
        console.print(shown)
