"""One server to the editor, with jdtls behind it."""
