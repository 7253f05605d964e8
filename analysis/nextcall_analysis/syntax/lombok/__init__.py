"""The members that Lombok generates, worked out from a class's own text."""
