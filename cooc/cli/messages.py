"""Standard error: errors, summaries and progress bars."""

import sys
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from cooc.base.errors import CoocError
from cooc.base.escaping import visible

if TYPE_CHECKING:
    from rich.progress import Progress

_BAR_DELAY = 0.3  # seconds; a quicker job is better off without a flicker


def say(message: object) -> None:
    text = str(message)
    with suppress(UnicodeError):  # Under an ASCII locale, a file's name is still undecoded UTF-8.
        text = text.encode(errors="surrogateescape").decode()
    with suppress(OSError):  # Nobody is listening.
        print(visible(text), file=sys.stderr, flush=True)


def say_error(error: object) -> None:
    say(f"Error: {error.for_command_line if isinstance(error, CoocError) else error}")


class Reporter:
    """Everything that one command says besides its results."""

    def __init__(self, quiet: bool) -> None:
        self.quiet = quiet
        self.status = 0
        self._started = time.monotonic()
        self._wants_bars = not quiet and sys.stderr.isatty()
        self._bars: Progress | None = None
        self._tasks: dict[str, Any] = {}
        self._show_notices()

    def _show_notices(self) -> None:
        """What the library logs is shown. What its dependencies log is not for cooc's users."""
        import logging

        handler = logging.Handler()
        handler.emit = lambda record: self.note(record.getMessage())  # type: ignore[method-assign]
        handler.addFilter(logging.Filter("cooc"))
        logging.basicConfig(handlers=[handler])
        logging.getLogger("cooc").setLevel(logging.INFO)
        logging.captureWarnings(True)

    def note(self, message: str) -> None:
        if not self.quiet:
            self.hide_bars()
            say(message)

    def failed(self, error: Exception) -> None:
        """Report one query's error, and go on with the others."""
        self.hide_bars()
        say_error(error)
        self.status = 1

    def wrote(self, path: str) -> None:
        self.note(f"Wrote {path} in {time.monotonic() - self._started:.1f} s.")

    def progress(self, stage: str, done: int, total: int | None) -> None:
        if not self._wants_bars or time.monotonic() < self._started + _BAR_DELAY:
            return
        if self._bars is None:
            from rich.console import Console
            from rich.progress import Progress

            self._bars = Progress(
                console=Console(stderr=True), transient=True, redirect_stdout=False
            )
            self._bars.start()
        if stage not in self._tasks:  # Only the current stage has a bar.
            for task in self._tasks.values():
                self._bars.remove_task(task)
            self._tasks = {stage: self._bars.add_task(stage, total=total)}
        self._bars.update(self._tasks[stage], completed=done, total=total)

    def hide_bars(self) -> None:
        """Clear the bars before anything else is printed. The next progress brings them back."""
        if self._bars is not None:
            self._bars.stop()
            self._bars, self._tasks = None, {}
