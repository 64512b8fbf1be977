"""Pictures of words: a map, a network, a heatmap or a trend.

`selection.py` chooses the words and numbers, and needs no matplotlib. Each kind of picture has a
module that draws them on a `Canvas`.
"""

from cooc.plotting.picture import plot

__all__ = ["plot"]
