"""A key for cached results that changes with the code that makes them, in a checkout as in a release."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

import xxhash

_ANALYSIS = ("nextcall_analysis/**/*", "nextcall_model/*.py", "tree_sitter_java/*")
_CODE = (".py", ".so", ".pyd", ".zip")


@cache
def code_version(*more: str) -> str:
    """`more` adds files to those of the analysis and the counts, each as `package/glob`."""
    digest = xxhash.xxh3_128()
    for package, _, pattern in (files.partition("/") for files in (*_ANALYSIS, *more)):
        spec = find_spec(package)
        assert spec and spec.origin
        for path in sorted(Path(spec.origin).parent.glob(pattern)):
            if path.suffix in _CODE:
                digest.update(path.read_bytes())
    return digest.hexdigest()
