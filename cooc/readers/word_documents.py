"""Word's docx: the body as it reads with all changes accepted, then footnotes and endnotes."""

import posixpath
import zipfile
from collections.abc import Iterator
from functools import partial

from cooc.readers.markup import NOTHING, PARAGRAPH, SPACE, Target
from cooc.readers.opening import damage_as_error
from cooc.readers.request import Request
from cooc.readers.xml_documents import parse, xml_parser

_ROLES: dict[str, int | None] = {
    "p": PARAGRAPH,
    "tab": SPACE,
    "ptab": SPACE,
    # Settings, tracked deletions, readings above the text, and text boxes repeated for old Words.
    **dict.fromkeys(["pPr", "del", "moveFrom", "rt", "Fallback"]),
}


def read(request: Request) -> Iterator[str]:
    with (
        damage_as_error(request.source, "docx"),
        request.seekable() as file,
        zipfile.ZipFile(file) as archive,
    ):
        body = _main_member(archive, request)
        folder = posixpath.dirname(body)
        notes = [f"{folder}/{name}.xml" for name in ("footnotes", "endnotes")]
        for name in [body, *(name for name in notes if name in archive.namelist())]:
            target = _Text()
            with archive.open(name) as member:
                data = iter(partial(member.read, request.block_bytes), b"")
                if name != body:
                    yield "\n"
                yield from parse(xml_parser(target), target, data, request)


def _main_member(archive: zipfile.ZipFile, request: Request) -> str:
    """It is usually `word/document.xml`, but Word on the web adds a number."""
    target = _Relationships()
    with archive.open("_rels/.rels") as member:
        list(parse(xml_parser(target), target, [member.read(2**20)], request))
    if not target.main.startswith("word"):
        raise ValueError("it holds no Word document")
    return target.main


class _Relationships(Target):
    main = ""

    def role(self, name: str, attributes: dict[str, str]) -> int:
        if attributes.get("Type", "").endswith("/officeDocument"):
            self.main = attributes["Target"].lstrip("/")
        return NOTHING


class _Text(Target):
    def role(self, name: str, attributes: dict[str, str]) -> int | None:
        if name in ("br", "cr"):
            self.break_line()
        elif name == "noBreakHyphen":
            self.write("-")
        return _ROLES.get(name, NOTHING)

    def data(self, text: str) -> None:
        if self.open[-1][0] == "t":  # Other elements hold field codes and positions.
            super().data(text)
