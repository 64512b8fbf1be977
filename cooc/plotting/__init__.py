"""Pictures of words: a map, a network, a heatmap or a trend.

`selection.py` and `trend_selection.py` choose the words and numbers, and need no matplotlib. Each
kind of picture has a module that draws them on a `Canvas`.
"""

from cooc.plotting.picture import plot

__all__ = ["plot"]
