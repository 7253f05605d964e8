"""Keeps the declarations and call counts of a workspace in step with its files."""
