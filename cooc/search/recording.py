"""Recording where each document starts, and its fields, while an index is written."""

from collections.abc import Sequence

import numpy as np

from cooc.base.arrays import I64, offsets
from cooc.model.documents import Documents
from cooc.model.paged import PAGE_LENGTH
from cooc.storage.backlog import Backlog

# A field remembers its first short values, and stores each of those once. Any other is stored
# again whenever it comes back. So a column of ten million ids costs no memory, and a column of
# ratings next to no space. The first fields of a wide table get more than the rest.
_REMEMBERED_VALUES = 2**17  # divided by the field's number, or by `_WELL_REMEMBERED_FIELDS`
_WELL_REMEMBERED_FIELDS = 16
_LONGEST_REMEMBERED = 64
_DOCUMENTS_AT_ONCE = 2**16


class DocumentRecorder:
    def __init__(self, backlog: Backlog) -> None:
        self._backlog = backlog
        self._fields = {"file": _FieldRecorder(0, 0, backlog)}
        self._documents = self._tokens = 0
        self._waiting = np.zeros(0, np.int64)  # the places of documents that no token has reached

    @property
    def fields(self) -> list[str]:
        return list(self._fields)

    def add_documents(self, batches: Sequence[tuple[int, Documents]]) -> None:
        places: list[int] = []
        rows: list[int] = []
        for place, batch in batches:
            if not (size := len(batch.starts)):
                continue
            values = {"file": batch.file, **batch.fields}
            for name in values:
                if name not in self._fields:
                    number = len(self._fields)  # The readers limit how many there can be.
                    self._fields[name] = _FieldRecorder(number, self._documents, self._backlog)
            for name, field in self._fields.items():
                field.add(values.get(name, ""), size)
            places += (place + batch.starts).tolist()
            rows += [0] * size if batch.rows is None else batch.rows.tolist()
            self._documents += size
        for field in self._fields.values():
            field.flush()
        self._backlog.append("document_places", places)
        self._backlog.append("document_rows", rows)
        self._waiting = np.append(self._waiting, np.array(places, np.int64))

    def add_tokens(self, starts: I64) -> None:
        """Take the places of the next tokens, whose documents have been added."""
        page_places = starts[-self._tokens % PAGE_LENGTH :: PAGE_LENGTH]
        settled = self._documents - len(self._waiting)
        begun = settled + self._waiting.searchsorted(page_places, "right")
        self._backlog.append("page_documents", begun - 1)

        reached, self._waiting = np.split(
            self._waiting, [self._waiting.searchsorted(starts[-1], "right")]
        )
        self._backlog.append("document_starts", self._tokens + starts.searchsorted(reached))
        self._tokens += len(starts)

    def finish(self, text_bytes: int) -> None:
        """Close each array with one more entry, which says where the last page or document ends."""
        self._backlog.append("document_starts", np.full(len(self._waiting) + 1, self._tokens))
        self._backlog.append("document_places", [text_bytes])
        self._backlog.append("page_documents", [self._documents - 1])


class _FieldRecorder:
    """A list of values, and each document's code: the number of its value in that list."""

    def __init__(self, number: int, earlier_documents: int, backlog: Backlog) -> None:
        self._prefix, self._backlog = f"field{number}", backlog
        self._most_remembered = _REMEMBERED_VALUES // max(number, _WELL_REMEMBERED_FIELDS)
        self._remembered = {"": 0}
        self._last_value, self._last_code = "", 0
        self._new_values, self._codes = [""], list[int]()
        self._text_bytes = 0
        backlog.append(f"{self._prefix}_starts", [0])
        # The documents that came before this field did have the empty value.
        for start in range(0, earlier_documents, _DOCUMENTS_AT_ONCE):
            backlog.append(
                f"{self._prefix}_codes", [0] * min(_DOCUMENTS_AT_ONCE, earlier_documents - start)
            )

    def add(self, values: Sequence[str] | str, documents: int) -> None:
        if isinstance(values, str):
            self._codes += [self._code(values)] * documents
        else:
            self._codes += map(self._code, values)

    def _code(self, value: str) -> int:
        if (code := self._remembered.get(value)) is not None:
            return code
        if value != self._last_value:
            self._last_value, self._last_code = value, self._last_code + 1
            self._new_values.append(value)
            if len(value) <= _LONGEST_REMEMBERED and len(self._remembered) < self._most_remembered:
                self._remembered[value] = self._last_code
        return self._last_code

    def flush(self) -> None:
        # A file's name may hold bytes that are not UTF-8, which Python keeps as lone surrogates.
        encoded = [value.encode(errors="surrogatepass") for value in self._new_values]
        starts = self._text_bytes + offsets(np.fromiter(map(len, encoded), np.int64))
        self._backlog.append(f"{self._prefix}_text", np.frombuffer(b"".join(encoded), np.uint8))
        self._backlog.append(f"{self._prefix}_starts", starts[1:])
        self._backlog.append(f"{self._prefix}_codes", self._codes)
        self._new_values, self._codes, self._text_bytes = [], [], int(starts[-1])
