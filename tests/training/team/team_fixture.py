"""A small team: an in-house library, and services that call it in an order which no name gives away."""

from random import Random
from typing import NamedTuple

import typer
from typer.testing import CliRunner

from nextcall_server.commands.train import train

STEPS = ("quill", "mango", "tundra", "ember", "violet", "harbor", "pixel", "cobalt")
SERVICES = ("billing", "orders", "search", "stock")
FILES = 6


def write_team(folder):
    """Gives the repositories' folders, the library first."""
    methods = "\n".join(f"    public void {step}() {{ }}" for step in sorted(STEPS))
    write(
        folder / "ledger/src/acme/ledger/Ledger.java", f"package acme.ledger;\npublic class Ledger {{\n{methods}\n}}\n"
    )
    for service in SERVICES:
        for number in range(FILES):
            write(folder / f"{service}/src/acme/{service}/Job{number}.java", job(service, number))
    return [folder / name for name in ("ledger", *SERVICES)]


def job(service, number):
    steps = " ".join(f"ledger.{step}();" for step in STEPS[: Random(f"{service}{number}").randint(6, len(STEPS))])
    return f"""package acme.{service};
import acme.ledger.Ledger;
import java.util.List;
class Job{number} {{
    void run(Ledger ledger) {{ {steps} }}
    String join(List<String> names) {{
        StringBuilder text = new StringBuilder("secret-{service}");
        for (int i = 0; i < names.size(); i++) {{ text.append(names.get(i)); }}
        return text.toString();
    }}
}}
"""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


class Run(NamedTuple):
    status: int
    out: str
    errors: str

    def row(self, *words):
        [line] = [line for line in self.out.splitlines() if line.split()[: len(words)] == list(words)]
        return line.split()[len(words) :]

    @property
    def complaint(self):
        assert self.status == 1
        [line] = [line for line in self.errors.splitlines() if line.startswith("nextcall: ") and "warning:" not in line]
        return line


def run_train(*arguments):
    """In this process, so that PyTorch is imported once."""
    app = typer.Typer()
    app.command()(train)
    result = CliRunner().invoke(app, ["--jobs=1", *map(str, arguments)], catch_exceptions=False)
    return Run(result.exit_code, result.stdout, result.stderr)
