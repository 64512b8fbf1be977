"""XML, with TEI's elements understood: the text itself, and not what describes it."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from lxml import etree

from cooc.base.errors import DataError
from cooc.readers.decoding import encode_text, is_strict_utf8
from cooc.readers.field_names import field_key, list_names
from cooc.readers.markup import LINE, NOTHING, PARAGRAPH, SPACE, Target
from cooc.readers.request import Request

# These may begin or end inside a word. Any other element separates words.
_INLINE = """
    hi emph seg c g m am ex add supplied unclear damage subst choice corr reg expan sic orig abbr
    app lem anchor name persName placeName orgName rs foreign term mentioned soCalled q said ref
    b i u em strong span sub sup a italic bold emphasis sc
"""
_ROLES: dict[str, int] = {
    **dict.fromkeys(_INLINE.split(), NOTHING),
    **dict.fromkeys(["l", "lb", "s", "item", "row", "speaker", "br", "li", "tr"], LINE),
    **dict.fromkeys(["w", "pc", "cell", "td", "pb", "cb", "gap", "milestone"], SPACE),
    **dict.fromkeys(["p", "ab", "head", "lg", "sp", "div", "para"], PARAGRAPH),
}
# The header, descriptions, running heads and deleted words.
_HIDDEN_IN_TEI = {"teiHeader", "facsimile", "standOff", "figDesc", "desc", "fw", "del", "rdg"}
# A `choice` has one passage twice. These are as in the source, beside the editor's version.
_UNEDITED = {"sic", "orig", "abbr"}
_TEI_ROOTS = {"TEI", "TEI.2", "teiCorpus", "bncDoc"}
_NAMES_KEPT = 100  # for the error that lists them


def read(request: Request) -> Iterator[str]:
    target = _Document(request.reading.text)
    if is_strict_utf8(request.reading):  # the default, which leaves it to the file's declaration
        data, encoding = request.input.read(request.block_bytes), None
    else:
        data = (encode_text(text, request.name, request.reading) for text in request.text())
        encoding = "utf-8"
    yield from parse(xml_parser(target, encoding), target, data, request)
    if missing := [name for name in request.reading.text if field_key(name) not in target.found]:
        raise DataError(
            f"{request.name} has no element {missing[0]!r} for --text. "
            f"Its elements are: {list_names(list(target.names))}."
        )


def xml_parser(target: Target, encoding: str | None = None) -> Any:
    """It reads no other file and nothing from the network, and refuses entities that explode."""
    return etree.XMLParser(
        target=target,
        encoding=encoding,
        resolve_entities="internal",
        load_dtd=False,
        no_network=True,
    )


def parse(parser: Any, target: Target, data: Iterable[bytes], request: Request) -> Iterator[str]:
    is_empty = True
    try:
        for block in data:
            is_empty &= not block
            parser.feed(block)
            yield target.take()
        if not is_empty:
            parser.close()
    except etree.XMLSyntaxError as error:
        cause = re.sub(r",? line \d+, column \d+.*", "", " ".join(error.msg.split()))
        raise request.error(
            error.lineno or 1, f"this is not XML that cooc reads ({cause})."
        ) from None
    yield target.take()


class _Document(Target):
    """With `wanted` names, only the text inside those elements."""

    def __init__(self, wanted: tuple[str, ...]) -> None:
        super().__init__()
        self.names: dict[str, None] = {}
        self.found: set[str] = set()
        self._wanted = set(map(field_key, wanted))
        self._is_tei = False
        self._wanted_depth: int | None = None  # of the outermost wanted element that is open
        self._prose_depth: int | None = None  # of the outermost open one with text of its own

    def role(self, name: str, attributes: dict[str, str]) -> int | None:
        self._is_tei |= name in _TEI_ROOTS
        if len(self.names) < _NAMES_KEPT:
            self.names[name] = None
        if self._wanted and field_key(name) in self._wanted:
            self.found.add(field_key(name))
            if self._wanted_depth is None:
                self._wanted_depth = len(self.open) + 1
                return PARAGRAPH
        if self._is_tei and name in _HIDDEN_IN_TEI:
            return None
        if name in _UNEDITED and self.open and self.open[-1][0] == "choice":
            return None
        if attributes.get("break") == "no":
            self.join()
            return NOTHING
        if self._prose_depth is not None:
            return _ROLES.get(name, SPACE)
        if _ROLES.get(name) in (LINE, PARAGRAPH) and name not in ("div", "lg", "sp"):
            self._prose_depth = len(self.open) + 1
        # Outside prose, as in <name>Ann</name><city>Oslo</city>, each element is a value.
        role = _ROLES.get(name, PARAGRAPH)
        return role or (NOTHING if self._is_tei else SPACE)

    def end(self, tag: str) -> None:
        if self._wanted_depth == len(self.open):
            self._wanted_depth = None
        if self._prose_depth == len(self.open):
            self._prose_depth = None
        super().end(tag)

    def data(self, text: str) -> None:
        if self._prose_depth is None and text.strip():
            self._prose_depth = len(self.open)
        is_layout = bool(self.open) and self.open[-1][0] in ("choice", "subst") and text.isspace()
        if not is_layout and (not self._wanted or self._wanted_depth is not None):
            super().data(text)
