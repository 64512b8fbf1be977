"""The options of `collocates`, `compare` and `drift` that only an index can honour."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from cooc.base.arguments import Strings, StrPath
from cooc.base.errors import UsageError
from cooc.base.statistics_choices import INDEX_WINDOW


class IndexOptions(NamedTuple):
    """None means that the user did not give one."""

    window: int | tuple[int, int] | str | None
    boundary: str | None
    where: Strings | None
    lemma: bool | None
    pos: Strings | None
    stopwords: StrPath | Iterable[str] | None
    min_docs: int | None

    @property
    def windows(self) -> tuple[int | tuple[int, int] | str, str]:
        """The window and its boundary, or their defaults."""
        return INDEX_WINDOW if self.window is None else self.window, self.boundary or "file"

    def refuse(self, matrix_name: str, **others: Any) -> None:
        """A matrix was counted once and for all, and ignoring an option would mislead."""
        for option, value in (self._asdict() | others).items():
            asks_nothing = value in (None, []) or (option, value) == ("min_docs", 1)
            if not asks_nothing:
                raise UsageError(
                    f"--{option.replace('_', '-')} needs an index, and {matrix_name} is counted "
                    "already. Give a file made by `cooc index`, or count again with `cooc build`."
                )
