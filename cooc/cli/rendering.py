"""Standard output: rows of results as a table, TSV, CSV or JSON lines."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from operator import itemgetter, length_hint
from typing import Any

from cooc.base.escaping import visible
from cooc.cli.messages import Reporter
from cooc.runtime.streams import write_stdout

Row = tuple[Any, ...]

# A table is drawn whole, and rich is slow, so a long result becomes several tables.
_ROWS_PER_TABLE = 500
_ROWS_PER_WRITE = 4096
_CHARACTERS_PER_WRITE = 2**20
_USUAL_COLUMNS = 8  # Wider rows come fewer at a time.
_PLAIN_FORMS = {str: "%s", int: "%d", float: "%.6f"}
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "＝", "＋", "－", "＠")
# A sign before one of these starts no formula: -3, +1, -0.5, -4,5, -1,234.5, -1e-5 or -20%.
_SIGNED_NUMBER = re.compile(r"[+-](\d+(,\d{3})*([.,]\d+)?|\.\d+)([eE][+-]?\d+)?%?", re.ASCII)
# Besides LF, these end a line for some readers, such as Python's `splitlines`.
_RARE_LINE_ENDS = "\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"
_TAB_OR_LINE_END = re.compile(f"\r\n|[\t\n{_RARE_LINE_ENDS}]")


class Printer:
    """Prints rows as they come, in one of the four formats.

    `columns` are the names that CSV and JSON give. A table shows `titles[column]` where there is
    one, and sets numbers against the right edge.
    """

    def __init__(
        self,
        reporter: Reporter,
        style: str | None,
        columns: Sequence[str],
        titles: Mapping[str, str] | None = None,
    ) -> None:
        self.style = self.choose_style(style)
        self._on_terminal = sys.stdout.isatty()
        self._reporter = reporter
        self._columns = columns
        self._titles = titles or {}
        self._started = False

    @staticmethod
    def choose_style(style: str | None) -> str:
        # rich would take a pipe for a terminal under FORCE_COLOR, so the stream itself is asked.
        return style or ("table" if sys.stdout.isatty() else "tsv")

    @property
    def is_plain_tsv(self) -> bool:
        """Whether rows that are already TSV may go to `write_bytes` as they are."""
        return self.style == "tsv" and not self._on_terminal

    def print(self, rows: Iterable[Row]) -> None:
        rows = iter(rows)
        render: Callable[[list[Row]], str] = getattr(self, f"_{self.style}")
        size = _ROWS_PER_TABLE if self.style == "table" else _ROWS_PER_WRITE
        size = max(1, size * _USUAL_COLUMNS // max(_USUAL_COLUMNS, len(self._columns)))
        while batch := list(islice(rows, size)):
            for short_batch in _short_batches(batch):
                self._write(render(short_batch))
        if self.style == "csv" and not self._started:
            self._write(self._csv([]))  # the header alone

    def write_bytes(self, data: bytes | bytearray | memoryview) -> None:
        from cooc.runtime.paging import require_all_unchanged

        require_all_unchanged()  # These rows are nonsense if their file has changed meanwhile.
        if self._on_terminal:
            self._reporter.hide_bars()
        write_stdout(data)
        self._started = True

    def _write(self, text: str) -> None:
        self.write_bytes(text.encode(errors="surrogateescape"))

    def _tsv(self, rows: list[Row]) -> str:
        if self.is_plain_tsv and (text := _plain_tsv(rows)):
            return text
        return "".join("\t".join(map(self._one_line, row)) + "\n" for row in rows)

    def _csv(self, rows: list[Row]) -> str:
        import csv
        import io

        text = io.StringIO()
        if not self._started:
            text.write("\ufeff")  # by which Excel knows UTF-8
            rows = [tuple(self._columns), *rows]
        csv.writer(text).writerows(map(self._spreadsheet_text, row) for row in rows)
        return text.getvalue()

    def _json(self, rows: list[Row]) -> str:
        import json

        encode = json.JSONEncoder(ensure_ascii=False).encode
        lines = (encode(dict(zip(self._columns, row, strict=True))) for row in rows)
        if self._on_terminal:
            lines = (visible(line, json.dumps) for line in lines)
        return "\n".join(lines) + "\n"

    def _table(self, rows: list[Row]) -> str:
        from cooc.cli.tables import Column, draw

        columns = [
            Column(
                title=visible(self._titles.get(name, name)),
                cells=[visible(self._one_line(value)) for value in values],
                is_numeric=not any(isinstance(value, str | list) for value in values),
            )
            for name, values in zip(self._columns, zip(*rows, strict=True), strict=True)
        ]
        return draw(columns, colour=self._on_terminal)

    def _one_line(self, value: Any) -> str:
        text = _TAB_OR_LINE_END.sub(" ", _as_text(value))
        return visible(text) if self._on_terminal else text

    def _spreadsheet_text(self, value: Any) -> str:
        text = visible(_as_text(value)) if self._on_terminal else _as_text(value)
        is_formula = text.startswith(_FORMULA_STARTS) and not _SIGNED_NUMBER.fullmatch(text)
        return "'" + text if is_formula else text


def _short_batches(rows: list[Row]) -> Iterator[list[Row]]:
    """Halve a batch until its text is short. One word may be a megabyte, and in every row."""
    characters = 0
    for column, first in enumerate(rows[0]):
        cells = map(itemgetter(column), rows)
        if isinstance(first, str | list):
            words = chain.from_iterable(filter(None, cells)) if isinstance(first, list) else cells
            characters += sum(map(length_hint, words))  # which is 0 for a number or None
    if characters <= _CHARACTERS_PER_WRITE or len(rows) == 1:
        yield rows
    else:
        yield from _short_batches(rows[: len(rows) // 2])
        yield from _short_batches(rows[len(rows) // 2 :])


def _as_text(value: Any) -> str:
    if isinstance(value, float):
        return _PLAIN_FORMS[float] % value
    if isinstance(value, list):
        return " ".join(value)
    return "" if value is None else str(value)


def _plain_tsv(rows: list[Row]) -> str | None:
    """A batch formatted in one call, which is several times as fast as a call for each cell.

    Gives None unless each column holds one plain type, and no cell a tab or a line end.
    """
    types = list(map(type, rows[0]))
    cells = tuple(chain.from_iterable(rows))
    if not _PLAIN_FORMS.keys() >= set(types) or list(map(type, cells)) != types * len(rows):
        return None
    line = "\t".join(_PLAIN_FORMS[kind] for kind in types) + "\n"
    text = line * len(rows) % cells
    has_extra_separators = text.count("\t") + text.count("\n") > len(cells)
    return None if has_extra_separators or any(end in text for end in _RARE_LINE_ENDS) else text
