"""The workspace that is timed: a copy of a project, or many, in a form that both servers read with no build."""

import re
from collections.abc import Sequence
from pathlib import Path
from xml.sax.saxutils import quoteattr

from nextcall_analysis.syntax.source_file import read_declarations
from nextcall_analysis.text import read_source


def lay_out(project: Path, root: Path, jars: Sequence[Path], copies: int) -> int:
    """Each further copy has packages of its own. Returns the number of lines."""
    texts = {path.relative_to(project): read_source(path) for path in project.rglob("*.java")}
    classes = {
        path: found[0].name for path, text in texts.items() if (found := read_declarations(text, path.stem).packed)
    }
    packages = {name.rpartition(".")[0] for name in classes.values()} - {""}
    qualifier = re.compile(rb"(?<![\w.])(?:%s)(?=;|\.[A-Z*])" % "|".join(map(re.escape, packages)).encode())
    source_roots = set()
    for copy in range(copies):
        for path, name in classes.items():
            split = max(0, len(path.parts) - 1 - name.count("."))
            prefix = f"copy{copy}" if copy else ""
            target = root.joinpath(*path.parts[:split], prefix, *path.parts[split:])
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(qualifier.sub(rb"%s.\g<0>" % prefix.encode(), texts[path]) if copy else texts[path])
            source_roots.add("/".join(path.parts[:split]))

    entries = [("src", folder) for folder in sorted(source_roots)] + [("lib", str(jar)) for jar in jars]
    entries += [("con", "org.eclipse.jdt.launching.JRE_CONTAINER"), ("output", "bin")]
    listed = "".join(f'<classpathentry kind="{kind}" path={quoteattr(path)}/>' for kind, path in entries)
    (root / ".classpath").write_text(f"<classpath>{listed}</classpath>")
    nature = "<natures><nature>org.eclipse.jdt.core.javanature</nature></natures>"
    (root / ".project").write_text(f"<projectDescription><name>timed</name>{nature}</projectDescription>")
    return copies * sum(texts[path].count(b"\n") for path in classes)
