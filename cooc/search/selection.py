"""Choosing and grouping documents by their fields: `--where` and `--by`."""

import logging
import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from cooc.base.arrays import I32, Array, Mask
from cooc.base.errors import DataError, UsageError
from cooc.model.index import Index
from cooc.model.rows import cut_bands, even_slices
from cooc.readers.conditions import (
    Condition,
    as_date,
    as_number,
    find_field,
    no_match,
    parse_condition,
    tidy,
)

MAX_GROUPS = 100_000

_DOCUMENTS_AT_ONCE = 2**16
_VALUE_BYTES_AT_ONCE = 2**20
_DATE_LENGTHS = {"year": len("2014"), "month": len("2014-01"), "day": len("2014-01-08")}
# difflib is slow, so a close spelling is sought only among a field's first short values.
_MOST_SPELLINGS, _LONGEST_SPELLING = 5000, 100

log = logging.getLogger(__name__)


def select_documents(index: Index, where: Sequence[str], option: str = "--where") -> Mask:
    """For each document, whether every condition holds."""
    conditions = [parse_condition(text, option) for text in where]
    fields = [find_field(condition.field, index.fields) for condition in conditions]
    selected = np.ones(index.document_count, bool)
    for condition, field in zip(conditions, fields, strict=True):
        selected &= _map_field(index, field, condition.select, bool, selected)
    is_empty = not selected.any()
    absent = [
        remark
        for condition, field in zip(conditions, fields, strict=True)
        # A lone value after = has plainly been found if anything is selected.
        if condition.operator == "!="
        or (condition.operator == "=" and (is_empty or len(condition.values) > 1))
        for remark in _absent_values(index, field, condition.values)
    ]
    if is_empty:
        examples = [f"{field} is {_examples(index, field)}" for field in dict.fromkeys(fields)]
        advice = [f"In {index.name}, {', and '.join(examples)}.", *absent]
        raise no_match(where, option, " ".join(advice))
    for remark in absent:
        log.warning(remark)
    return selected


def _absent_values(index: Index, field: str, wanted: Sequence[str]) -> list[str]:
    """A sentence on each value that no document has, with the closest that one does have."""
    absent = {value: Condition(field, "=", (value,)) for value in wanted if value}
    spellings: dict[str, str] = {}

    def look_through(values: list[str]) -> list[bool]:
        for value in absent.keys() & values:
            del absent[value]
        for value, condition in list(absent.items()):
            with suppress(DataError):  # An ambiguous number or date may be the one.
                if not any(map(condition.holds, values)):
                    continue
            del absent[value]
        for value in values[: _MOST_SPELLINGS - len(spellings)]:
            if len(value) <= _LONGEST_SPELLING:
                spellings[value.casefold()] = value
        return [False] * len(values)

    _map_field(index, field, look_through, bool, None)
    remarks = []
    for value in absent:
        from difflib import get_close_matches

        # The nearest spelling of a number is seldom what was meant.
        close = [] if value[0].isdigit() else get_close_matches(value.casefold(), spellings, 1)
        advice = f" Did you mean {spellings[close[0]]!r}?" if close else ""
        remarks.append(f"No document's {field} is {value!r}.{advice}")
    return remarks


def _examples(index: Index, field: str) -> str:
    values = len(index.field_array(field, "starts")) - 1
    shown = index.field_values(field, np.arange(1, min(values, 4)))  # Code 0 is the empty value.
    return ", ".join(repr(value[:40]) for value in shown or [""]) + (" and so on" * (values > 4))


def _map_field(
    index: Index,
    field: str,
    function: Callable[[list[str]], list[Any]],
    dtype: type,
    among: Mask | None,
) -> Array:
    """A result for each document. `function` gets batches of the values used `among` them."""
    codes, starts = index.field_array(field, "codes"), index.field_array(field, "starts")
    batches = even_slices(len(codes), _DOCUMENTS_AT_ONCE)
    is_used = np.zeros(len(starts) - 1, bool)
    for batch in batches:
        batch_codes = codes.read(batch.start, batch.stop)
        is_used[batch_codes if among is None else batch_codes[among[batch]]] = True

    by_code: Array = np.zeros(len(is_used), dtype)
    for batch in even_slices(len(is_used), _DOCUMENTS_AT_ONCE):
        sizes = np.diff(starts.read(batch.start, batch.stop + 1).astype(np.int64))
        for band in cut_bands(sizes, _VALUE_BYTES_AT_ONCE):
            used = batch.start + band.start + np.flatnonzero(is_used[batch][band])
            values = index.field_values(field, used)
            different = list(dict.fromkeys(values))
            results = dict(zip(different, function(different), strict=True))
            by_code[used] = [results[value] for value in values]

    by_document: Array = np.empty(len(codes), dtype)
    for batch in batches:
        by_document[batch] = by_code[codes.read(batch.start, batch.stop)]
    return by_document


