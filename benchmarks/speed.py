"""Time Nextcall on a project through each interface, with jdtls beside it, and print Markdown tables."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from statistics import median, quantiles
from typing import Annotated
from xml.sax.saxutils import quoteattr

import typer
from speed_client import TimedServer
from speed_keystrokes import Keystroke, in_long_file, keystrokes_in, on_wide_receiver, press, type_on

from nextcall_analysis.syntax.source_file import read_declarations
from nextcall_analysis.text import read_source

NEXTCALL = [sys.executable, "-m", "nextcall_server"]
PAUSE = 0.1  # Seconds between opening a file and typing in it.

Figures = dict[str, float]


def main(
    project: Path,
    library: Annotated[list[Path] | None, typer.Option(help="A jar that the project needs.")] = None,
    jdtls: Annotated[str, typer.Option(help="The command that starts jdtls, without -data.")] = "",
    count: Annotated[int, typer.Option(help="Keystrokes after a dot. The other kinds get a quarter.")] = 120,
    commands: Annotated[bool, typer.Option(help="Also time complete, doctor, evaluate and train.")] = True,
) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        scratch, jars = Path(temporary).resolve(), [jar.resolve() for jar in library or ()]
        root = _copy_as_eclipse_project(project, scratch / "project", jars)
        keystrokes = keystrokes_in(root, count)
        columns = {"Nextcall": _time_server([*NEXTCALL, "serve"], root, keystrokes, count, scratch / "own", 0.3)}
        if jdtls:
            peer = [*shlex.split(jdtls), "-data", str(scratch / "jdtls")]
            columns["jdtls"] = _time_server(peer, root, keystrokes, count, scratch / "peer", 3)
            with TimedServer([*NEXTCALL, "wrap", "--", *peer], root, {}, scratch / "own") as server:
                server.wait_until_indexed(3)
                columns["wrap"] = _latencies("Dot", [press(server, it, PAUSE)[0] for it in _dots(keystrokes, count)])
        if commands:
            columns["Nextcall"] |= _time_commands(root, keystrokes["dot on the JDK"][0], scratch)
    _print(columns)


def _copy_as_eclipse_project(project: Path, root: Path, jars: Sequence[Path]) -> Path:
    """Both servers read this form with no build and no network."""
    source_roots = set()
    for source in project.rglob("*.java"):
        if classes := read_declarations(read_source(source), source.stem).classes:
            relative = source.relative_to(project)
            (root / relative).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, root / relative)
            source_roots.add("/".join(relative.parts[: -1 - classes[0].name.count(".")]))
    entries = [("src", folder) for folder in sorted(source_roots)] + [("lib", str(jar)) for jar in jars]
    entries += [("con", "org.eclipse.jdt.launching.JRE_CONTAINER"), ("output", "bin")]
    listed = "".join(f'<classpathentry kind="{kind}" path={quoteattr(path)}/>' for kind, path in entries)
    (root / ".classpath").write_text(f"<classpath>{listed}</classpath>")
    nature = "<natures><nature>org.eclipse.jdt.core.javanature</nature></natures>"
    (root / ".project").write_text(f"<projectDescription><name>timed</name>{nature}</projectDescription>")
    return root


def _dots(keystrokes: dict[str, list[Keystroke]], count: int) -> list[Keystroke]:
    """A third on the JDK, which is about its share of real calls."""
    return keystrokes["dot"][: count - count // 3] + keystrokes["dot on the JDK"][: count // 3]


def _time_server(
    command: Sequence[str], root: Path, keystrokes: dict[str, list[Keystroke]], count: int, cache: Path, quiet: float
) -> Figures:
    on_jdk, few = cycle(keystrokes["dot on the JDK"]), count // 4
    with TimedServer(command, root, {}, cache) as server:
        while not press(server, next(on_jdk), 0.02)[1]:
            pass
        figures = {"First right list, empty caches (s)": time.perf_counter() - server.started}
        meanwhile = [press(server, next(on_jdk), PAUSE)[0] for _ in range(few) if server.is_indexing]
        figures["Indexed, empty caches (s)"] = server.wait_until_indexed(quiet)
        figures |= _latencies("Dot", [press(server, it, PAUSE)[0] for it in _dots(keystrokes, count)])
        figures |= _latencies("Dot while indexing", meanwhile)
        typing = [time for it in _dots(keystrokes, few) for time in type_on(server, it, PAUSE)]
        figures |= _latencies("Typing with no pause", typing)
        figures["Peak memory (MB)"] = server.peak_mb
        folder = keystrokes["dot"][0].path.parent
        extremes = {"Dot in 10,000 lines": in_long_file(folder, 8), "Dot on 700 members": on_wide_receiver(folder, 8)}
        for name, made_up in extremes.items():
            made_up[0].path.write_text(made_up[0].before + made_up[0].after)
            change = {"uri": made_up[0].path.as_uri(), "type": 1}
            server.notify("workspace/didChangeWatchedFiles", {"changes": [change]})
            time.sleep(1)
            server.wait_until_indexed(1)
            figures[f"{name}, median (ms)"] = median(press(server, it, 5 * PAUSE)[0] for it in made_up)
            made_up[0].path.unlink()
        for kind in sorted(keystrokes.keys() - {"dot", "dot on the JDK"}):
            times = [press(server, it, PAUSE)[0] for it in keystrokes[kind][:few]]
            figures[f"{kind.capitalize()}, median (ms)"] = median(times)
    with TimedServer(command, root, {}, cache) as server:
        figures["Indexed, warm caches (s)"] = server.wait_until_indexed(quiet)
    return figures


def _latencies(name: str, times: Sequence[float]) -> Figures:
    if len(times) < 2:
        return {}
    return {f"{name}, median (ms)": median(times), f"{name}, p95 (ms)": quantiles(times, n=20, method="inclusive")[-1]}


def _time_commands(root: Path, at: Keystroke, scratch: Path) -> Figures:
    line, column = at.before.count("\n") + 1, len(at.before.rpartition("\n")[2]) + 2
    figures = {}
    for arguments in (
        ["complete", f"{at.path}:{line}:{column}"],
        ["doctor", str(root)],
        ["evaluate", str(root)],
        ["train", str(root), "--out", str(scratch / "model")],
    ):
        begun, environment = time.perf_counter(), os.environ | {"XDG_CACHE_HOME": str(scratch / "own")}
        subprocess.run([*NEXTCALL, *arguments], capture_output=True, check=True, env=environment)
        figures[f"`nextcall {arguments[0]}` (s)"] = time.perf_counter() - begun
    return figures


def _print(columns: dict[str, Figures]) -> None:
    own, peer = columns["Nextcall"], columns.get("jdtls", {})
    print("|  | " + " | ".join(columns) + " | jdtls ÷ Nextcall |\n|---|" + "---:|" * (len(columns) + 1))
    for name, figure in own.items():
        cells = [f"{column[name]:,.1f}" if name in column else "" for column in columns.values()]
        print(f"| {name} | " + " | ".join([*cells, f"{peer[name] / figure:.1f}" if name in peer else ""]) + " |")


if __name__ == "__main__":
    typer.run(main)
