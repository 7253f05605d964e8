"""A documentation comment as HTML, after the JavaDoc Documentation Comment Specification."""

import re
from collections.abc import Callable, Iterator
from html import escape
from textwrap import dedent
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

MAX_COMMENT_CHARACTERS = 30_000  # The rest of a longer comment is not shown.
_MAX_TAG_DEPTH = 8

_SECTIONS = {
    "deprecated": "Deprecated",
    "apiNote": "API note",
    "implSpec": "Implementation requirements",
    "implNote": "Implementation note",
    "param": "Parameters",
    "return": "Returns",
    "throws": "Throws",
    "since": "Since",
    "see": "See also",
}
_HTML_ELEMENTS = (
    "a|abbr|b|big|blockquote|br|caption|center|cite|code|col|colgroup|dd|del|dfn|div|dl|dt|em|font|h[1-6]|hr|i|img|"
    "ins|kbd|li|ol|p|pre|q|s|samp|section|small|span|strike|strong|sub|sup|table|tbody|td|tfoot|th|thead|tr|tt|u|ul|var"
)
# Authors write List<String> without escaping it, and mean it to be seen.
_NOT_HTML = re.compile(rf"<(?!!--|/?(?:{_HTML_ELEMENTS})(?:\s[^<]*|/?)>)", re.IGNORECASE)
_INLINE_TAG = re.compile(r"\{@([\w.-]+)[ \t]?")
_BLOCK_TAG = re.compile(r"^[ \t]*@([a-z][\w.-]*)", re.MULTILINE)
_TRADITIONAL_CODE = re.compile(r"(?is:<pre\b.*?(?:</pre>|\Z))")
_MARKDOWN_CODE = re.compile(r"(?ms:^ {0,3}(```|~~~).*?(?:\1|\Z))|(?m:^(?: {4}|\t).*)|`[^`\n]*`")
_REFERENCE = r"[\w$./]*+(?:##?[\w$-]++(?:\([^()]*+\))?)?"
_REFERENCE_AND_LABEL = re.compile(rf"\s*({_REFERENCE})\s*(.*)", re.DOTALL)
_MARKDOWN_REFERENCE = re.compile(rf"(?:\[([^\[\]]+)\])?\[(?=[A-Za-z#])({_REFERENCE})\]")
_SNIPPET_MARKUP = re.compile(r"[ \t]*//\s*@(?:start|end|highlight|replace|link)\b.*")


class DocComment(NamedTuple):
    description: str
    tags: list[tuple[str, str]]  # Block tags by name, without the `@`.
    render: Callable[[str], str]  # From the comment's own syntax to HTML.


def parse_comment(comment: str) -> DocComment:
    """`comment` is a `/** */` comment or a run of `///` lines, delimiters included."""
    comment = re.sub(r"\r\n?", "\n", comment[:MAX_COMMENT_CHARACTERS])
    if comment.startswith("///"):
        text, code, render = dedent(re.sub(r"(?m)^[ \t]*///", "", comment)), _MARKDOWN_CODE, _markdown_html
    else:
        text = re.sub(r"(?m)^[ \t]*\*+", "", comment.removesuffix("*/").rstrip("*")[2:])
        code, render = _TRADITIONAL_CODE, _traditional_html
    # An annotation that starts a line of example code is not a block tag.
    masked = "".join(piece if tag is None else "x" * len(piece) for piece, tag, _ in _split_inline_tags(text))
    masked = code.sub(lambda match: "x" * len(match[0]), masked)
    starts = list(_BLOCK_TAG.finditer(masked))
    ends = [*(start.start() for start in starts), len(text)]
    tags = [(start[1], text[start.end() : end].strip()) for start, end in zip(starts, ends[1:], strict=True)]
    return DocComment(
        text[: ends[0]], [("throws" if name == "exception" else name, body) for name, body in tags], render
    )


def comment_html(comment: DocComment) -> str:
    parts = [comment.render(comment.description)]
    for section, title in _SECTIONS.items():
        entries = [html for name, body in comment.tags if name == section and (html := _entry(comment, name, body))]
        if entries and section in ("param", "throws", "see"):
            parts.append(f"<p><b>{title}:</b></p><ul>{''.join(f'<li>{entry}</li>' for entry in entries)}</ul>")
        else:
            parts += [f"<div><b>{title}:</b> {entry}</div>" for entry in entries]
    return "".join(parts)


