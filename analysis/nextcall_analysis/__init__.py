"""Understand Java: syntax, declarations, libraries, types and the sites where calls are written."""
