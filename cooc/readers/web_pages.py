"""HTML: the text that a browser shows in the page."""

import re
from collections.abc import Iterator

from lxml import etree

from cooc.readers.decoding import encode_text
from cooc.readers.markup import LINE, NOTHING, PARAGRAPH, SPACE, Target, parse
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
    data = (encode_text(text, request.name, request.reading) for text in request.text())
    return parse(parser, target, data, request)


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
