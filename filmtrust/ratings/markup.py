"""Members' Markdown as HTML that runs nothing and loads nothing."""

import html
import re
from collections.abc import Iterator
from functools import lru_cache

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

MARK = "||"
MOST_REOPENINGS = 20
"""Emphasis or a link is closed at each mark and opened again. Without an end to that, the HTML grows as a square."""
_HIDE = '<label class="spoiler"><input type="checkbox" aria-label="Show the spoiler"><span>'
_SHOW = "</span></label>"


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:  # noqa: N802
        return re.match(r"https?://|mailto:|/", url, re.IGNORECASE) is not None


def _tame(state: StateCore) -> None:
    for block in state.tokens:
        if block.type.startswith("heading_"):
            block.tag = f"h{min(int(block.tag[1]) + 2, 6)}"
        for token in block.children or []:
            if token.type == "link_open":
                token.attrSet("rel", "nofollow noopener ugc")


def _hide_spoilers(state: StateCore) -> None:
    """Hides all between two marks, across emphasis and paragraphs. A last mark with no partner is plain text."""
    blocks = [block for block in state.tokens if block.children]
    marks = sum(token.content.count(MARK) for block in blocks for token in block.children or [] if token.type == "text")
    left = marks - marks % 2
    for block in blocks:
        tokens = [_html(_HIDE)] * (left % 2)
        opened: list[tuple[Token, int]] = []  # each with the marks that were left when it opened
        for token in _split(block.children or []):
            if token.type == "text" and token.content == MARK and left:
                left -= 1
                tokens += [Token(one.type.replace("_open", "_close"), one.tag, -1) for one, _ in reversed(opened)]
                opened = [(one, then) for one, then in opened if then - left <= MOST_REOPENINGS]
                tokens += [_html(_HIDE if left % 2 else _SHOW), *(one for one, _ in opened)]
                continue
            if token.nesting > 0:
                opened.append((token, left))
            elif token.nesting < 0:
                if not opened:  # it was closed for good at a mark
                    continue
                opened.pop()
            tokens.append(token)
        block.children = tokens + [_html(_SHOW)] * (left % 2)


def _split(tokens: list[Token]) -> Iterator[Token]:
    """Gives each mark a token of its own."""
    for token in tokens:
        if token.type == "text":
            yield from (token.copy(content=part) for part in re.split(f"({re.escape(MARK)})", token.content) if part)
        else:
            yield token


def _html(content: str) -> Token:
    return Token("html_inline", "", 0, content=content)


# In prose, an indented paragraph is no code block, and a line of dashes makes no heading of what is above it.
_parser = _Parser("commonmark", {"html": False, "breaks": True, "xhtmlOut": False})
_parser.enable("strikethrough").disable(["image", "code", "fence", "lheading", "reference"])
_parser.core.ruler.before("text_join", "tame", _tame)
_parser.core.ruler.before("text_join", "spoilers", _hide_spoilers)


@lru_cache(maxsize=512)
def to_html(text: str) -> str:
    return str(_parser.render(text))


def to_html_without_spoilers(text: str) -> str:
    """For where nothing can be clicked to reveal one."""
    return re.sub(f"{re.escape(_HIDE)}.*?{_SHOW}", "[spoiler]", to_html(text), flags=re.DOTALL)


def to_plain_line(text: str) -> str:
    """The words alone, without spoilers."""
    return " ".join(html.unescape(re.sub("<[^>]+>", "", to_html_without_spoilers(text))).split())
