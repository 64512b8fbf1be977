"""Reading rated pairs and analogy questions in the layouts that people publish and save."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from cooc.errors import DataError
from cooc.settings import Settings
from cooc.storage.output import StrPath
from cooc.text.decoding import read_lines

_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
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

    items, ratings = [], []
    size = 4 if layout.score is None else 2
    for number, line in lines.items():
        fields = _fields(line, layout.separator)
        if _fits(fields, layout):
            items.append(fields[layout.first_word :][:size])
            if layout.score is not None:
                ratings.append(float(fields[layout.score].replace(",", ".").replace("−", "-")))
        elif items:  # Before the first item, this is a title or a header.
            wanted = "four words" if layout.score is None else "two words and a rating"
            raise DataError(f"{path}, line {number}: expected {wanted}, not '{line[:60]}'.")
    return Benchmark(items, ratings or None)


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
