"""Counting on a Dask cluster: a `coordinator` hands `shards` of the corpus to worker `tasks`."""
