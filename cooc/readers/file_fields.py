"""Fields that hold for a whole file: its name, --name-fields and --metadata."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from cooc.base.errors import DataError, UsageError
from cooc.model.settings import ReadingSettings
from cooc.readers.field_names import field_key, tidy
from cooc.readers.formats import table_format
from cooc.readers.request import Request
from cooc.readers.sources import Source, named_source, path_tails, without_compression
from cooc.runtime.resources import Resources

_PLACEHOLDER = re.compile(r"(\{[^{}]*\}|\*)")


class FileFields:
    def __init__(
        self, sources: Sequence[Source], reading: ReadingSettings, resources: Resources
    ) -> None:
        self._pattern = None if reading.name_fields is None else NamePattern(reading.name_fields)
        self._metadata = None
        if reading.metadata is not None:
            self._metadata = Metadata(named_source(reading.metadata), sources, reading, resources)

    def of(self, source: Source) -> dict[str, str]:
        fields = {"file": source.file}
        if self._pattern:
            fields |= self._pattern.fields(source)
        if self._metadata:  # which can correct what a name says, but not blank it
            row = self._metadata.fields(source)
            named = set(map(field_key, fields))
            fields |= {name: row[name] for name in row if row[name] or field_key(name) not in named}
        return fields


class NamePattern:
    """`{author}_{title+}_{year}.txt`, where + marks the field that may itself hold `_`."""

    def __init__(self, pattern: str) -> None:
        self._pattern = pattern
        pattern = tidy(pattern).replace("\\", "/")
        terms = _PLACEHOLDER.split(pattern)  # plain text and placeholders, by turns
        literals, names = terms[::2], [term.strip("{}*+ ") for term in terms[1::2]]
        keys = [field_key(name) for name in names if name]
        if not keys or len(set(keys)) < len(keys) or re.search("[{}]", "".join(literals)):
            raise UsageError(
                "--name-fields must name each field once, in braces, as in "
                f"'{{author}}_{{title}}_{{year}}.txt', not {self._pattern!r}."
            )
        if "file" in keys:
            raise UsageError("--name-fields cannot set the field 'file'. Choose another name.")
        self._names = names
        self._folders = pattern.count("/")
        self._has_extension = "." in literals[-1] or literals[-2].endswith(".")

        # A name that can be divided in two ways divides differently when the earlier fields take
        # as little as they can, and when they take as much.
        is_long = [term == "*" or term.endswith("+}") for term in terms[1::2]]
        self._first = _expression(literals, names, is_long)
        self._second = _expression(
            literals, names, is_long if any(is_long) else [True] * len(names)
        )

    def fields(self, source: Source) -> dict[str, str]:
        tails = path_tails(os.path.abspath(source.path))
        name = tails[max(0, len(tails) - 1 - self._folders)]
        spellings = [without_compression(name), name]
        if not self._has_extension:
            spellings.insert(0, os.path.splitext(spellings[0])[0])
        for spelling in spellings:
            if not (match := self._first.fullmatch(spelling)):
                continue
            if (other := self._second.fullmatch(spelling)) and other.groups() != match.groups():
                raise DataError(
                    f"The name of {source.name} fits --name-fields {self._pattern!r} in more "
                    "than one way. Put + after the field that takes the rest, as in '{title+}'."
                )
            values = zip(self._names, match.groups(), strict=True)
            return {name: tidy(value) for name, value in values if name}
        raise DataError(
            f"The name of {source.name} does not fit --name-fields {self._pattern!r}. "
            "Change one of them, or skip the file with --exclude."
        )


def _expression(literals: list[str], names: list[str], is_long: list[bool]) -> re.Pattern[str]:
    """Fields that are long take as much as they can, and the others as little."""
    expression = re.escape(literals[0])
    for number, name in enumerate(names):
        repeat = ("+" if name else "*") + ("" if is_long[number] else "?")
        expression += f"([^/]{repeat}){re.escape(literals[number + 1])}"
    return re.compile(expression, re.IGNORECASE)


class Metadata:
    """The rows of a table that are about the corpus's files."""

    def __init__(
        self,
        table: Source,
        sources: Sequence[Source],
        reading: ReadingSettings,
        resources: Resources,
    ) -> None:
        self._table = table
        self._rows: dict[str, dict[str, str]] = {}
        wanted = {name for source in sources for name in _names_of(source)}
        request = Request(table, replace(reading, text=("file",)), resources)
        request.text_option = "--metadata"
        for rows in table_format(table).read(request):
            for number, file in enumerate(rows.texts[0]):
                name = tidy(file).replace("\\", "/").removeprefix("./")
                if name not in wanted:
                    continue
                row = {field: tidy(values[number]) for field, values in rows.fields.items()}
                if self._rows.setdefault(name, row) != row:
                    raise DataError(f"{table.name} has two rows for {file!r}. Keep one of them.")

    def fields(self, source: Source) -> dict[str, str]:
        for name in _names_of(source):
            if name in self._rows:
                return self._rows[name]
        raise DataError(
            f"{self._table.name} has no row whose file is {source.file!r}. "
            f"Add one, or skip {source.name} with --exclude."
        )


def _names_of(source: Source) -> Iterator[str]:
    """What a table may call a file, the most exact first."""
    for name in (source.file, *path_tails(os.path.abspath(source.path))):
        yield name
        yield without_compression(name)
        yield os.path.splitext(without_compression(name))[0]
