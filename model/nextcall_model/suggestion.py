"""What completion returns: plain values, ready for any front end to render."""

from enum import StrEnum

from msgspec import Struct

from nextcall_analysis.declarations import MemberReference
from nextcall_analysis.sites.site import SiteKind


class SuggestionKind(StrEnum):
    METHOD = "method"
    CONSTRUCTOR = "constructor"
    FIELD = "field"
    ENUM_CONSTANT = "enum constant"
    VARIABLE = "variable"
    CLASS = "class"


class Overload(Struct, frozen=True):
    parameters: tuple[str, ...]  # For display: `int index`, `String... names`, or the type alone.
    arguments: tuple[str, ...]  # A placeholder for each: a variable in scope that fits, or else a name for it.
    result: str
    deprecated: bool
    reference: MemberReference


class Suggestion(Struct, frozen=True):
    name: str  # For a constructor, the class as it must be written there.
    kind: SuggestionKind
    probability: float  # That this is what gets written, given the letters typed.
    type: str = ""  # Of a field or variable; of a method's first overload.
    owner: str = ""  # The declaring class's simple name; a class's package.
    overloads: tuple[Overload, ...] = ()  # Likeliest first. A guess has none.
    reference: MemberReference | None = None  # For a field or class.
    deprecated: bool = False
    receiver: str = ""  # Set for a whole call, which is written `receiver.name(...)`.
    generic: bool = False  # A constructor that takes `<>`.
    needs_import: str = ""  # The canonical name to import.
    guess: bool = False  # The receiver's type is unknown; the workspace calls this on receivers like it.


class Explanation(Struct, frozen=True):
    history: tuple[str, ...]  # The earlier calls that the network read, oldest first.
    signals: dict[str, list[tuple[str, float]]]  # For the first few suggestions: what each signal adds to the score.


class Completion(Struct, frozen=True):
    site: SiteKind
    start: int  # Byte offsets of the name under the cursor; the letters typed are those from `start` to the cursor.
    end: int
    suggestions: list[Suggestion]  # In rank order, and only those that match the letters typed.
    receiver_type: str = ""
    confident: Suggestion | None = None  # A call likely enough to show as ghost text.
    explanation: Explanation | None = None


class Signatures(Struct, frozen=True):
    """The call whose argument list holds the cursor."""

    name: str
    overloads: tuple[Overload, ...]
    active_overload: int
    active_parameter: int
