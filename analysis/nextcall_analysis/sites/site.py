from enum import StrEnum


class SiteKind(StrEnum):
    MEMBER = "member"  # After a dot.
    NAME = "name"  # A name with no receiver, inside an expression.
    STATEMENT = "statement"  # The first word of a statement, a condition or an initializer.
    NEW = "new"
    REFERENCE = "reference"  # After `::`.
