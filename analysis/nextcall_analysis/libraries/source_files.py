"""Reading Java sources that belong to a library."""

from nextcall_analysis.declarations import ClassDeclaration
from nextcall_analysis.libraries.faults import READ_ERRORS, Faults, LibraryError
from nextcall_analysis.libraries.files import Files
from nextcall_analysis.text import SourceRefused, decode_source


def read_text(files: Files, entry: str, faults: Faults) -> bytes | None:
    try:
        data = files.read(entry)
        return None if data is None else decode_source(data)
    except (*READ_ERRORS, SourceRefused) as error:
        faults.report(error, entry)
        return None


def declared_classes(text: bytes, entry: str, faults: Faults) -> dict[str, ClassDeclaration]:
    from nextcall_analysis.syntax.source_file import read_declarations  # A classpath of jars needs no parser.

    stem = entry.rpartition("/")[2].removesuffix(".java")
    try:
        return {declaration.name: declaration for declaration in read_declarations(text, stem).classes}
    except RecursionError:
        faults.report(LibraryError("it is nested too deeply"), entry)
        return {}
