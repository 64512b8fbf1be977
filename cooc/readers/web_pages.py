"""HTML: the text that a browser shows in the page.

Python's own parser reads it. lxml's keeps the whole file in memory, and its build for Windows
loses text where a block ends inside `</style>`.
"""

import re
from collections import Counter
from collections.abc import Iterator
from html.parser import HTMLParser

from cooc.readers.markup import LINE, NOTHING, PARAGRAPH, SPACE, Target
from cooc.readers.opening import damage_as_error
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
_EMPTY = {
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr",
}  # fmt: skip
_RUBY_TEXT = {"rt", "rp"}
_END_TAG_OPTIONAL = {"p", "li", "dt", "dd", "tr", "td", "th", "option"}


def read(request: Request) -> Iterator[str]:
    page = _Page()
    parser = _Parser(page)
    with damage_as_error(request.source, "HTML"):
        for text in request.text():
            parser.feed(text)
            yield page.take()
        parser.close()
    page.close()
    yield page.take()


class _Parser(HTMLParser):
    """Gives a page an end for each start, which HTML itself may leave out."""

    def __init__(self, page: Target) -> None:
        super().__init__()
        self._page, self._open = page, Counter[str]()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        last = self._page.open[-1][0] if self._page.open else ""
        is_next = last == tag or (last == "p" and _ROLES.get(tag) == PARAGRAPH)
        if (is_next and last in _END_TAG_OPTIONAL) or {last, tag} <= _RUBY_TEXT:
            self.handle_endtag(last)
        self._page.start(tag, {name: value or "" for name, value in attrs})
        if tag in _EMPTY:
            self._page.end(tag)
        else:
            self._open[self._page.open[-1][0]] += 1

    def handle_endtag(self, tag: str) -> None:
        """It also ends whatever is still open inside its element."""
        while self._open[tag]:
            last = self._page.open[-1][0]
            self._open[last] -= 1
            self._page.end(last)
            if last == tag:
                break

    def handle_data(self, data: str) -> None:
        self._page.data(data)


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
