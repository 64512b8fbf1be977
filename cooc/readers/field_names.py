"""The names of fields, which match in any letter case."""

import unicodedata
from collections.abc import Iterable, Sequence

from cooc.base.errors import DataError

_NAMES_SHOWN = 30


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
