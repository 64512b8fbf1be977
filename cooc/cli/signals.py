"""Stopping at once, and cleanly, on Ctrl-C or when a scheduler ends the job."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

_STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")  # No system has all four.
_KILLED = 128  # A shell reports a killed job as this plus the signal's number.


class _Signalled(BaseException):
    """Unwinds the stack, so that drafts are removed. click would catch KeyboardInterrupt."""


@contextmanager
def exit_on_signals() -> Iterator[None]:
    for name in _STOP_SIGNALS:
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, _on_signal)
    try:
        with _interruptible_reads():
            yield
    except _Signalled as signalled:
        os._exit(_KILLED + signalled.args[0])  # Python's own exit would wait for running kernels.


def _on_signal(number: int, _: FrameType | None) -> None:
    signal.signal(number, signal.SIG_IGN)  # A second Ctrl-C must not cut the clean-up short.
    raise _Signalled(number)


# Python acts on a signal only when a read has returned, and a pipe can stall for ever.
if sys.platform != "win32":

    @contextmanager
    def _interruptible_reads() -> Iterator[None]:
        """A timer interrupts any read four times a second. Python resumes it by itself."""
        signal.signal(signal.SIGALRM, lambda *_: None)
        signal.setitimer(signal.ITIMER_REAL, 0.25, 0.25)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)

else:

    @contextmanager
    def _interruptible_reads() -> Iterator[None]:
        """Windows reports Ctrl-C on a thread of its own, which can cancel a read of the input."""
        import ctypes
        import msvcrt

        kernel32 = ctypes.windll.kernel32
        standard_input = ctypes.c_void_p(msvcrt.get_osfhandle(sys.stdin.fileno()))

        def on_console_event(event: int) -> int:
            if event > signal.CTRL_BREAK_EVENT:  # The window is closing, or the user logging off.
                return False
            signal.raise_signal(signal.SIGBREAK if event else signal.SIGINT)
            kernel32.CancelIoEx(standard_input, None)
            return True

        handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(on_console_event)
        kernel32.SetConsoleCtrlHandler(handler, True)
        try:
            yield
        finally:
            kernel32.SetConsoleCtrlHandler(handler, False)
