"""`--where`: conditions on a document's fields."""

import operator
import re
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import chain, compress
from typing import Any, NamedTuple

from cooc.base.errors import DataError, UsageError
from cooc.base.records import record
from cooc.readers.field_names import field_key, tidy
from cooc.readers.values import as_number, dates_in, items_of, numbers_in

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

# The first number in some text, such as `4 stars` or `★4`. The dash in `ch-4` is no sign.
_INNER_NUMBER = re.compile(r"((?<!\S)[+-])?\d+([.,]\d+)*")
_YEAR_OR_MONTH = re.compile(r"\d{4}(-0[1-9]|-1[0-2])?")
_MAY_BE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}\.\d{3}")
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
            if len(filled) > 1 and all(map(numbers_in, filled)):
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
                text, numbers_in(text), [text] if _YEAR_OR_MONTH.fullmatch(text) else dates_in(text)
            )
            for text in self.values
        ]

    def _compare(self, value: str, wanted: _Wanted, test: Callable[[Any, Any], bool]) -> bool:
        text, numbers, dates = wanted
        if value == text:
            return test(value, text)
        if not value:
            return False
        if numbers and (ours := numbers_in(value)):
            return self._agreed(value, {test(a, b) for a in ours for b in numbers})
        if text.lower() in ("true", "false"):  # Spreadsheets write TRUE, and JSON true.
            return test(value.lower(), text.lower())
        # Dates are put in the form whose order as text is their order in time.
        if dates and (days := dates_in(value) or self._first_and_last_day(value, text)):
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
        if numbers_in(value):
            raise self._needs_number(value)
        if dates_in(value):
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


def no_match(conditions: Iterable[str], option: str = "--where", advice: str = "") -> DataError:
    listed = " and ".join(map(repr, conditions))
    return DataError(f"No document matches {option} {listed}. {advice or 'Check the values.'}")


def _has_digit(text: str) -> bool:
    return bool(re.search(r"\d", text))


def _unit_and_numbers(value: str) -> tuple[tuple[str, ...], list[Decimal]]:
    """The text on each side of the first number, and that number: `4 Stars` has "" and "stars"."""
    if not (match := _INNER_NUMBER.search(value)):
        return (), []
    sides = value[: match.start()], value[match.end() :]
    return tuple(map(field_key, sides)), numbers_in(match[0])
