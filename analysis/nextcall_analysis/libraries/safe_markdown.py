"""HTML from a stranger's comment, as Markdown that an editor can show without loading or running anything."""

import re
from collections.abc import Iterable
from textwrap import dedent
from urllib.parse import quote

from bs4 import BeautifulSoup, Tag
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdownify import MarkdownConverter

_WEB_ADDRESS = re.compile(r"https?://", re.IGNORECASE)
_HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6", "dt", "caption"]


class _PermissiveReader(MarkdownIt):
    def validateLink(self, url: str) -> bool:  # An editor may follow schemes that markdown-it would not.
        return True


_READER = _PermissiveReader("commonmark").enable("table")


class _Converter(MarkdownConverter):
    def convert_pre(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if "_inline" in parent_tags:  # A table cell holds one line.
            return f" `` {' '.join(text.split())} `` "
        return f"\n\n{_fenced(el.get_text(), 'java')}\n\n" if text.strip() else ""


def safe_markdown(html: str) -> str:
    """The result has no raw HTML, no images, and no links but to the web."""
    soup = BeautifulSoup(f"<body>{html}", "lxml")  # lxml closes the <p> and <li> that authors leave open.
    _simplify(soup)
    converter = _Converter(
        escape_misc=True, autolinks=False, bullets="-", table_infer_header=True, wrap=True, wrap_width=None
    )
    try:
        markdown = converter.convert_soup(soup).strip()
    except RecursionError:
        return _fenced(soup.get_text(), "text")
    # Escaping is not enough: stray backticks in neighbouring code spans can turn one inside out.
    return markdown if _is_inert(_READER.parse(markdown)) else _fenced(soup.get_text(), "text")


def _simplify(soup: BeautifulSoup) -> None:
    for tag in soup.find_all(["img", "video"]):
        tag.replace_with(str(tag.get("alt", "")))
    for link in soup.find_all("a"):
        address = str(link.get("href", ""))
        link.attrs = {"href": quote(address, safe="/:?#=&%+,@")} if _WEB_ADDRESS.match(address) else {}
    for heading in soup.find_all(_HEADINGS):  # A popup is too small for headings.
        heading.name = "b"
        heading.wrap(soup.new_tag("p"))
    for names, plain in ((["tt"], "code"), (["dd"], "div"), (["var", "cite", "dfn"], "i")):
        for tag in soup.find_all(names):
            tag.name = plain


def _is_inert(tokens: Iterable[Token]) -> bool:
    return all(
        token.type not in ("html_block", "html_inline", "image")
        and (token.type != "link_open" or _WEB_ADDRESS.match(str(token.attrs["href"])))
        and _is_inert(token.children or ())
        for token in tokens
    )


def _fenced(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    lines = re.sub(r"\A\s*\n", "", text).rstrip()
    return f"{fence}{language}\n{dedent(lines)}\n{fence}"
