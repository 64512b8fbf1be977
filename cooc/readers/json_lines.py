"""JSONL: one JSON object on each line."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from cooc.readers.records import as_rows, row_problem
from cooc.readers.request import Request
from cooc.readers.tables import Rows

DECODER = json.JSONDecoder(strict=False)  # which lets a string hold a tab as it was typed


def read(request: Request) -> Iterator[Rows]:
    return as_rows(read_values(request), request)


def read_values(request: Request) -> Iterator[list[Any]]:
    first = 1
    for lines in request.lines():
        yield _parse(lines, first, request)
        first += len(lines)


def _parse(lines: list[str], first: int, request: Request) -> list[Any]:
    # One call for many lines takes half the time. Blank lines and faults need a call each.
    with suppress(ValueError, RecursionError):
        values = json.loads(f"[{','.join(lines)}]")
        if len(values) == len(lines) and set(map(type, values)) <= {dict, str}:
            return values
    values = []
    for number, line in enumerate(lines, first):
        if not (line := line.lstrip("\ufeff").strip()):
            continue
        try:
            values.append(DECODER.decode(line))
        except (ValueError, RecursionError) as error:
            advice = "Give --input json if a value takes several lines." if number == 1 else ""
            raise request.error(number, describe(error, advice)) from None
        if problem := row_problem(values[-1]):
            raise request.error(number, problem)
    return values


def describe(error: Exception, advice: str = "") -> str:
    cause = error.msg if isinstance(error, json.JSONDecodeError) else "Too long or too deep"
    cause = cause.removesuffix(" at").removesuffix(" starting")
    advice = advice or "Fix that line, or check that it is not cut off."
    return f"this is not valid JSON ({cause}). {advice}"
