"""Reading a field's value as a number, a date or a list."""

import json
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from typing import Any

from cooc.readers.field_names import tidy

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,4})?", re.I)
_WITH_DECIMAL_COMMA = re.compile(r"[+-]?(\d+|[1-9]\d{0,2}([. ]\d{3})+),\d+(e[+-]?\d{1,4})?", re.I)
_WITH_DOTS_IN_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(\.\d{3}){2,}")
_WITH_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([, '’]\d{3})+(\.\d+)?")

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_TIME = r"(?:(?:T|,?\ +)(?P<hour>\d\d?):(?P<rest>\d\d.*))?"
_YEAR, _DAY = r"(?P<year>\d{4})", r"(?P<day>\d\d?)"
_MONTH, _MONTH_NAME = r"(?P<month>\d\d?)", rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_ANY_YEAR = r"(?P<year>\d{4}|\d\d)"
_DATES = (
    rf"{_YEAR}[-/.년年] ?{_MONTH}[-/.월月] ?{_DAY}[.일日]?",  # 2014-01-08, 2014. 1. 8.
    r"(?P<year>[12]\d{3})(?P<month>\d\d)(?P<day>\d\d)",  # 20140108
    rf"{_DAY}[-/.]{_MONTH}[-/.]{_ANY_YEAR}",  # 8.1.2014, 08/01/14
    rf"{_MONTH}[-/]{_DAY}[-/]{_ANY_YEAR}",  # 1/8/2014
    rf"{_DAY}[- ]{_MONTH_NAME}[- ]{_ANY_YEAR}",  # 8 January 2014, 8-Jan-14
    rf"{_MONTH_NAME} {_DAY},? {_YEAR}",  # Jan 8, 2014
)

# A list of strings as pandas saves it in CSV: ['a', "it's"], or from a NumPy array ['a' 'b'].
_PYTHON_STRING = r"""'(?:[^'\\]|\\[\\'nrtxuU])*'|"(?:[^"\\]|\\[\\nrtxuU])*["]"""
_PYTHON_LIST = rf"\[(?:(?:{_PYTHON_STRING}|None|nan),?\s*)+\]"
_LIST_DECODER = json.JSONDecoder(parse_int=str, parse_float=str)  # Numbers stay as written.


def as_number(value: str) -> Decimal | None:
    """The number that a value stands for, if there is exactly one."""
    readings = numbers_in(tidy(value))
    return readings[0] if len(readings) == 1 else None


def as_date(value: str) -> str | None:
    """A date as YYYY-MM-DD, with any time after it, if there is exactly one way to read it."""
    readings = dates_in(tidy(value))
    return readings[0] if len(readings) == 1 else None


def numbers_in(value: str) -> list[Decimal]:
    """Every way to read a number: `4,5` is 4.5, and `1,234` is 1.234 or 1234."""
    if _NUMBER.fullmatch(value):
        return [Decimal(value)]
    value = unicodedata.normalize("NFKC", value).replace("−", "-").strip("$€£¥₩ ")
    if value.endswith("%") and "%" not in value[:-1]:
        return [number / scale for number in numbers_in(value[:-1]) for scale in (1, 100)]
    spellings = [value] if _NUMBER.fullmatch(value) else []
    if _WITH_DECIMAL_COMMA.fullmatch(value) or _WITH_DOTS_IN_THOUSANDS.fullmatch(value):
        spellings.append(re.sub("[. ]", "", value).replace(",", "."))
    if _WITH_THOUSANDS.fullmatch(value):
        spellings.append(re.sub("[, '’]", "", value))
    return list(map(Decimal, spellings))


def dates_in(value: str) -> list[str]:
    """Every way to read a date: `1/8/2014` is 2014-08-01 or 2014-01-08."""
    readings = set()
    for layout in _DATES:
        if not (match := re.fullmatch(layout + _TIME, value, re.I)):
            continue
        name, day, year = match["month"].lower(), int(match["day"]), match["year"]
        month = _MONTHS.index(name) + 1 if name in _MONTHS else int(name)
        if 1 <= month <= 12 and 1 <= day <= 31:
            for century in ("",) if len(year) == 4 else ("19", "20"):
                readings.add(f"{century}{year}-{month:02}-{day:02}{_time(match)}")
    return sorted(readings)


def _time(date: re.Match[str]) -> str:
    """The time of day on a 24-hour clock. Midnight is how a plain date is often stored."""
    if not date["hour"]:
        return ""
    hour, rest = int(date["hour"]), date["rest"].upper()
    if rest.endswith(("AM", "PM")):
        hour, rest = hour % 12 + 12 * rest.endswith("PM"), rest[:-2].rstrip()
    if not rest[2:].startswith(":"):
        rest = f"{rest[:2]}:00{rest[2:]}"
    time = f" {hour:02}:{rest}"
    return time if time.strip(" 0:.+Z") else ""


def items_of(value: str) -> list[str]:
    """`a` and `b` for a list, which is written `["a", "b"]`. Any other value is its only item.

    An empty list has the one item "", as a document without the field does.
    """
    value = tidy(value)
    if value.startswith("[") and value.endswith("]"):
        with suppress(ValueError, SyntaxError, RecursionError):  # as for `[deleted]`
            return list(filter(None, map(tidy, _parse_list(value)))) or [""]
    return [value]


def _parse_list(text: str) -> Iterable[str]:
    try:
        return _json_items(_LIST_DECODER.decode(text))
    except ValueError:
        if not re.fullmatch(_PYTHON_LIST, text):
            raise
    from ast import literal_eval

    return map(literal_eval, re.findall(_PYTHON_STRING, text))


def _json_items(value: Any) -> list[str]:
    if isinstance(value, list):
        return [item for inner in value for item in _json_items(inner)]
    if isinstance(value, dict):
        raise ValueError("An object is no item.")
    return [] if value is None else [value if isinstance(value, str) else json.dumps(value)]
