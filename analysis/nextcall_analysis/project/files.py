"""Read the formats that build files come in. A fault gives a warning, and costs only that file."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nextcall_analysis.project.drafts import Warn
from nextcall_analysis.text import SourceRefused, read_source

if TYPE_CHECKING:
    from lxml.etree import _Element

MAX_KEY_PARTS = 200

_ESCAPE = re.compile(r"(?:\\u[0-9a-fA-F]{4})+|\\(.)")


def read_text(path: Path, warn: Warn) -> str:
    """Lines end in LF. A file that does not exist is empty."""
    try:
        return re.sub(r"\r\n?", "\n", read_source(path).decode()) if os.path.exists(path) else ""
    except OSError as error:
        warn(f"Cannot read {path}: {error.strerror}")
    except SourceRefused as error:
        warn(str(error))
    return ""


def read_xml(path: Path, warn: Warn) -> "_Element":
    """As much as can be made of the file, which may be half typed: at worst an empty element."""
    from lxml import etree

    nothing = etree.Element("nothing")
    if not (text := read_text(path, warn).strip()):
        return nothing
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities=False, recover=True, remove_comments=True, remove_pis=True
    )
    root: _Element | None = None
    with suppress(etree.XMLSyntaxError):  # The parser's log has it too.
        root = etree.fromstring(text.encode(), parser)
    if root is not None and (dtd := root.getroottree().docinfo.internalDTD) is not None and dtd.entities():
        warn(f"{path} is not read, since it declares XML entities")
        return nothing
    # Maven knows HTML's entities, so that POMs have them in people's names.
    errors = [error for error in parser.error_log.filter_from_fatals() if "UNDECLARED_ENTITY" not in error.type_name]
    if errors:
        warn(f"{path} is not well-formed XML: {errors[0].message.strip()}")
    return nothing if root is None else root


def parse_toml(text: str) -> dict[str, Any]:
    """Raises ValueError, with a message for the user."""
    import tomllib

    if re.search(rf"(?:\.[^.\n=,]+){{{MAX_KEY_PARTS}}}", text):  # tomllib's memory is the square of a key's length.
        raise ValueError(f"a key has more than {MAX_KEY_PARTS} parts")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def read_properties(path: Path, warn: Warn) -> dict[str, str]:
    text = re.sub(r"\\\n[ \t]*", "", read_text(path, warn))
    entries = re.findall(r"^[ \t]*([^\s#!=:][^\s=:]*)[ \t]*[=: \t][ \t]*(.*)", text, re.MULTILINE)
    return {key: _ESCAPE.sub(_unescape, value.strip()) for key, value in entries}


def _unescape(escape: re.Match[str]) -> str:
    """A run of `\\u` escapes is UTF-16, where one character may take two."""
    return escape[1] or bytes.fromhex(escape[0].replace("\\u", "")).decode("utf-16-be", "replace")
