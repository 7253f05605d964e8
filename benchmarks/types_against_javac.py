"""Compare Nextcall's receiver type with javac's at every `receiver.method(...)` of a project.

python benchmarks/types_against_javac.py PROJECT [LIBRARY...] [--answers FILE] [--examples N]

A library is a jar, a class folder or a source folder. Both sides see the project as one module, on the JDK of
JAVA_HOME or PATH (17 or later). If Lombok's jar is among the libraries, javac runs it.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from nextcall_analysis.libraries.jdk import find_java_home
from nextcall_analysis.project.model import Module, Project
from nextcall_analysis.sites.site import Site
from nextcall_analysis.sites.walker import walk
from nextcall_analysis.syntax.source_file import read_outline
from nextcall_analysis.types import OBJECT, erased_name
from nextcall_analysis.workspace import Workspace

HELPER = Path(__file__).with_name("ReceiverTypes.java")
BEFORE_LOCAL_NAME = re.compile(r".*\$\d+\$")


class Answer(NamedTuple):
    offset: int  # In UTF-16 units.
    type_name: str
    receiver_form: str


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("project", type=Path)
    parser.add_argument("libraries", type=Path, nargs="*")
    parser.add_argument("--answers", type=Path, help="keep javac's answers here, and reuse them if the file exists")
    parser.add_argument("--examples", type=int, default=3, help="how many to show of each kind of disagreement")
    options = parser.parse_args()
    root, libraries = options.project.resolve(), tuple(library.resolve() for library in options.libraries)
    java_home = find_java_home(None) or sys.exit("No JDK found: set JAVA_HOME.")
    sources = sorted(path for path in root.rglob("*.java") if path.name != "module-info.java")

    if options.answers and options.answers.exists():
        table = options.answers.read_text(encoding="utf-8")
    else:
        table = ask_javac(java_home, sources, libraries)
        if options.answers:
            options.answers.write_text(table, encoding="utf-8")
    rows = [line.split("\t") for line in table.splitlines()]
    answers: dict[Path, list[Answer]] = defaultdict(list)
    for file, offset, type_name, form in rows:
        if type_name:
            answers[Path(file)].append(Answer(int(offset), type_name, form.lower().replace("_", " ")))
    calls = sum(map(len, answers.values())) or sys.exit(f"javac resolved no call in {root}.")

    workspace = Workspace(Project((root,), (Module(root.name, (root,), libraries),), java_home), print)
    workspace.load(sources)
    start = time.process_time()
    by_kind: dict[str, list[str]] = defaultdict(list)
    for path, in_file in answers.items():
        for kind, example in disagreements(workspace, path, in_file):
            by_kind[kind].append(example)
    seconds = time.process_time() - start

    for kind, examples in sorted(by_kind.items(), key=lambda item: -len(item[1])):
        print(f"{len(examples)}: {kind}")
        for example in examples[:: max(1, len(examples) // max(1, options.examples))][: options.examples]:
            print(f"    {example}")
    agreed = calls - sum(map(len, by_kind.values()))
    print(f"{agreed} of {calls} calls agree ({agreed / calls:.2%}), in {seconds:.1f} s of CPU time")
    print(f"{len(rows) - calls} more are left out, since javac did not resolve them")


def ask_javac(java_home: Path, sources: Sequence[Path], libraries: Sequence[Path]) -> str:
    source_folders = [library for library in libraries if library.is_dir() and any(library.rglob("*.java"))]
    compiled = [library for library in libraries if library not in source_folders]
    lombok = [library for library in compiled if re.fullmatch(r"lombok(-[\d.]+)?\.jar", library.name)]
    with tempfile.TemporaryDirectory() as folder:
        options = ["-XDshould-stop.ifError=FLOW", "-Xmaxerrs", "1000000", "-implicit:none", "-d", folder]
        options += ["-classpath", os.pathsep.join(map(str, compiled)) or folder]
        options += ["-sourcepath", os.pathsep.join(map(str, source_folders)) or folder]
        options += ["-processorpath", str(lombok[0])] if lombok else ["-proc:none"]
        lists = {Path(folder, "sources"): sources, Path(folder, "options"): options}
        for path, lines in lists.items():
            path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        command = [java_home / "bin/java", "-Xss16m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", HELPER, *lists]
        return subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def disagreements(workspace: Workspace, path: Path, answers: Sequence[Answer]) -> Iterator[tuple[str, str]]:
    """The kind of each, and a line that shows it."""
    characters = path.read_bytes().decode(errors="replace")  # As javac read it, so that its offsets hold.
    text, units = characters.encode(), characters.encode("utf-16-le")
    sites = {
        member.start + site.offset: site
        for member in read_outline(text, path.stem).members
        for site in walk(workspace.index_for(path), member, text[member.start : member.end]).sites
        if site.receiver
    }
    for answer in answers:
        offset = answer.offset if characters.isascii() else len(units[: 2 * answer.offset].decode("utf-16-le").encode())
        site = sites.get(offset)
        ours = BEFORE_LOCAL_NAME.sub("", erased_name(site.receiver.type)) if site and site.receiver else ""
        if ours != answer.type_name:
            line = text.count(b"\n", 0, offset) + 1
            code = " ".join(text[max(0, offset - 120) : offset].decode(errors="replace").split())[-80:]
            yield (
                f"{kind_of(workspace, path, site, answer.type_name)}; receiver: {answer.receiver_form}",
                f"{path.name}:{line}: {ours or '?'} for {answer.type_name}, at `{code}`",
            )


def kind_of(workspace: Workspace, path: Path, site: Site | None, theirs: str) -> str:
    if site is None:
        return "the call was not found"
    if not site.views:
        return "we know no type"
    if site.type_name == OBJECT.name:
        return "we know only Object"
    if any(theirs in view.info.ancestors for view in site.views):
        return "ours is a subtype"
    their_class = workspace.index_for(path).find(theirs)
    return "ours is a supertype" if their_class and site.type_name in their_class.ancestors else "ours is unrelated"


if __name__ == "__main__":
    main()
