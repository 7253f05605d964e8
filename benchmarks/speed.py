"""Time Nextcall on a project through each interface, with jdtls beside it, and print a Markdown table."""

import shlex
import tempfile
import time
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from statistics import median, quantiles
from typing import Annotated

import typer
from speed_client import TimedServer
from speed_keystrokes import Keystroke, in_long_file, keystrokes_in, on_wide_receiver, press, type_on
from speed_offline import NEXTCALL, time_commands, time_extraction, time_inference
from speed_workspace import lay_out

PAUSE = 0.2  # Seconds between opening a file and typing in it.
MAX_JARS = 300
_ASKED_WHILE_INDEXING = 60
_OTHER_REQUESTS = {"signature help": "textDocument/signatureHelp", "ghost text": "textDocument/inlineCompletion"}

Figures = dict[str, float]
Keystrokes = dict[str, list[Keystroke]]


def main(
    project: Path,
    jars: Annotated[Path | None, typer.Option(help=f"A folder whose first {MAX_JARS} jars are the libraries.")] = None,
    copies: Annotated[int, typer.Option(help="Time a workspace of this many copies of the project.")] = 1,
    jdtls: Annotated[str, typer.Option(help="The command that starts jdtls, without -data.")] = "",
    count: Annotated[int, typer.Option(help="Keystrokes after a dot. The other kinds get a fifth.")] = 150,
    offline: Annotated[bool, typer.Option(help="Also time the commands, extraction and inference.")] = True,
) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary).resolve()
        root, libraries = scratch / "project", sorted(jars.resolve().rglob("*.jar"))[:MAX_JARS] if jars else []
        lines = lay_out(project, root, libraries, copies)
        keystrokes = keystrokes_in(root, count)
        columns = {"Nextcall": _time_server([*NEXTCALL, "serve"], root, keystrokes, count, scratch / "own", 0.3)}
        if jdtls:
            peer = [*shlex.split(jdtls), "-data", str(scratch / "jdtls")]
            columns["jdtls"] = _time_server(peer, root, keystrokes, count, scratch / "peer", 3)
            wrap = [*NEXTCALL, "wrap", "--", *shlex.split(jdtls), "-data", str(scratch / "wrapped")]
            columns["wrap"] = _time_wrapper(wrap, root, keystrokes, count, scratch / "own")
        if offline:
            columns["Nextcall"] |= time_commands(root, keystrokes["dot on the JDK"][0], scratch / "own")
            columns["Nextcall"] |= time_extraction(root) | time_inference()
    print(f"{project.name}: {lines:,} lines, {len(libraries)} jars\n")
    _print(columns)


def _dots(keystrokes: Keystrokes, count: int) -> list[Keystroke]:
    """A third on the JDK, which is about its share of real calls."""
    return keystrokes["dot"][: count - count // 3] + keystrokes["dot on the JDK"][: count // 3]


def _time_server(
    command: Sequence[str], root: Path, keystrokes: Keystrokes, count: int, cache: Path, quiet: float
) -> Figures:
    few = count // 5
    with TimedServer(command, root, cache) as server:
        figures = _time_start(server, keystrokes, quiet)
        figures |= _latencies("Dot", [press(server, it, PAUSE)[0] for it in _dots(keystrokes, count)])
        typing = [time for it in _dots(keystrokes, few) for time in type_on(server, it, PAUSE)]
        figures |= _latencies("Typing with no pause", typing)
        figures["Peak memory (MB)"] = server.peak_mb
        for kind in sorted(keystrokes.keys() - {"dot", "dot on the JDK"}):
            method = _OTHER_REQUESTS.get(kind, "textDocument/completion")
            if kind != "ghost text" or server.capabilities.get("inlineCompletionProvider") is not None:
                times = [press(server, it, PAUSE, method)[0] for it in keystrokes[kind][:few]]
                figures[f"{kind.capitalize()}, median (ms)"] = median(times)
        figures |= _time_extremes(server, keystrokes["dot"][0].path.parent)
    with TimedServer(command, root, cache) as server:
        figures["Indexed, warm caches (s)"] = server.wait_until_indexed(quiet)
        unpaused = [press(server, it, 0)[0] for it in _dots(keystrokes, 2 * few)]
        figures |= _latencies("Dot at once on opening", unpaused)
    return figures


def _time_start(server: TimedServer, keystrokes: Keystrokes, quiet: float) -> Figures:
    on_jdk = cycle(keystrokes["dot on the JDK"])
    while not press(server, next(on_jdk), 0.02)[1]:
        pass
    figures = {"First right list, empty caches (s)": time.perf_counter() - server.started}
    meanwhile = [press(server, next(on_jdk), PAUSE)[0] for _ in range(_ASKED_WHILE_INDEXING) if server.is_indexing]
    figures["Indexed, empty caches (s)"] = server.wait_until_indexed(quiet)
    return figures | _latencies("Dot while indexing", meanwhile)


def _time_extremes(server: TimedServer, folder: Path) -> Figures:
    figures = {}
    extremes = {"Dot in 10,000 lines": in_long_file(folder, 10), "Dot on 700 members": on_wide_receiver(folder, 10)}
    for name, made_up in extremes.items():
        path = made_up[0].path
        path.write_text(made_up[0].before.rpartition("\n")[0] + made_up[0].after)
        server.notify("workspace/didChangeWatchedFiles", {"changes": [{"uri": path.as_uri(), "type": 1}]})
        time.sleep(1)
        server.wait_until_indexed(1)
        figures[f"{name}, median (ms)"] = median(press(server, it, 3 * PAUSE)[0] for it in made_up)
        path.unlink()
    return figures


def _time_wrapper(command: Sequence[str], root: Path, keystrokes: Keystrokes, count: int, cache: Path) -> Figures:
    """Its jdtls is first given the requests that the one alone had, so that Java has compiled as much."""
    with TimedServer(command, root, cache) as server:
        _time_start(server, keystrokes, 3)
        return _latencies("Dot", [press(server, it, PAUSE)[0] for it in _dots(keystrokes, count)])


def _latencies(name: str, times: Sequence[float]) -> Figures:
    if len(times) < 2:
        return {}
    return {f"{name}, median (ms)": median(times), f"{name}, p95 (ms)": quantiles(times, n=20, method="inclusive")[-1]}


def _print(columns: dict[str, Figures]) -> None:
    own, peer = columns["Nextcall"], columns.get("jdtls", {})
    print("|  | " + " | ".join(columns) + " | jdtls ÷ Nextcall |\n|---|" + "---:|" * (len(columns) + 1))
    for name, figure in own.items():
        cells = [
            f"{column[name]:,.{1 if figure >= 1 else 2}f}" if name in column else "" for column in columns.values()
        ]
        print(f"| {name} | " + " | ".join([*cells, f"{peer[name] / figure:.1f}" if name in peer else ""]) + " |")


if __name__ == "__main__":
    typer.run(main)
