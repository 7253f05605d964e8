"""Measure a model on several projects, and print the means as Markdown tables.

python benchmarks/accuracy.py FOLDER [--model DIR] [--compare DIR] [--sample N] [--json FILE] [--report FILE.html]

FOLDER holds one folder for each project. `NAME.classpath` beside the project NAME lists its libraries, one a line.
"""

import argparse
import gc
import sys
from pathlib import Path

import msgspec

from nextcall_analysis.text import read_source
from nextcall_model.manifest import SHIPPED_MODEL, ModelError
from nextcall_model.ranker import Ranker
from nextcall_server.process import tune_interpreter
from nextcall_training.evaluation import examine, summarize
from nextcall_training.evaluation.folders import open_folder, projects_in
from nextcall_training.evaluation.report import write_report
from nextcall_training.evaluation.tables import introduction, tables


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", type=Path, default=SHIPPED_MODEL)
    parser.add_argument("--compare", type=Path, action="append", default=[], help="another model; repeatable")
    parser.add_argument("--sample", type=int, default=100, help="sites of each kind from each project; 0 takes all")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--json", type=Path, help="also write every figure here")
    parser.add_argument("--report", type=Path, help="also write the HTML report here")
    options = parser.parse_args()
    if not (projects := options.folder.is_dir() and projects_in(options.folder)):
        parser.error(f"there is no project in {options.folder}")
    try:
        models = {"model": Ranker(options.model)} | {folder.name: Ranker(folder) for folder in options.compare}
    except ModelError as error:
        parser.error(str(error))
    libraries = {name: libraries_in(options.folder / f"{name}.classpath") for name in projects}

    tune_interpreter()
    findings = {}
    for name, root in projects.items():
        print(f"Ranking in {name}", file=sys.stderr)
        findings[name] = examine(open_folder(root, libraries[name]), models, options.sample, options.seed)
        gc.collect()  # An index is full of cycles, and the next one is as large.
    results = summarize(findings, options.sample, options.seed)

    print(introduction(results), end="\n\n")
    for table in tables(results):
        print(f"### {table.title}\n\n{table.markdown()}")
    if options.json:
        options.json.write_bytes(msgspec.json.encode(results))
    if options.report:
        write_report(results, options.report)


def libraries_in(listing: Path) -> list[Path]:
    lines = read_source(listing).decode().splitlines() if listing.exists() else []
    libraries = [listing.parent / line.strip() for line in lines if line.strip()]
    if missing := [library for library in libraries if not library.exists()]:
        sys.exit(f"{listing} names {missing[0]}, which does not exist")
    return libraries


if __name__ == "__main__":
    main()
