"""The places in a method where a name is chosen, and the names that are legal there."""
