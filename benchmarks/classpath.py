"""Compare the jars that Nextcall finds by reading a build with those that Maven or Gradle gives, and time it.

python benchmarks/classpath.py PROJECT [--using 'mvn --offline']

This runs the project's build tool, which downloads what it needs.
"""

import argparse
import os
import shlex
import statistics
import time
from pathlib import Path

from nextcall_analysis.libraries.jdk import find_java_home
from nextcall_analysis.project.asking import ask
from nextcall_analysis.project.builds import read_builds
from nextcall_analysis.project.discovery import discover
from nextcall_analysis.project.walking import list_folders

RUNS = 7


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("project", type=Path)
    parser.add_argument("--using", default="", help="the command to run in place of the build's wrapper")
    options = parser.parse_args()
    root = options.project.resolve()

    def read():
        return read_builds(list_folders([root], (), print), [root], find_java_home(None), print)[0]

    answers = ask(read(), shlex.split(options.using))
    drafts = {str(draft.folder): draft for draft in read().modules}  # Again, now that the jars are here.
    wanted = found = extra = links = links_found = 0
    for answer in sorted(answers, key=lambda answer: answer.folder):
        draft = drafts.get(answer.folder)
        theirs = jars(answer.libraries)
        ours = jars(draft.libraries) if draft else set()
        their_links = set(answer.depends_on) - {answer.folder}
        our_links = set(map(str, draft.depends_on)) if draft else set()
        for label, names in (("missed", theirs - ours), ("extra", ours - theirs), ("unseen", their_links - our_links)):
            for name in sorted(names):
                print(f"{os.path.relpath(answer.folder, root)}: {label} {name}")
        wanted, found, extra = wanted + len(theirs), found + len(theirs & ours), extra + len(ours - theirs)
        links, links_found = links + len(their_links), links_found + len(their_links & our_links)

    print(f"{len(answers)} modules: {found} of {wanted} jars found ({found / max(wanted, 1):.1%}), {extra} extra")
    print(f"{links_found} of {links} dependencies between modules found")
    print(f"Discovery: {statistics.median(seconds_to_discover(root) for _ in range(RUNS)) * 1000:.0f} ms of CPU time")


def jars(paths) -> set[str]:
    """By file name, which holds the version: both tools' caches may have the same jar."""
    return {Path(path).name for path in paths if str(path).endswith((".jar", ".aar"))}


def seconds_to_discover(root: Path) -> float:
    start = time.process_time()
    discover([root])
    return time.process_time() - start


if __name__ == "__main__":
    main()
