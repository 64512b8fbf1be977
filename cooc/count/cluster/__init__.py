"""Counting on a Dask cluster: a `coordinator` hands `pieces` of the corpus to worker `tasks`."""
