"""Neighbours, collocates, drift and evaluation, from a space or, for some, from an index."""
