"""The language server, the jdtls wrapper and the command line."""
