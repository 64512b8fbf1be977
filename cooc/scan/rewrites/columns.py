"""Reading one column of some types: their words, lemmas, parts of speech or tags."""

from cooc.model.corpus import COLUMN_SEPARATOR, COLUMNS


def column(types: bytes, name: str) -> list[bytes]:
    """Each type's value, which is empty where it has none."""
    place, blank = COLUMNS.index(name), COLUMN_SEPARATOR * len(COLUMNS)
    return [(each + blank).split(COLUMN_SEPARATOR)[place] for each in types.split(b"\n")[:-1]]


def words_of(types: bytes, lemma: bool) -> bytes:
    """Each type's word or lemma, on a line. A word with no lemma stands for itself."""
    if COLUMN_SEPARATOR not in types:
        return types
    rows = (each.split(COLUMN_SEPARATOR, 2) for each in types.split(b"\n")[:-1])
    return as_lines([(lemma and len(row) > 1 and row[1]) or row[0] for row in rows])


def as_lines(values: list[bytes]) -> bytes:
    return b"\n".join([*values, b""])
