"""What the user sees of a run: results on standard output, progress and warnings on standard error."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn
from rich.table import Column, Table

from nextcall_training.files import printable

_WIDEST = 1000  # A narrow terminal wraps the lines, where a narrow table would cut its figures short.


class Display:
    def __init__(self, quiet: bool = False) -> None:
        plain = partial(Console, markup=False, emoji=False, highlight=False, quiet=quiet)
        self._out, self._errors = plain(width=_WIDEST), plain(stderr=True)
        self._warned: set[str] = set()

    def say(self, line: str) -> None:
        self._out.print(printable(line), soft_wrap=True)

    def warn(self, line: str) -> None:
        if line not in self._warned:
            self._warned.add(line)
            self._errors.print(printable(f"nextcall: warning: {line}"), soft_wrap=True)

    def table(self, title: str, headings: Sequence[str], rows: Iterable[Sequence[str]], text_columns: int = 1) -> None:
        columns = (Column(text, justify="left" if at < text_columns else "right") for at, text in enumerate(headings))
        table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=0)
        for row in rows:
            table.add_row(*row)
        self._out.print(f"\n{title}", style="bold")
        self._out.print(table)

    @contextmanager
    def bar(self, title: str, total: int) -> Iterator[Callable[[int], None]]:
        time_left = TimeRemainingColumn(elapsed_when_finished=True)
        columns = TextColumn(f"{title:20}", markup=False), BarColumn(), MofNCompleteColumn(), time_left
        with Progress(*columns, console=self._errors, refresh_per_second=2, redirect_stdout=False) as progress:
            yield partial(progress.advance, progress.add_task(title, total=total))
