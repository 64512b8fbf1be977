"""Choosing and grouping documents by their fields: `--where` and `--by`."""

import logging
import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np

from cooc.base.arrays import I32, I64, Array, Mask
from cooc.base.errors import DataError, UsageError
from cooc.model.index import Index
from cooc.model.rows import cut_bands, even_slices
from cooc.readers.conditions import Condition, no_match, parse_condition
from cooc.readers.field_names import find_field
from cooc.readers.values import as_date, as_number, items_of
from cooc.runtime.budget import Lookup
from cooc.runtime.resources import Resources

MAX_GROUPS = 100_000

_DOCUMENTS_AT_ONCE = 2**16
_VALUE_BYTES_AT_ONCE = 2**20
_BYTES_PER_LIST, _BYTES_PER_ITEM = 250, 24  # while documents are grouped, and then counted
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
                if not any(condition.select(values)):
                    continue
            del absent[value]
        items = chain.from_iterable(map(items_of, values))
        for value in islice(items, _MOST_SPELLINGS - len(spellings)):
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
    """Each document has a number: that of its group, or a higher one if it is in several.

    With the labels `a` and `b` and the lists `[(0, 1)]`, the number 2 stands for both groups.
    """

    labels: list[str]  # in order
    lists: list[tuple[int, ...]]
    of_documents: I32  # meaningless for a document that is not selected
    tokens: I64  # in the selected documents of each number

    def totals(self, by_number: I64) -> I64:
        """A sum for each group, from one for each number."""
        totals, of_lists = np.split(by_number.copy(), [len(self.labels)])
        members = np.fromiter(chain.from_iterable(self.lists), np.int64)
        np.add.at(totals, members, of_lists.repeat(np.fromiter(map(len, self.lists), np.int64)))
        return totals


def group_documents(index: Index, by: str, selected: Mask | None, resources: Resources) -> Groups:
    """`by` is a field, or a field and how to round it: `year:10`, `date:month`."""
    field, label_of = _parse_grouping(by, index.fields)
    numbers: dict[str, int] = {}
    lists: dict[tuple[int, ...], int] = {}  # numbered from -1 down, until all labels are known
    room = resources.share(Lookup.RESULTS)

    def number_of(value: str) -> int:
        nonlocal room
        own = {numbers.setdefault(label_of(item), len(numbers)) for item in items_of(value)}
        if len(numbers) > MAX_GROUPS:
            raise DataError(
                f"--by {by!r} makes more than {MAX_GROUPS:,} groups. Choose another field, or "
                "round it, as in 'year:10' or 'date:month'."
            )
        if len(own) == 1:
            return own.pop()
        if (members := tuple(sorted(own))) not in lists:
            lists[members] = -1 - len(lists)
            room -= _BYTES_PER_LIST + _BYTES_PER_ITEM * len(members)
            if room < 0:
                _require_room_for_lists(index, field, resources)
        return lists[members]

    groups = _map_field(
        index, field, lambda values: list(map(number_of, values)), np.int32, selected
    )
    if label_of is not _plain_label and not any(numbers):
        raise DataError(
            f"--by {by!r} rounds numbers or dates, and these documents have none there. In "
            f"{index.name}, {field} is {_examples(index, field)}. Group by {field!r} as it is."
        )
    labels = sorted(numbers, key=_in_natural_order)
    ranks = np.argsort([numbers[label] for label in labels]).tolist()
    # A negative number indexes from the end, so the lists follow the labels in reverse.
    renumbered = np.append(ranks, len(labels) + np.arange(len(lists)))
    in_order = [tuple(ranks[member] for member in lists.popitem()[0]) for _ in range(len(lists))]
    tokens = np.zeros(len(renumbered), np.int64)
    for batch, sizes in index.document_sizes():
        groups[batch] = renumbered[groups[batch]]
        np.add.at(tokens, groups[batch], sizes if selected is None else sizes * selected[batch])
    return Groups(labels, in_order, groups, tokens)


def has_lists(index: Index, by: str) -> bool:
    """Whether some document has several items in the field that `by` names."""

    def are_lists(values: list[str]) -> list[bool]:
        return [len(items_of(value)) > 1 for value in values]

    field, _ = _parse_grouping(by, index.fields)
    return bool(_map_field(index, field, are_lists, bool, None).any())


def _require_room_for_lists(index: Index, field: str, resources: Resources) -> None:
    """At worst every value is another list, and every item is one character and a comma."""
    values, text = (len(index.field_array(field, name)) for name in ("starts", "text"))
    needed = _BYTES_PER_LIST * values + _BYTES_PER_ITEM * (text // 2)
    resources.reserve(0, f"Grouping by the lists in {field!r}", (Lookup.RESULTS, needed))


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
