"""How a command gives up."""

import sys
from typing import NoReturn


def fail(message: str) -> NoReturn:
    print(f"nextcall: {message}", file=sys.stderr)
    raise SystemExit(1)
