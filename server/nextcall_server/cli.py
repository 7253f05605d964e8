"""The `nextcall` command."""

import io
import sys
from typing import Annotated

import typer

from nextcall_server.commands.classpath import classpath
from nextcall_server.commands.complete import complete
from nextcall_server.commands.doctor import doctor
from nextcall_server.commands.evaluate import evaluate
from nextcall_server.commands.model import model
from nextcall_server.commands.serve import serve
from nextcall_server.commands.train import train
from nextcall_server.commands.wrap import wrap

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(serve)
app.command(context_settings={"allow_interspersed_args": False})(wrap)
app.command()(complete)
app.command()(train)
app.command()(evaluate)
app.command()(doctor)
app.command()(classpath)
app.add_typer(model, name="model")


def _print_version(asked: bool) -> None:
    if asked:
        from nextcall_server.version import VERSION

        print(f"nextcall {VERSION}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """Java completion that puts the method you are about to call first."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Java names may have letters that the terminal lacks.
    app(prog_name="nextcall")
