"""A checked connection to a Dask cluster, on which no wait is endless."""

import os
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any

from cooc import __version__
from cooc.base.errors import DataError, needs_extra
from cooc.count.cluster.tasks import first_unseen
from cooc.readers.sources import Source

with needs_extra("cluster", "--scheduler"):
    import distributed


def _patience() -> float:
    seconds = os.environ.get("COOC_CLUSTER_TIMEOUT", "15")
    if not seconds.isdecimal():
        raise DataError(f"COOC_CLUSTER_TIMEOUT must be a whole number of seconds, not {seconds!r}.")
    return int(seconds)


@contextmanager
def connect(address: str, sources: list[Source]) -> Iterator[Any]:
    try:
        client = distributed.Client(address, timeout=_patience(), set_as_default=False)
    except (OSError, ValueError) as error:
        raise DataError(
            f"Cannot reach a Dask scheduler at {address}: {error}. Start one with "
            "`dask scheduler`, and give its address as tcp://HOST:PORT."
        ) from error
    try:
        with _cluster_errors():
            _await_workers(client)
            _check_versions(client)
            for worker, path in client.run(first_unseen, sources).items():
                if path:
                    raise DataError(
                        f"Worker {worker} cannot see {path}, or sees another file there. Put the "
                        "corpus on a file system that all workers share, at the same path."
                    )
            yield client
    finally:
        with suppress(OSError):
            client.close(timeout=5)


def fetch(future: Any) -> Any:
    """A task's result. Dask redoes a lost worker's work, but waits for ever if all are lost."""
    with _cluster_errors():
        while True:
            try:
                return future.result(timeout=2)
            except TimeoutError:
                _await_workers(future.client)


@contextmanager
def _cluster_errors() -> Iterator[None]:
    try:
        yield
    except distributed.KilledWorker as error:
        raise DataError(
            "One task killed several workers. Give them more memory, or lower --memory."
        ) from error
    except (OSError, CancelledError, distributed.client.ClosedClientError) as error:
        raise DataError("The connection to the cluster was lost. Check the scheduler.") from error


def _await_workers(client: Any) -> None:
    deadline = time.monotonic() + _patience()
    while client.status != "running" or not client.nthreads():
        if client.status != "running":
            raise ConnectionError
        if time.monotonic() > deadline:
            raise DataError("The cluster has no workers. Start some with `dask worker ADDRESS`.")
        time.sleep(0.2)


def _check_versions(client: Any) -> None:
    def version() -> str:  # A local function travels whole, so it runs even where cooc is missing.
        try:
            return "cooc " + __import__("cooc").__version__
        except ImportError:
            return "no cooc"

    found = {f"Worker {worker}": answer for worker, answer in client.run(version).items()}
    for place, answer in (found | {"The scheduler": client.run_on_scheduler(version)}).items():
        if answer != version():
            raise DataError(
                f"{place} has {answer}, but this is cooc {__version__}. Install the same version "
                "on the scheduler and every worker."
            )
