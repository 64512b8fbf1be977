"""HTML: the text that a browser shows in the page."""

import os
import re
from collections.abc import Iterator
from typing import IO

from lxml import etree

from cooc.base.errors import DataError
from cooc.readers.decoding import encode_text
from cooc.readers.markup import LINE, NOTHING, PARAGRAPH, SPACE, Target, parse
from cooc.readers.opening import is_seekable
from cooc.readers.request import Request

_HIDDEN = "title script style template noscript iframe noframes svg annotation rt rp datalist"
_PARAGRAPHS = """
    address article aside blockquote body caption center details dialog div dl fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 header hr legend main menu nav ol p pre section summary
    table ul
"""
_ROLES: dict[str, int | None] = {
    **dict.fromkeys(_HIDDEN.split()),
    **dict.fromkeys(_PARAGRAPHS.split(), PARAGRAPH),
    **dict.fromkeys(["li", "dt", "dd", "tr", "option"], LINE),
    **dict.fromkeys(["td", "th", "img", "input", "button", "label", "textarea"], SPACE),
}
_NOT_DISPLAYED = re.compile(r"display\s*:\s*none", re.IGNORECASE)


def read(request: Request) -> Iterator[str]:
    target = _Page()
    # `huge_tree` lifts limits past which the parser drops the rest of a page in silence.
    parser = etree.HTMLParser(target=target, encoding="utf-8", no_network=True, huge_tree=True)
    return parse(parser, target, _within_memory(request), request)


def cost(file: IO[bytes]) -> int:
    """The HTML parser builds no tree, but it keeps all that it has been fed.

    That is UTF-8, which may take twice the bytes of the file's own encoding.
    """
    return 2 * file.seek(0, os.SEEK_END)


def _within_memory(request: Request) -> Iterator[bytes]:
    """The page as UTF-8. The size of a pipe or compressed file is learnt only by reading it."""
    data = (encode_text(text, request.name, request.reading) for text in request.text())
    is_reserved, size = is_seekable(request.source), 0
    for block in data:
        size += len(block)
        try:
            request.input.require_memory(0 if is_reserved else size)
        except DataError:  # The advice must be enough for the whole page.
            request.input.require_memory(size + sum(map(len, data)))
        yield block


class _Page(Target):
    def __init__(self) -> None:
        super().__init__()
        self._preformatted = 0

    def role(self, name: str, attributes: dict[str, str]) -> int | None:
        # Some pages hide their whole body until a script has run.
        is_hidden = "hidden" in attributes or _NOT_DISPLAYED.search(attributes.get("style", ""))
        if is_hidden and name not in ("html", "body"):
            return None
        if name == "br":
            self.break_line()
        return _ROLES.get(name, NOTHING)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._preformatted += tag == "pre"
        super().start(tag, attributes)

    def end(self, tag: str) -> None:
        self._preformatted -= tag == "pre"
        super().end(tag)

    def data(self, text: str) -> None:
        if self._preformatted:
            self.write(text)
        else:
            super().data(text)
