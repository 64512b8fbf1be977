"""From sources and Python objects to batches of documents."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from cooc.base.errors import UsageError
from cooc.model.documents import Documents
from cooc.model.settings import ReadingSettings
from cooc.readers import objects, plain, tables
from cooc.readers.file_fields import FileFields
from cooc.readers.formats import Format, format_of, table_format
from cooc.readers.opening import damage_as_error, is_seekable, window_cost
from cooc.readers.request import Request
from cooc.readers.selection import Matches as Matches
from cooc.readers.selection import Selection
from cooc.readers.sources import Source, named_source
from cooc.runtime.resources import Resources

Item = TypeVar("Item")


def kind_of(source: Source, reading: ReadingSettings) -> str:
    """The value of --input that applies to a source."""
    return format_of(source, reading).name


def reading_cost(sources: Sequence[Source], reading: ReadingSettings) -> int:
    """The bytes to reserve before reading: the libraries, and what the costliest file holds.

    This also refuses a job that lacks a library, or whose --text no file has a use for.
    """
    files = [(source, format_of(source, reading)) for source in sources]
    if reading.text and files and not any(format.takes_text for _, format in files):
        raise UsageError(
            f"--text names a column, but {sources[0].name} is read as {files[0][1].name}. "
            "If it is a table, say which kind, as in --input csv."
        )
    if reading.metadata is not None:
        table = named_source(reading.metadata)
        files.append((table, table_format(table)))
    libraries = sum(format.weight for format in {format for _, format in files})
    return libraries + max((_file_cost(*file) for file in files), default=0)


def _file_cost(source: Source, format: Format) -> int:
    cost = getattr(format.reader, "cost", None)
    if cost is None or not is_seekable(source):
        return window_cost(source)
    with damage_as_error(source, format.name), open(source.path, "rb") as file:
        return cost(file)


def read_sources(
    sources: Sequence[Source],
    reading: ReadingSettings,
    resources: Resources,
    with_fields: bool,
    matches: Matches | None = None,
) -> Iterator[Documents]:
    """The documents that --where keeps. Without `with_fields`, their fields are left out.

    A --where that matches nothing is an error at the end. A caller that reads only some of a
    corpus passes `matches` instead, and checks the sum of them all with `require_some`.
    """
    selection = Selection(reading.where, with_fields, matches)
    file_fields = FileFields(sources, reading, resources)
    all_fields = list(map(file_fields.of, sources))  # A name that does not fit fails at once.
    lengths = [source.length for source in sources]
    total = None if None in lengths else sum(filter(None, lengths))
    done = 0
    hinted: set[str] = set()

    def with_progress(items: Iterator[Item], request: Request) -> Iterator[Item]:
        for item in items:
            resources.progress("Reading", done + request.input.used, total)
            yield item

    for source, fields in zip(sources, all_fields, strict=True):
        format = format_of(source, reading)
        request = Request(source, reading, resources, selection, hinted)
        selection.at_last_file = matches is None and source is sources[-1]
        if selection.admit_file(fields, format.has_fields):
            items = with_progress(format.read(request), request)
            if format.shape == "rows":
                items = tables.as_documents(items, request)
            elif format.shape == "text":
                items = plain.from_strings(items, request)
            yield from items
        done += request.input.used if source.length is None else source.length
        resources.progress("Reading", done, total)
    if matches is None:
        selection.matches.require_some(reading)


def read_lines(
    lines: Iterable[str], reading: ReadingSettings, resources: Resources, with_fields: bool
) -> Iterator[Documents]:
    """Lines, with or without their line ends, as if they were one plain file."""
    return _read_object("lines", lines, objects.read_lines, reading, resources, with_fields)


def read_documents(
    documents: Iterable[str | Iterable[str]],
    reading: ReadingSettings,
    resources: Resources,
    with_fields: bool,
) -> Iterator[Documents]:
    """Strings or lists of tokens, each its own document."""
    read = objects.read_documents
    return _read_object("documents", documents, read, reading, resources, with_fields)


def read_table(
    table: Any, reading: ReadingSettings, resources: Resources, with_fields: bool
) -> Iterator[Documents]:
    """The rows of a pandas, Polars or Arrow table."""
    return _read_object("table", table, objects.read_table, reading, resources, with_fields)


def _read_object(
    name: str,
    value: Any,
    read: Callable[[Any, Request], Iterator[Documents]],
    reading: ReadingSettings,
    resources: Resources,
    with_fields: bool,
) -> Iterator[Documents]:
    unusable = {
        "--input": reading.input not in (None, "text"),
        "--name-fields": reading.name_fields is not None,
        "--metadata": reading.metadata is not None,
        "--text": bool(reading.text) and name != "table",
    }
    for option, is_given in unusable.items():
        if is_given:
            raise UsageError(f"{option} does not apply to {name}=. Leave it out.")
    selection = Selection(reading.where, with_fields)
    source = Source(name, None, file=name, given=f"{name}=")
    if selection.admit_file({"file": name}, has_own_fields=name != "lines"):
        yield from read(value, Request(source, reading, resources, selection))
    selection.matches.require_some(reading)
