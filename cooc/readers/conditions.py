"""`--where`: conditions on a document's fields, and how a value is read as a number or a date."""

import json
import operator
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from itertools import chain, compress
from typing import Any, NamedTuple

from cooc.base.errors import DataError, UsageError
from cooc.base.records import record

_ORDERS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_CONDITION = re.compile(r"(?P<field>[^<>=]+?)(?P<operator><=|>=|!=|==?|<|>)(?P<value>.*)", re.S)
_SECOND_CONDITION = re.compile(r"\s(and|or|&&?)\s.*[<>=]", re.I | re.S)
_BAR = re.compile(r"(?<!\\)\|")

# A list of strings as pandas saves it in CSV: ['a', "it's"], or from a NumPy array ['a' 'b'].
_PYTHON_STRING = r"""'(?:[^'\\]|\\[\\'nrtxuU])*'|"(?:[^"\\]|\\[\\nrtxuU])*["]"""
_PYTHON_LIST = rf"\[(?:(?:{_PYTHON_STRING}|None|nan),?\s*)+\]"
_LIST_DECODER = json.JSONDecoder(parse_int=str, parse_float=str)  # Numbers stay as written.

# What R, pandas, spreadsheets and people put where they have no number or date.
_MISSING = {"", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "-", "–", "—", ".", "?"}
_NAMES_SHOWN = 30

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,4})?", re.I)
_WITH_DECIMAL_COMMA = re.compile(r"[+-]?(\d+|[1-9]\d{0,2}([. ]\d{3})+),\d+(e[+-]?\d{1,4})?", re.I)
_WITH_DOTS_IN_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(\.\d{3}){2,}")
_MAY_BE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}\.\d{3}")
_WITH_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([, '’]\d{3})+(\.\d+)?")
# The first number in some text, such as `4 stars` or `★4`. The dash in `ch-4` is no sign.
_INNER_NUMBER = re.compile(r"((?<!\S)[+-])?\d+([.,]\d+)*")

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
_YEAR_OR_MONTH = re.compile(r"\d{4}(-0[1-9]|-1[0-2])?")
_SERIAL_DATE = re.compile(r"\d{5,}(\.\d+)?")  # a spreadsheet's days, or Unix's seconds


class _Wanted(NamedTuple):
    """One of a condition's values, with every way to read it."""

    text: str
    numbers: list[Decimal]
    dates: list[str]  # These may also be a year or a month, as 2014-01 is.


@record
class Condition:
    """`rating<=4` has the field `rating`, the operator `<=` and the values `("4",)`."""

    field: str
    operator: str
    values: tuple[str, ...]  # `=` and `!=` may have several

    def holds(self, value: str) -> bool:
        """Whether a document with this value is kept. One without the field has the value ""."""
        return self.select([value])[0]

    def select(self, values: Sequence[str]) -> list[bool]:
        """`holds` for values of one column. A list needs one item that fits, or for `!=` none."""
        lists = {value: items_of(value) for value in values if "[" in value}
        if not lists:
            found = self._find(values)
        else:
            lists = {value: lists.get(value) or [value] for value in values}
            items = list(dict.fromkeys(chain.from_iterable(lists.values())))
            fitting = set(compress(items, self._find(items)))
            # `range=[0,10]` also finds the value that is written just so.
            wholes = () if self.operator in _ORDERS else self.values
            found = [tidy(each) in wholes or not fitting.isdisjoint(lists[each]) for each in values]
        return [not fits for fits in found] if self.operator == "!=" else found

    def _fits(self, value: str) -> bool:
        """Whether one value or item is in the order asked for, or else equals a wanted one."""
        value = tidy(value)
        if self.operator in _ORDERS:
            return self._compare(value, self._wanted[0], _ORDERS[self.operator])
        return any(self._compare(value, wanted, operator.eq) for wanted in self._wanted)

    def _find(self, values: Sequence[str]) -> list[bool]:
        """`_fits` for values of one column, where `4,5` shows that `25.000` may not be 25."""
        verdicts = list(map(self._fits, values))
        if self.operator in _ORDERS and not _has_digit(self.values[0]):
            # `rating<four` is a mistake, but `title<M` may well meet the title 1984.
            filled = [value for value in map(tidy, values) if value.lower() not in _MISSING]
            if len(filled) > 1 and all(map(_numbers, filled)):
                raise self._needs_number(filled[0])
        dotted = [value for value in values if _MAY_BE_THOUSANDS.fullmatch(value)]
        if dotted and any("," in value and as_number(value) for value in values):
            for value in dotted:
                self._agreed(value, {self._fits(value), self._fits(value.replace(".", ""))})
        return verdicts

    @cached_property
    def _wanted(self) -> list[_Wanted]:
        return [
            _Wanted(
                text, _numbers(text), [text] if _YEAR_OR_MONTH.fullmatch(text) else _dates(text)
            )
            for text in self.values
        ]

    def _compare(self, value: str, wanted: _Wanted, test: Callable[[Any, Any], bool]) -> bool:
        text, numbers, dates = wanted
        if value == text:
            return test(value, text)
        if not value:
            return False
        if numbers and (ours := _numbers(value)):
            return self._agreed(value, {test(a, b) for a in ours for b in numbers})
        if text.lower() in ("true", "false"):  # Spreadsheets write TRUE, and JSON true.
            return test(value.lower(), text.lower())
        # Dates are put in the form whose order as text is their order in time.
        if dates and (days := _dates(value) or self._first_and_last_day(value, text)):
            if ":" not in text:  # A day, month or year means all of it, so what is finer goes.
                days = [day[: len(dates[0])] for day in days]
            return self._agreed(value, {test(a, b) for a in days for b in dates})
        if dates and not _YEAR_OR_MONTH.fullmatch(text) and _SERIAL_DATE.fullmatch(value):
            raise DataError(
                f"'{self}' asks for a date, but a document has the number {value}. "
                "Save the dates as 2014-12-31, or compare with a number."
            )
        return self.operator in _ORDERS and self._order_text(value, wanted, test)

    def _first_and_last_day(self, value: str, text: str) -> list[str]:
        """Of a value that is a year or a month. It never equals a date within it."""
        is_comparable = self.operator in _ORDERS or len(text) < len(value)
        if not (is_comparable and _YEAR_OR_MONTH.fullmatch(value)):
            return []
        return [value + day[len(value) :] for day in ("YYYY-01-01", "YYYY-12-31")]

    def _order_text(self, value: str, wanted: _Wanted, test: Callable[[Any, Any], bool]) -> bool:
        """For two values that are not both numbers or both dates.

        The order of text is wrong for either of those: it puts `10 stars` before 4.
        """
        if wanted.numbers or wanted.dates:
            if _has_digit(value):
                raise self._unreadable(value, wanted)
            return False  # `NA` or `unknown` is neither less nor more.
        if not _has_digit(wanted.text):
            return test(value, wanted.text)
        if _numbers(value):
            raise self._needs_number(value)
        if _dates(value):
            raise DataError(
                f"In '{self}', {wanted.text!r} is not a date, but {self.field} holds dates such "
                f"as {value}. Compare with one such as 2014-12-31, 2014-12 or 2014."
            )
        (unit, ours), (wanted_unit, theirs) = map(_unit_and_numbers, (value, wanted.text))
        if unit == wanted_unit and ours and theirs:
            return self._agreed(value, {test(a, b) for a in ours for b in theirs})
        if value.lower() in _MISSING and theirs:
            return False
        return test(value, wanted.text)

    def _unreadable(self, value: str, wanted: _Wanted) -> DataError:
        kind, advice = "date", "Save the dates as 2014-12-31."
        if wanted.numbers:
            kind, advice = "number", "Save the field as plain numbers"
            if len(_INNER_NUMBER.findall(value)) == 1:
                alike = _INNER_NUMBER.sub(wanted.text, value[:40])
                advice += f", or write the condition like it: '{self.field}{self.operator}{alike}'"
            advice += "."
        return DataError(
            f"'{self}' compares {kind}s, but a document's {self.field} is {value[:40]!r}, which "
            f"is not read as a {kind}. {advice}"
        )

    def _needs_number(self, value: str) -> DataError:
        return DataError(
            f"In '{self}', {self.values[0]!r} is not a number, but {self.field} holds numbers "
            f"such as {value}. Compare with a plain number, such as 4 or 2.5."
        )

    def _agreed(self, value: str, verdicts: set[bool]) -> bool:
        """The verdict, if it is the same however an ambiguous number or date is read."""
        if len(verdicts) > 1:
            raise DataError(
                f"Cannot tell whether '{self}' holds for {value!r}, since a number or date "
                "there can be read in two ways. Write numbers as 1234.5, and dates as 2014-12-31."
            )
        return verdicts.pop()

    def __str__(self) -> str:
        return f"{self.field}{self.operator}{'|'.join(self.values)}"


def parse_condition(text: str, option: str = "--where") -> Condition:
    match = _CONDITION.fullmatch(text.strip())
    # `=>`, `<>` and `3<rating<5` would otherwise be comparisons with some odd text.
    if not match or match["value"].startswith(("<", ">", "=")) or _is_chained(match):
        raise UsageError(
            f"{option} must be a field, one of = != < <= > >=, and a value, such as "
            f"'rating<=4' (in quotes), not {text!r}. Repeat {option} for a second condition."
        )
    values = tuple(_unquoted(value).replace(r"\|", "|") for value in _BAR.split(match["value"]))
    if match["operator"] in _ORDERS and (len(values) > 1 or not values[0]):
        raise UsageError(f"{option} {text!r} needs one value after {match['operator']}.")
    return Condition(_unquoted(match["field"]), match["operator"].replace("==", "="), values)


def _is_chained(match: re.Match[str]) -> bool:
    if match["operator"] in _ORDERS and re.search("[<>=]", match["value"]):
        return True
    return bool(_SECOND_CONDITION.search(match["value"]))


def _unquoted(text: str) -> str:
    text = tidy(text)
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text


def tidy(text: str) -> str:
    """A name or value without the differences that nobody can see."""
    return unicodedata.normalize("NFC", text.strip())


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


def field_key(name: str) -> str:
    """What two spellings of one field's name have in common."""
    return " ".join(tidy(name.replace("\ufeff", "")).casefold().split())


def find_field(name: str, fields: Iterable[str]) -> str:
    """A field's name as the corpus has it, from the name in any letter case."""
    known = list(fields)
    if name in known:
        return name
    for field in known:
        if field_key(field) == field_key(name):
            return field
    raise DataError(f"No document has the field {name!r}. The fields are: {list_names(known)}.")


def list_names(names: Sequence[str]) -> str:
    """Names for an error message. A row that was taken for a header can have long cells."""
    shown = [repr(name if len(name) <= 40 else name[:40] + "…") for name in names[:_NAMES_SHOWN]]
    more = f" and {len(names) - _NAMES_SHOWN:,} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(shown) + more


def no_match(conditions: Iterable[str], option: str = "--where", advice: str = "") -> DataError:
    listed = " and ".join(map(repr, conditions))
    return DataError(f"No document matches {option} {listed}. {advice or 'Check the values.'}")


def as_number(value: str) -> Decimal | None:
    """The number that a value stands for, if there is exactly one."""
    readings = _numbers(tidy(value))
    return readings[0] if len(readings) == 1 else None


def as_date(value: str) -> str | None:
    """A date as YYYY-MM-DD, with any time after it, if there is exactly one way to read it."""
    readings = _dates(tidy(value))
    return readings[0] if len(readings) == 1 else None


def _numbers(value: str) -> list[Decimal]:
    """Every way to read a number: `4,5` is 4.5, and `1,234` is 1.234 or 1234."""
    if _NUMBER.fullmatch(value):
        return [Decimal(value)]
    value = unicodedata.normalize("NFKC", value).replace("−", "-").strip("$€£¥₩ ")
    if value.endswith("%") and "%" not in value[:-1]:
        return [number / scale for number in _numbers(value[:-1]) for scale in (1, 100)]
    spellings = [value] if _NUMBER.fullmatch(value) else []
    if _WITH_DECIMAL_COMMA.fullmatch(value) or _WITH_DOTS_IN_THOUSANDS.fullmatch(value):
        spellings.append(re.sub("[. ]", "", value).replace(",", "."))
    if _WITH_THOUSANDS.fullmatch(value):
        spellings.append(re.sub("[, '’]", "", value))
    return list(map(Decimal, spellings))


def _has_digit(text: str) -> bool:
    return bool(re.search(r"\d", text))


def _unit_and_numbers(value: str) -> tuple[tuple[str, ...], list[Decimal]]:
    """The text on each side of the first number, and that number: `4 Stars` has "" and "stars"."""
    if not (match := _INNER_NUMBER.search(value)):
        return (), []
    sides = value[: match.start()], value[match.end() :]
    return tuple(map(field_key, sides)), _numbers(match[0])


def _dates(value: str) -> list[str]:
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
