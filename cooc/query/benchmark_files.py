"""Reading rated pairs and analogy questions in the layouts that people publish and save."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from cooc.base.arguments import StrPath
from cooc.base.errors import DataError
from cooc.model.settings import Settings
from cooc.readers.decoding import read_lines

_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_FIRST_WORD_TITLE = re.compile(r"w(ord)?[ _]?[1a]", re.IGNORECASE)
_MOST_TITLES = 10
_SEPARATORS = "\t;,| "


@dataclass(frozen=True)
class Benchmark:
    items: list[list[str]]  # two words each, or four
    ratings: list[float] | None  # None for analogies


class _Layout(NamedTuple):
    separator: str
    first_word: int
    score: int | None  # the column of the rating; None for analogies


def read_benchmark(path: StrPath, encoding: str | None) -> Benchmark:
    lines = {
        number: line
        for number, line in enumerate(read_lines(path, Settings.of(encoding=encoding)), 1)
        if line.strip(_SEPARATORS + '"') and not line.lstrip('" ').startswith(("#", ":"))
    }
    sample = list(lines.values())[-200:]
    votes = Counter(_layout_of(line, separator) for separator in _SEPARATORS for line in sample)
    layout = max(filter(None, votes), key=votes.__getitem__, default=None)
    if layout is None:
        raise DataError(
            f"{path} holds neither rated pairs (two words, then a number) nor analogies (four "
            "words), one to a line."
        )

    rows = {number: _fields(line, layout.separator) for number, line in lines.items()}
    start = _first_item(rows, layout)
    for number in filter(start.__gt__, rows):  # A header may show that labels come first.
        for column, title in enumerate(rows[number][: layout.score or 0][:-1]):
            if _FIRST_WORD_TITLE.fullmatch(title):
                layout = layout._replace(first_word=column)
    items, ratings = [], []
    for number, fields in rows.items():
        if number < start:
            continue
        if not _fits(fields, layout):
            wanted = "four words" if layout.score is None else "two words and a rating"
            raise DataError(
                f"{path}, line {number}: expected {wanted}, not '{lines[number][:60]}'."
            )
        items.append(fields[layout.first_word :][: 4 if layout.score is None else 2])
        if layout.score is not None:
            ratings.append(float(fields[layout.score].replace(",", ".").replace("−", "-")))
    return Benchmark(items, ratings or None)


def _first_item(rows: dict[int, list[str]], layout: _Layout) -> int:
    """The line after any titles and header. Of lines shaped like an item, one can be the header."""
    first = next(number for number, fields in rows.items() if _fits(fields, layout))
    shaped = [
        number
        for number, fields in rows.items()
        if number < first
        and len(fields) == len(rows[first])
        and all(fields[layout.first_word :][:2])
    ]
    return min([first, *shaped[1:], *list(rows)[_MOST_TITLES:][:1]])


def _fields(line: str, separator: str) -> list[str]:
    if separator == " ":
        return line.split()
    [fields] = csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True)
    return [field.strip() for field in fields]


def _is_number(field: str) -> bool:
    return bool(_NUMBER.fullmatch(field.replace("−", "-")))


def _layout_of(line: str, separator: str) -> _Layout | None:
    """The words come after any empty or numbering columns, and the next number is the rating."""
    fields = _fields(line, separator)
    first = next((i for i, field in enumerate(fields) if field and not _is_number(field)), 0)
    score = next((i for i in range(first + 2, len(fields)) if _is_number(fields[i])), None)
    layout = _Layout(separator, first, score)
    return layout if _fits(fields, layout) else None


def _fits(fields: list[str], layout: _Layout) -> bool:
    words = fields[layout.first_word :]
    if layout.score is None:
        return len(words) >= 4 and all(words[:4]) and not any(words[4:])
    return len(fields) > layout.score and all(words[:2]) and _is_number(fields[layout.score])
