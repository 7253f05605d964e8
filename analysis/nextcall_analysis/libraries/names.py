"""What the names of files and classes tell without reading them."""

from collections.abc import Collection, Iterator


def is_identifier(name: str) -> bool:
    """False for what Java cannot spell: `<clinit>`, `package-info`, Kotlin's `plus-impl`."""
    return name.replace("$", "_").isidentifier()


def qualified(package: str, name: str) -> str:
    return f"{package}.{name}" if package else name


def possible_top_levels(name: str) -> Iterator[str]:
    """The classes that a binary name without its package may be nested in, outermost first, and then itself."""
    at = name.find("$", 1, -1)
    while at > 0:
        yield name[:at]
        at = name.find("$", at + 1, -1)
    yield name


def top_level_classes(names: Collection[str]) -> frozenset[str]:
    """`Map$Entry` is nested because `Map` is beside it; `$Gson$Types` has no such neighbour."""
    return frozenset(
        name
        for name in names
        if ("$" not in name or next(outer for outer in possible_top_levels(name) if outer in names) == name)
        and is_identifier(name)
    )