class Groups(NamedTuple):
    labels: list[str]  # in order
    of_documents: I32  # meaningless for a document that is not selected
    tokens: Array  # in each group's selected documents


def group_documents(index: Index, by: str, selected: Mask | None) -> Groups:
    """`by` is a field, or a field and how to round it: `year:10`, `date:month`."""
    field, label_of = _parse_grouping(by, index.fields)
    numbers: dict[str, int] = {}

    def number_of(value: str) -> int:
        if len(numbers) > MAX_GROUPS:
            raise DataError(
                f"--by {by!r} makes more than {MAX_GROUPS:,} groups. Choose another field, or "
                "round it, as in 'year:10' or 'date:month'."
            )
        return numbers.setdefault(label_of(tidy(value)), len(numbers))

    groups = _map_field(
        index, field, lambda values: list(map(number_of, values)), np.int32, selected
    )
    if label_of is not _plain_label and not any(numbers):
        raise DataError(
            f"--by {by!r} rounds numbers or dates, and these documents have none there. In "
            f"{index.name}, {field} is {_examples(index, field)}. Group by {field!r} as it is."
        )
    labels = sorted(numbers, key=_in_natural_order)
    ranks = np.argsort([numbers[label] for label in labels]).astype(np.int32)
    tokens = np.zeros(len(labels), np.int64)
    for batch, sizes in index.document_sizes():
        groups[batch] = ranks[groups[batch]]
        np.add.at(tokens, groups[batch], sizes if selected is None else sizes * selected[batch])
    return Groups(labels, groups, tokens)


def _parse_grouping(by: str, fields: Sequence[str]) -> tuple[str, Callable[[str], str]]:
    name, colon, step = by.rpartition(":")
    if not colon or by in fields:  # A field's own name may have a colon, as `dc:date` does.
        return find_field(by, fields), _plain_label
    field, step = find_field(name, fields), step.strip().lower()
    if step in _DATE_LENGTHS:
        return field, partial(_date_label, field, step)
    if (size := as_number(step)) is None or size <= 0:
        raise UsageError(
            "--by must be a field, perhaps followed by a colon and year, month, day or a positive "
            f"number, such as 'year:10', not {by!r}."
        )
    return field, partial(_number_label, field, size)


def _plain_label(value: str) -> str:
    return value


def _date_label(field: str, unit: str, value: str) -> str:
    # A bare year or month, such as 2014 or 2014-01, is a date as far as it goes.
    length = _DATE_LENGTHS[unit]
    completed = value + "0000-01-01"[len(value) :] if len(value) >= length else value
    if date := as_date(value) or as_date(completed):
        return date[:length]
    return _missing_label(field, value, "a date that can be read in only one way, as 2014-12-31")


def _number_label(field: str, size: Decimal, value: str) -> str:
    """The lower end of the value's range: 1850 for 1859 in tens."""
    if (number := as_number(value)) is not None:
        return f"{(math.floor(number / size) * size).normalize():f}"
    return _missing_label(field, value, "a number that can be read in only one way, as 1234.5")


def _missing_label(field: str, value: str, wanted: str) -> str:
    """A value with no digit, such as `n/a` or `unknown`, joins the group of empty values."""
    if any(map(str.isdigit, value)):
        raise DataError(
            f"--by cannot round {value[:40]!r} in the field {field!r}: it must be {wanted}. "
            "Leave such documents out with --where, or group by the field as it is."
        )
    return ""


def _in_natural_order(label: str) -> tuple[int, Decimal, str]:
    """Numbers by size, then dates and other text, then the documents with no value."""
    if (number := as_number(label)) is not None:
        return 0, number, label
    return 1 if label else 2, Decimal(0), as_date(label) or label.casefold()