def parameter_html(comment: DocComment, parameter: str) -> str:
    """What a record's comment says of one component."""
    described = (_first_word(body) for name, body in comment.tags if name == "param")
    return next((comment.render(text) for name, text in described if name == parameter), "")


def _entry(comment: DocComment, tag: str, body: str) -> str:
    if tag in ("param", "throws"):
        subject, text = _first_word(body)
        html = _render_in_line(comment, text)
        return f"{_code(subject)}: {html}" if html else ""
    if tag == "see" and not body.startswith(("<", '"')):
        return _link(body, 0)
    return _render_in_line(comment, body)


def _render_in_line(comment: DocComment, text: str) -> str:
    return comment.render(text).strip().removeprefix("<p>").removesuffix("</p>")


def _first_word(text: str) -> tuple[str, str]:
    first, rest, *_ = *text.split(maxsplit=1), "", ""
    return first, rest


def _traditional_html(text: str, depth: int = 0) -> str:
    if depth > _MAX_TAG_DEPTH:
        return escape(text)
    html = "".join(
        piece if tag is None else _inline_html(tag, body, depth + 1) for piece, tag, body in _split_inline_tags(text)
    )
    return _NOT_HTML.sub("&lt;", html)


def _split_inline_tags(text: str) -> Iterator[tuple[str, str | None, str]]:
    """The whole text in pieces, each with its tag's name and body if it is an inline tag."""
    at = 0
    while start := _INLINE_TAG.search(text, at):
        end = _closing_brace(text, start.end())
        yield text[at : start.start()], None, ""
        yield text[start.start() : end + 1], start[1], text[start.end() : end]
        at = end + 1
    yield text[at:], None, ""


def _closing_brace(text: str, at: int) -> int:
    depth = 1
    for brace in re.compile("[{}]").finditer(text, at):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return brace.start()
    return len(text)


def _inline_html(tag: str, body: str, depth: int) -> str:
    match tag:
        case "code" | "systemProperty":
            return _code(body)
        case "link" | "value":
            return _link(body, depth)
        case "linkplain":
            return _link(body, depth, plain=True)
        case "snippet":
            code = re.split(r":[ \t]*\n", body, maxsplit=1)[1:]  # An external snippet has only attributes.
            return f"<pre>{escape(_SNIPPET_MARKUP.sub('', code[0]))}</pre>" if code else ""
        case "return":
            return f"Returns {_traditional_html(body, depth)}."
        case "summary":
            return _traditional_html(body, depth)
        case "index":
            return escape(body.split('"')[1] if body.startswith('"') else _first_word(body)[0])
        case "inheritDoc" | "docRoot":
            return ""
        case _:
            return escape(body)


def _link(body: str, depth: int, plain: bool = False) -> str:
    """A popup has nowhere to link to, so only the label is kept."""
    match = _REFERENCE_AND_LABEL.match(body)
    reference, label = match.groups() if match else ("", body)
    html = _traditional_html(label.strip(), depth) or escape(reference.lstrip("#").replace("#", "."))
    return html if plain or not html else f"<code>{html}</code>"


def _code(text: str) -> str:
    return f"<code>{escape(text)}</code>"


def _markdown_html(text: str) -> str:
    return _NOT_HTML.sub("&lt;", _MARKDOWN.render(text))


def _javadoc_in_markdown(state: StateInline, silent: bool) -> bool:
    """A markdown-it rule for inline tags, and for links to program elements such as `[String#length()]`."""
    if tag := _INLINE_TAG.match(state.src, state.pos, state.posMax):
        end = min(_closing_brace(state.src, tag.end()) + 1, state.posMax)
        html = _traditional_html(state.src[state.pos : end])
    elif (link := _MARKDOWN_REFERENCE.match(state.src, state.pos, state.posMax)) and not (
        state.src[state.pos - 1 : state.pos].isalnum()  # `items[i]` is no link.
    ):
        end = link.end()
        html = _MARKDOWN.renderInline(link[1]) if link[1] else _link(link[2].replace("\\", ""), 0)
    else:
        return False
    if not silent:
        state.push("html_inline", "", 0).content = html
    state.pos = end
    return True


_MARKDOWN = MarkdownIt("commonmark").enable("table")
_MARKDOWN.inline.ruler.after("link", "javadoc", _javadoc_in_markdown)
