"""Which numbers go into a trend."""

import re
from datetime import date
from typing import cast

import numpy as np

from cooc.base.arrays import F64
from cooc.base.errors import DataError, UsageError
from cooc.base.records import record
from cooc.model.index import Index
from cooc.model.space import Space
from cooc.plotting.options import Options
from cooc.runtime.resources import Resources
from cooc.search.frequency import GroupFrequency, freq
from cooc.search.selection import has_lists

_MOST_QUERIES = 8  # as many as there are colours that can be told apart
_MOST_BARS = 100  # groups


@record
class Trend:
    queries: list[str]
    field: str
    groups: list[str]
    positions: F64 | None  # of the groups on an axis, or None if they are to have bars
    per_million: F64  # for each query and group
    matches: list[int]  # of each query, in all groups
    caption: str


def trend(
    index: Index | Space, queries: list[str], options: Options, resources: Resources
) -> Trend:
    if not isinstance(index, Index):
        raise DataError(f"A trend needs an index, and {index.name} is not one. Run `cooc index`.")
    if (by := options.by) is None:
        raise UsageError(f"A trend needs --by and one of the fields: {', '.join(index.fields)}.")
    queries = list(dict.fromkeys(queries))
    if len(queries) > _MOST_QUERIES:
        raise UsageError(f"A trend has room for {_MOST_QUERIES} queries, not {len(queries)}.")
    rows = freq(
        index,
        queries,
        by=by,
        where=options.where,
        lemma=options.lemma,
        progress=resources.progress,
        threads=resources.threads,
        memory=resources.budget.limit,
    )
    named = [row for row in cast(list[GroupFrequency], rows) if row.group]
    if not named:
        raise DataError(f"No document has a value for --by {by!r}, so there is no trend to draw.")
    groups = [row.group for row in named[:: len(queries)]]
    positions = positions_of(groups) if len(groups) > 1 else None
    if positions is None and len(groups) > _MOST_BARS:
        raise DataError(
            f"--by {by!r} gives {len(groups):,} groups that are neither numbers nor dates, and a "
            f"picture has room for {_MOST_BARS}. Choose some with --where, or another field."
        )

    counts = np.array([row.count for row in named]).reshape(len(groups), -1).sum(axis=0)
    per_million = np.array([row.per_million for row in named]).reshape(len(groups), -1).T
    field = by if by in index.fields else by.rpartition(":")[0] or by
    caption = "Documents with no value are left out." if len(named) < len(rows) else ""
    if has_lists(index, by):  # The matches in all groups are then more than the corpus has.
        caption = f"A document counts once in each of its groups. {caption}"
    return Trend(queries, field, groups, positions, per_million, counts.tolist(), caption)


def positions_of(groups: list[str]) -> F64 | None:
    """Where groups lie on an axis of numbers, or of days if they are dates. None for names."""
    try:
        if all(re.fullmatch(r"\d{4}-\d\d(-\d\d)?", group) for group in groups):
            days = [date.fromisoformat(f"{group}-01"[:10]).toordinal() for group in groups]
            return np.array(days, np.float64)
        numbers = np.array([float(group) for group in groups])
    except ValueError:
        return None
    return numbers if np.isfinite(numbers).all() else None
