"""`--where`: conditions on a document's fields, and how a value is read as a number or a date."""

import operator
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

from cooc.base.errors import DataError, UsageError

_ORDERS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_CONDITION = re.compile(r"(?P<field>[^<>=]+?)(?P<operator><=|>=|!=|==?|<|>)(?P<value>.*)", re.S)
_SECOND_CONDITION = re.compile(r"\s(and|or|&&?)\s.*[<>=]", re.I | re.S)
_BAR = re.compile(r"(?<!\\)\|")

# What R, pandas, spreadsheets and people put where they have no number or date.
_MISSING = {"", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "-", "–", "—", ".", "?"}
_NAMES_SHOWN = 30

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,4})?", re.I)
_WITH_DECIMAL_COMMA = re.compile(r"[+-]?(\d+|[1-9]\d{0,2}([. ]\d{3})+),\d+(e[+-]?\d{1,4})?", re.I)
_WITH_DOTS_IN_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(\.\d{3}){2,}")
_MAY_BE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}\.\d{3}")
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
_YEAR_OR_MONTH = re.compile(r"\d{4}(-\d\d)?")
_SERIAL_DATE = re.compile(r"\d{5,}(\.\d+)?")  # a spreadsheet's days, or Unix's seconds


@dataclass(frozen=True)
class Condition:
    """`rating<=4` has the field `rating`, the operator `<=` and the values `("4",)`."""

    field: str
    operator: str
    values: tuple[str, ...]  # `=` and `!=` may have several

    def holds(self, value: str) -> bool:
        """Whether a document with this value is kept. One without the field has the value ""."""
        value = tidy(value)
        if self.operator in _ORDERS:
            return self._compare(value, self._wanted[0], _ORDERS[self.operator])
        equal = any(self._compare(value, wanted, operator.eq) for wanted in self._wanted)
        return equal == (self.operator == "=")

    def select(self, values: Sequence[str]) -> list[bool]:
        """`holds` for values of one column, where `4,5` shows that `25.000` may not be 25."""
        verdicts = list(map(self.holds, values))
        if self.operator in _ORDERS and not re.search(r"\d", self.values[0]):
            # `rating<four` is a mistake, but `title<M` may well meet the title 1984.
            filled = [value for value in map(tidy, values) if value.lower() not in _MISSING]
            if len(filled) > 1 and all(map(_numbers, filled)):
                raise self._needs_number(filled[0])
        dotted = [value for value in values if _MAY_BE_THOUSANDS.fullmatch(value)]
        if dotted and any("," in value and as_number(value) for value in values):
            for value in dotted:
                self._agreed(value, {self.holds(value), self.holds(value.replace(".", ""))})
        return verdicts

    @cached_property
    def _wanted(self) -> list[tuple[str, list[Decimal], list[str]]]:
        return [(value, _numbers(value), _dates(value)) for value in self.values]

    def _compare(
        self,
        value: str,
        wanted: tuple[str, list[Decimal], list[str]],
        test: Callable[[Any, Any], bool],
    ) -> bool:
        text, numbers, dates = wanted
        if value == text:
            return test(value, text)
        if not value or ((numbers or dates) and value.lower() in _MISSING):
            return False
        if numbers and (ours := _numbers(value)):
            return self._agreed(value, {test(a, b) for a in ours for b in numbers})
        if text.lower() in ("true", "false"):  # Spreadsheets write TRUE, and JSON true.
            return test(value.lower(), text.lower())
        # Dates are put in the form whose order as text is their order in time.
        if text[:1].isdigit() and (days := _dates(value)):
            if ":" not in text and (dates or _YEAR_OR_MONTH.fullmatch(text)):
                # A day, month or year means all of it, so what is finer is cut off.
                days = [day[: len(dates[0] if dates else text)] for day in days]
            return self._agreed(value, {test(a, b) for a in days for b in dates or [text]})
        if dates and _SERIAL_DATE.fullmatch(value):
            raise DataError(
                f"'{self}' asks for a date, but a document has the number {value}. "
                "Save the dates as 2014-12-31, or compare with a number."
            )
        if self.operator in _ORDERS and not numbers and re.search(r"\d", text) and _numbers(value):
            raise self._needs_number(value)
        return test(value, text)

    def _needs_number(self, value: str) -> DataError:
        """In the order of text, 10 would come before `4점`."""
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
