"""Stopping at once, and cleanly, on Ctrl-C or when a scheduler ends the job."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType


class _Signalled(BaseException):
    """Unwinds the stack, so that drafts are removed. click would catch KeyboardInterrupt."""


def _on_signal(number: int, _: FrameType | None) -> None:
    signal.signal(number, signal.SIG_IGN)  # A second Ctrl-C must not cut the clean-up short.
    raise _Signalled(number)


def _wake_every(seconds: float) -> None:
    """A signal that lands inside a buffered read waits for it, and a pipe can stall for ever."""
    if hasattr(signal, "setitimer"):
        signal.signal(signal.SIGALRM, lambda *_: None)
        signal.setitimer(signal.ITIMER_REAL, seconds, seconds)


@contextmanager
def exit_on_signals() -> Iterator[None]:
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, _on_signal)
    try:
        _wake_every(0.25)
        yield
    except _Signalled as signalled:
        os._exit(128 + signalled.args[0])  # Python's own exit would wait for running kernels.
    finally:
        _wake_every(0)
