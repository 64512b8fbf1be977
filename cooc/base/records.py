"""Classes that only hold values, defined quickly.

`dataclass(frozen=True)` compiles six methods for each class at every start. For all the classes
that a command imports, that took a tenth of a short job's time.
"""

from dataclasses import dataclass, field, fields
from typing import Any, TypeVar, dataclass_transform

Class = TypeVar("Class")


@dataclass_transform(eq_default=False, frozen_default=True, field_specifiers=(field,))
def record(cls: type[Class]) -> type[Class]:
    """A dataclass that is equal only to itself, and that mypy does not let anyone change."""
    cls.__repr__ = _show  # type: ignore[method-assign]
    cls.__doc__ = cls.__doc__ or cls.__name__  # Otherwise `dataclass` takes the time to write one.
    return dataclass(eq=False, repr=False)(cls)


def _show(self: Any) -> str:
    values = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__name__}({', '.join(values)})"
