"""`nextcall complete`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from nextcall_server.commands.failure import fail
from nextcall_server.commands.options import real_path


def complete(
    place: Annotated[str, typer.Argument(metavar="FILE:LINE:COLUMN", help="Counted from 1, as compilers print it.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    explain: Annotated[bool, typer.Option("--explain", help="Show what the model read, and why it chose so.")] = False,
) -> None:
    """Print the ranked completions at a place in a Java file."""
    path, text, offset = _locate(place)

    from nextcall_server.terminal import complete_once, print_json, print_table

    (print_json if as_json else print_table)(complete_once(path, text, offset, explain))


def _locate(place: str) -> tuple[Path, bytes, int]:
    from nextcall_analysis.text import SourceRefused, read_source

    if not (match := re.fullmatch(r"(.+):(\d{1,9}):(\d{1,9}):?", place)):
        fail(f"expected FILE:LINE:COLUMN, such as Main.java:12:9, not {place!r}")
    name, line, column = match[1], int(match[2]), int(match[3])
    path = real_path(Path(name))
    try:
        text = read_source(path)
    except OSError as error:
        fail(f"cannot read {name}: {error.strerror}")
    except SourceRefused as error:
        fail(str(error))
    lines = re.split(rb"(?<=\n)|(?<=\r)(?!\n)", text)
    if not 1 <= line <= len(lines):
        fail(f"{name} has no line {line}: its lines are 1 to {len(lines)}")
    characters = lines[line - 1].rstrip(b"\r\n").decode()
    if not 1 <= column <= len(characters) + 1:
        fail(f"line {line} of {name} has no column {column}: its columns are 1 to {len(characters) + 1}")
    return path, text, sum(map(len, lines[: line - 1])) + len(characters[: column - 1].encode())
