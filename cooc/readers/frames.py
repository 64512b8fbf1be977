"""Tables that are held by column: pandas, Polars and Arrow."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from cooc.base.errors import UsageError
from cooc.readers.cells import as_cells, flatten
from cooc.readers.request import Request
from cooc.readers.tables import Columns, Rows

BATCH_ROWS = 1024
_MOST_ROWS = 2**14  # in case short rows are followed by long ones

Column = Callable[[int], list[Any]]
"""Gives the values of one column of a batch, by its place in the table."""


class Layout:
    """Which of a table's columns are needed. A nested one, `user`, holds such as `user.name`."""

    def __init__(
        self, names: Sequence[str], nested: dict[int, list[str]], request: Request
    ) -> None:
        leaves = [(at, leaf) for at, name in enumerate(names) for leaf in nested.get(at, [name])]
        columns = Columns([leaf for _, leaf in leaves], request)
        self._names = names
        self._texts = [leaves[place] for place in columns.texts]
        self._fields = {name: leaves[place] for name, place in columns.fields.items()}
        self._leaves = {*self._texts, *self._fields.values()}
        self.places = sorted({place for place, _ in self._leaves})

    def take(self, column: Column) -> Rows:
        cells, empty = {}, list[str]()
        for place in self.places:
            values = column(place)
            empty = [""] * len(values)
            for leaf, inner in flatten(self._names[place], values):
                cells[place, leaf] = as_cells(inner, is_text=(place, leaf) in self._texts)
        fields = {name: cells.get(leaf, empty) for name, leaf in self._fields.items()}
        return Rows([cells.get(leaf, empty) for leaf in self._texts], fields)


def read(table: Any, request: Request) -> Iterator[Rows]:
    """The three libraries are told apart by their methods, so that none has to be imported."""
    if hasattr(table, "iloc") and hasattr(table, "columns"):
        return _from_pandas(table, request)
    if hasattr(table, "to_series") and hasattr(table, "iter_slices"):
        return _from_polars(table, request)
    if hasattr(table, "column_names") and hasattr(table, "schema"):
        return _from_arrow(table, request)
    advice = " Call its collect() first." if hasattr(table, "collect") else ""
    raise UsageError(
        f"table must be a pandas, Polars or Arrow table, not a {type(table).__name__}.{advice}"
    )


def _from_pandas(table: Any, request: Request) -> Iterator[Rows]:
    named = [name for name in table.index.names if name is not None and name not in table.columns]
    if named:  # such as the dates of a time series
        table = table.reset_index(named)

    def values(rows: slice, place: int) -> list[Any]:
        column = table.iloc[rows, place]
        if column.dtype == "float32":  # or 0.1 would become 0.10000000149
            column = column.astype(str).astype(float)
        return column.astype(object).where(column.notna(), None).tolist()

    return _by_slices(list(map(str, table.columns)), len(table), values, request)


def _from_polars(table: Any, request: Request) -> Iterator[Rows]:
    def values(rows: slice, place: int) -> list[Any]:
        column = table.to_series(place)[rows]
        if str(column.dtype) == "Float32":
            column = column.cast(str).cast(float)
        return column.to_list()

    return _by_slices(table.columns, len(table), values, request)


def _from_arrow(table: Any, request: Request) -> Iterator[Rows]:
    def values(rows: slice, place: int) -> list[Any]:
        return arrow_values(table.column(place)[rows])

    return _by_slices(table.column_names, len(table), values, request)


def arrow_values(column: Any) -> list[Any]:
    if column.type == "float32":
        column = column.cast("string").cast("float64")
    elif getattr(column.type, "unit", None) == "ns" and hasattr(column.type, "tz"):
        column = column.cast("timestamp[us]", safe=False)  # Python's dates have no nanoseconds.
    return column.to_pylist()


def _by_slices(
    names: Sequence[str], count: int, values: Callable[[slice, int], list[Any]], request: Request
) -> Iterator[Rows]:
    # What a nested column holds is learnt from the first rows.
    first = slice(0, BATCH_ROWS)
    nested = {
        place: [leaf for leaf, _ in flatten(name, values(first, place))]
        for place, name in enumerate(names)
    }
    layout = Layout(names, nested, request)
    start, size = 0, 1
    while start < count:
        rows = slice(start, start + size)
        batch = layout.take(partial(values, rows))
        yield batch
        start, size = rows.stop, _next_batch_size(batch, request)


def _next_batch_size(batch: Rows, request: Request) -> int:
    """As many rows like these as fill a block, but at most four times as many as last time."""
    count = len(batch.texts[0])
    columns: Iterable[list[str]] = [*batch.texts, *batch.fields.values()]
    size = sum(sum(map(len, column)) + count for column in columns)
    return max(1, min(4 * count, _MOST_ROWS, count * request.block_bytes // size))
