"""Pictures of words: a map, a network or a heatmap."""

from cooc.plotting.picture import plot

__all__ = ["plot"]
