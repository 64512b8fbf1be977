"""Which documents and fields a job wants."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from cooc.base.arrays import Mask
from cooc.base.errors import DataError
from cooc.model.settings import ReadingSettings
from cooc.readers.conditions import Condition, no_match, parse_condition
from cooc.readers.decoding import without_surrogates
from cooc.readers.field_names import field_key, find_field, list_names, tidy

Fields = Mapping[str, Sequence[str] | str]

# Past this, the keys of JSON objects are data, such as words or ids, and each would be a column.
MAX_FIELDS = 2000
_EXAMPLES = 5


@dataclass
class Matches:
    """What --where has seen. A cluster adds up its shards', since any one may match nothing."""

    kept: int = 0
    fields: dict[str, str] = field(default_factory=dict)  # the first spelling of each key
    examples: dict[str, list[str]] = field(default_factory=dict)  # values of the tested fields
    unread: bool = False  # whether a table was passed over, so that its columns are unknown
    is_empty: bool = True  # whether there has been no document, kept or not

    def __add__(self, other: "Matches") -> "Matches":
        return Matches(
            self.kept + other.kept,
            self.fields | other.fields,
            self.examples | other.examples,
            self.unread or other.unread,
            self.is_empty and other.is_empty,
        )

    def require_some(self, reading: ReadingSettings) -> None:
        """Refuse a --where that names no field of the corpus, or that nothing matched."""
        if self.is_empty:  # which is not the fault of --where, and is reported as having no words
            return
        self.require_fields(map(parse_condition, reading.where))
        if reading.where and not self.kept:
            advice = " ".join(
                f"Values of {self.fields[key]} include {list_names(values)}."
                for key, values in self.examples.items()
            )
            raise no_match(reading.where, advice=advice)

    def require_fields(self, conditions: Iterable[Condition]) -> None:
        if not self.unread:
            for condition in conditions:
                find_field(condition.field, self.fields.values())


class Selection:
    """Applies --where, file by file and then document by document."""

    def __init__(
        self, where: Iterable[str], with_fields: bool, matches: Matches | None = None
    ) -> None:
        self.matches = Matches() if matches is None else matches
        self.with_fields = with_fields
        self.at_last_file = False  # of the whole corpus
        conditions = map(parse_condition, where)
        self._conditions = [(field_key(condition.field), condition) for condition in conditions]
        self._of_file: dict[str, str] = {}

    def admit_file(self, fields: Mapping[str, str], has_own_fields: bool) -> bool:
        """Start on a file with these fields. False if none of its documents can match."""
        self._of_file = {self._register(name): value for name, value in fields.items()}
        decided = [key for key, _ in self._conditions if key in self._of_file or not has_own_fields]
        admitted = all(self._test(key, [self._of_file.get(key, "")])[0] for key in decided)
        self.matches.unread |= has_own_fields and not admitted
        self.matches.kept += admitted and not has_own_fields
        self.matches.is_empty &= admitted and has_own_fields
        return admitted

    def wants(self, column: str) -> bool:
        """Whether the job needs a column's values. Readers ask about every column they find."""
        key = self._column_key(column)
        return self.with_fields or self.tests(key)

    def note_all_columns_seen(self) -> None:
        """A misspelt field then fails at the last table's header, not after all of its rows."""
        if self.at_last_file:
            self.matches.require_fields(condition for _, condition in self._conditions)

    def tests(self, column: str) -> bool:
        return any(key == field_key(column) for key, _ in self._conditions)

    def keep(self, columns: Mapping[str, Sequence[str]], count: int) -> Mask:
        """Which of `count` documents match. Their file has been admitted."""
        by_key = {self._column_key(name): values for name, values in columns.items()}
        kept = np.ones(count, bool)
        for key in dict(self._conditions):
            if key not in self._of_file:
                kept &= self._test(key, by_key.get(key) or [""] * count)
        self.matches.kept += int(kept.sum())
        self.matches.is_empty &= not count
        return kept

    def fields(self, columns: Mapping[str, Sequence[str]]) -> Fields:
        """A batch's fields, each by one spelling. `Documents` holds the field `file` itself."""
        if not self.with_fields:
            return {}
        fields: dict[str, Sequence[str] | str] = {
            key: value for key, value in self._of_file.items() if key != "file"
        }
        for name, values in columns.items():
            tidied = {value: without_surrogates(tidy(value)) for value in set(values)}
            fields[self._column_key(name)] = [tidied[value] for value in values]
        return {self.matches.fields[key]: values for key, values in fields.items()}

    def _column_key(self, column: str) -> str:
        """A column with the name of one of its file's fields, such as `file`, gives way."""
        return self._register(f"table.{column}" if field_key(column) in self._of_file else column)

    def _register(self, name: str) -> str:
        key, known = field_key(name), self.matches.fields
        if key not in known and len(known) < MAX_FIELDS:
            known[key] = without_surrogates(tidy(name))
        if key not in known and self.with_fields:
            raise DataError(
                f"The documents have more than {MAX_FIELDS:,} fields, which is past the limit. "
                f"Leave out keys such as {name!r}."
            )
        if key not in known and self.tests(key):
            known[key] = name
        return key

    def _test(self, key: str, values: Sequence[str]) -> Mask:
        """Which values meet every condition on a field. Each distinct one is tested once."""
        distinct = dict.fromkeys(values)
        conditions = [condition for its_key, condition in self._conditions if its_key == key]
        holds = zip(*(condition.select(list(distinct)) for condition in conditions), strict=True)
        verdicts = dict(zip(distinct, map(all, holds), strict=True))
        if distinct and key in self.matches.fields:
            examples = dict.fromkeys(self.matches.examples.get(key, ())) | distinct
            self.matches.examples[key] = list(islice(examples, _EXAMPLES))
        return np.fromiter(map(verdicts.__getitem__, values), bool, len(values))
