"""The Language Server Protocol: the only place that knows of URIs, lines and columns."""
