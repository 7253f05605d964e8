"""How a suggestion reads, in an editor or a terminal."""

from nextcall_model.suggestion import Overload, Suggestion, SuggestionKind

CALLED = (SuggestionKind.METHOD, SuggestionKind.CONSTRUCTOR)


def written_name(suggestion: Suggestion) -> str:
    return f"{suggestion.receiver}.{suggestion.name}" if suggestion.receiver else suggestion.name


def parameter_list(suggestion: Suggestion, overload: Overload | None) -> str:
    if overload:
        return f"({', '.join(overload.parameters)})"
    return "(...)" if suggestion.kind in CALLED else ""


def overload_note(suggestion: Suggestion) -> str:
    others = len(suggestion.overloads) - 1
    return f" +{others} overload{'s' * (others > 1)}" if others > 0 else ""


def summary(suggestion: Suggestion, overload: Overload | None) -> str:
    """What stands beside the name: a member's type, or a class's package."""
    if suggestion.guess:
        return "guess"
    if suggestion.kind in (SuggestionKind.CONSTRUCTOR, SuggestionKind.CLASS):
        return suggestion.needs_import.rpartition(".")[0] or suggestion.owner
    return overload.result if overload else suggestion.type


def declaration(suggestion: Suggestion, overload: Overload | None) -> str:
    if suggestion.guess:
        return "A guess: the receiver's type is unknown"
    if suggestion.kind is SuggestionKind.CONSTRUCTOR:
        return f"new {suggestion.needs_import or suggestion.name}{parameter_list(suggestion, overload)}"
    name = f"{suggestion.owner}.{suggestion.name}" if suggestion.owner else suggestion.name
    if suggestion.kind is SuggestionKind.CLASS:
        return name
    return f"{summary(suggestion, overload)} {name}{parameter_list(suggestion, overload)}"
