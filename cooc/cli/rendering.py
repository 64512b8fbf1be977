"""Standard output: rows of results as a table, TSV, CSV or JSON lines."""

import sys
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, islice
from typing import Any

from cooc.base.escaping import visible
from cooc.cli.messages import Reporter

Row = tuple[Any, ...]
_ROWS_AT_ONCE = {"table": 500, "tsv": 4096, "csv": 4096, "json": 4096}
_PLAIN_FORMS = {str: "%s", int: "%d", float: "%.6f"}
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "＝", "＋", "－", "＠")


class Printer:
    """Prints rows as they come, in one of the four formats."""

    def __init__(self, reporter: Reporter, style: str | None, columns: Sequence[str]) -> None:
        self.style = self.choose_style(style)
        self._on_terminal = sys.stdout.isatty()
        self._reporter = reporter
        self._columns = columns
        self._started = False

    @staticmethod
    def choose_style(style: str | None) -> str:
        # rich would take a pipe for a terminal under FORCE_COLOR, so the stream itself is asked.
        return style or ("table" if sys.stdout.isatty() else "tsv")

    def print(self, rows: Iterable[Row]) -> None:
        rows = iter(rows)
        render: Callable[[list[Row]], str] = getattr(self, f"_{self.style}")
        at_once = _ROWS_AT_ONCE[self.style] * 8 // max(8, len(self._columns)) + 1
        while batch := list(islice(rows, at_once)):
            self._write(render(batch))
        if self.style == "csv" and not self._started:
            self._write(self._csv([]))

    def _write(self, text: str) -> None:
        if self._on_terminal:
            self._reporter.hide_bars()
        # Always UTF-8, whatever the locale, and as bytes so that nothing else is altered.
        sys.stdout.buffer.write(text.encode(errors="surrogateescape"))
        sys.stdout.buffer.flush()
        self._started = True

    def _tsv(self, rows: list[Row]) -> str:
        if self._on_terminal or not self._is_plain(rows):
            return "".join("\t".join(map(self._text, row)) + "\n" for row in rows)
        # One formatting call for the whole batch is several times as fast as one for each cell.
        line = "\t".join(_PLAIN_FORMS[type(value)] for value in rows[0]) + "\n"
        return line * len(rows) % tuple(chain.from_iterable(rows))

    @staticmethod
    def _is_plain(rows: list[Row]) -> bool:
        """Whether there are only words and numbers. Long results have one type in each column."""
        return len(rows) > 100 and all(type(value) in _PLAIN_FORMS for value in rows[0])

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
        from cooc.cli.tables import draw

        cells = [[visible(self._text(value)) for value in row] for row in rows]
        numeric = [not isinstance(value, str | list) for value in rows[0]]
        return draw(list(map(visible, self._columns)), cells, numeric, self._on_terminal)

    def _text(self, value: Any) -> str:
        if isinstance(value, float):
            return f"{value:.6f}"
        text = " ".join(value) if isinstance(value, list) else "" if value is None else str(value)
        return visible(text) if self._on_terminal else text

    def _spreadsheet_text(self, value: Any) -> str:
        text = self._text(value)
        if isinstance(value, int | float):
            return text
        return "'" + text if text.startswith(_FORMULA_STARTS) else text
