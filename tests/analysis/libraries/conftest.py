import shutil
import subprocess

import pytest

from analysis.libraries.library_fixtures import SOURCES, write_files


@pytest.fixture(scope="session")
def compiled(tmp_path_factory):
    """Gives the class files that javac makes of SOURCES with some options, by their names in a jar."""
    javac = shutil.which("javac")
    if javac is None:
        pytest.skip("needs a JDK: javac is not on PATH")
    sources = write_files(tmp_path_factory.mktemp("sources"), SOURCES)
    results = {}

    def compile_with(option):
        if option not in results:
            out = tmp_path_factory.mktemp("classes")
            command = [javac, "-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", option, "-d", out, *SOURCES]
            subprocess.run(command, cwd=sources, check=True)
            results[option] = {path.relative_to(out).as_posix(): path.read_bytes() for path in out.rglob("*.class")}
        return results[option]

    return compile_with


@pytest.fixture
def classes(compiled):
    """As Maven and Gradle compile by default: with local variables' names."""
    return compiled("-g")
