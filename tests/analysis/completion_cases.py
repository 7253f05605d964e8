"""Tables of snippets. Each has the names that must be offered, and after `-` those that must not."""

import pytest

from snippets import offered

NOTHING = ""
HEADER = "import java.io.*; import java.nio.file.*; import java.util.*; import java.util.function.*;\n"


def in_method(statements, members=""):
    parameters = "String text, File file, List<File> files, Object any"
    return f"{HEADER}class A {{\n    void f({parameters}) {{\n        {statements}\n    }}\n    {members}\n}}\n"


def table(cases):
    return pytest.mark.parametrize(("code", "names"), cases.values(), ids=cases)


def check(code, names, files=None):
    found = set(offered(code, files))
    if names == NOTHING:
        assert not found
    assert {name for name in names.split() if not name.startswith("-")} - found == set()
    assert {name[1:] for name in names.split() if name.startswith("-")} & found == set()
