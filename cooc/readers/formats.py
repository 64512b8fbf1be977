"""The table of formats. A new format is a module with a `read` function, and a line here.

`read(request)` is a generator, and what it yields is the format's shape:

- "text": strings of running text, which make one document or one for each line;
- "rows": `tables.Rows`, each row a document;
- "documents": finished `Documents`.

A module whose memory depends on the file also has `cost(file)`, in bytes.
"""

from collections.abc import Iterator
from functools import cached_property
from importlib import import_module
from types import ModuleType
from typing import Any, Literal

from cooc.base.errors import needs_extra
from cooc.base.records import record
from cooc.model.settings import ReadingSettings
from cooc.readers.request import Request
from cooc.readers.sources import Source
from cooc.runtime.budget import MIB


@record
class Format:
    name: str
    shape: Literal["text", "rows", "documents"]
    module: str  # in this package
    extensions: tuple[str, ...] = ()
    extra: str = ""  # the extra that installs its library
    weight: int = 0  # what that library adds to the process, as measured

    @property
    def has_fields(self) -> bool:
        """Whether its documents have fields of their own, beside those of their file."""
        return self.shape != "text" and self.name != "text"

    @property
    def takes_text(self) -> bool:
        """Whether --text picks something in it."""
        return self.shape == "rows" or self.name == "xml"

    @cached_property
    def reader(self) -> ModuleType:
        with needs_extra(self.extra, f"Reading {self.name}"):
            return import_module(f"cooc.readers.{self.module}")

    def read(self, request: Request) -> Iterator[Any]:
        return self.reader.read(request)


FORMATS = {
    format.name: format
    for format in [
        Format("text", "documents", "plain"),
        Format("csv", "rows", "delimited", (".csv",)),
        Format("tsv", "rows", "delimited", (".tsv", ".tab")),
        Format("jsonl", "rows", "json_lines", (".jsonl", ".ndjson")),
        Format("json", "rows", "json_documents", (".json",)),
        Format("parquet", "rows", "parquet", (".parquet", ".pq"), "tables", 88 * MIB),
        Format("xlsx", "rows", "workbooks", (".xlsx", ".xlsm"), "tables", 24 * MIB),
        Format("conllu", "documents", "treebanks", (".conllu",)),
        Format("html", "text", "web_pages", (".html", ".htm", ".xhtml")),
        Format("xml", "text", "xml_documents", (".xml", ".tei"), "documents", 6 * MIB),
        Format("docx", "text", "word_documents", (".docx",), "documents", 6 * MIB),
        Format("pdf", "text", "pdf", (".pdf",), "documents", 24 * MIB),
    ]
}
_BY_EXTENSION = {
    extension: format for format in FORMATS.values() for extension in format.extensions
}


def format_of(source: Source, reading: ReadingSettings) -> Format:
    if reading.input is not None:
        return FORMATS[reading.input]
    return _BY_EXTENSION.get(source.extension, FORMATS["text"])


def table_format(source: Source) -> Format:
    """The format of a file that has to be a table, whatever its extension."""
    format = _BY_EXTENSION.get(source.extension)
    return format if format and format.shape == "rows" else FORMATS["csv"]
