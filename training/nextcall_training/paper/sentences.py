"""Method bodies as sentences of `Class#method` words."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from nextcall_analysis.sites.site import Role, Site, SiteKind
from nextcall_analysis.syntax.source_file import read_outline
from nextcall_analysis.text import read_source
from nextcall_training.files import printable
from nextcall_training.repository import Repository

END = "<eom>"
CONSTRUCTOR = "<init>"
_METHODS = ("method_declaration", "constructor_declaration", "compact_constructor_declaration")


class Call(Struct, frozen=True, array_like=True):
    receiver: str  # A class.
    method: str
    file: str  # Below the project's folder.
    offset: int

    @property
    def word(self) -> str:
        return f"{self.receiver}#{self.method}"


Sentence = list[Call]  # Never empty. `END` is implied.


def sentences_of(repository: Repository, package: str) -> Iterator[Sentence]:
    """Only calls on the classes of `package` and the packages below it are kept; an empty one keeps all."""
    root, prefix = repository.workspace.project.roots[0], f"{package.rstrip('.')}." if package else ""
    for path in repository.paths:
        file = printable(path.relative_to(root).as_posix())
        methods = {m.start for m in read_outline(read_source(path), path.stem).members if m.kind in _METHODS}
        for member in repository.members(path):
            sites = (site for site in member.trace.calls if site.kind is not SiteKind.REFERENCE)
            calls = (Call(*_receiver_and_method(site), file, member.start + site.offset) for site in sites)
            sentence = [call for call in calls if call.receiver and call.receiver.startswith(prefix)]
            if sentence and member.start in methods:
                yield sentence


def _receiver_and_method(site: Site) -> tuple[str, str]:
    if site.kind is SiteKind.NEW:
        return site.word.removesuffix(Role.CREATION), CONSTRUCTOR
    # With no receiver written, even an inherited method is called on the project's own class.
    return site.type_name if site.receiver else site.around.frames[0].info.name, site.word.removesuffix(Role.CALL)


def tested_calls(sentences: Sequence[Sentence]) -> list[Call]:
    """Nothing comes before a sentence's first call, so the paper does not ask for it."""
    return [call for sentence in sentences for call in sentence[1:]]
