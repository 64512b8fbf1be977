"""The old name of `nearest.py`."""

from cooc.query.nearest import nearest

__all__ = ["nearest"]
