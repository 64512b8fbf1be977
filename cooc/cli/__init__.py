"""The command line. It parses, calls the library and renders, and imports lazily for `--help`."""

import gc
import os
import sys
from typing import NoReturn

import click

from cooc import __version__
from cooc.base.errors import CoocError, UsageError
from cooc.cli.commands import CommandList
from cooc.cli.messages import say, say_error
from cooc.cli.signals import exit_on_signals
from cooc.runtime.blas import ONE_THREAD
from cooc.runtime.streams import lossless

_COMPLETION_VARIABLE = "_COOC_COMPLETE"


@click.group(
    cls=CommandList,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="`cooc COMMAND --help` gives a command's options and an example.",
)
@click.version_option(__version__, prog_name="cooc", message="%(prog)s %(version)s")
def cli() -> None:
    """Count which words occur near which, and find the words that keep the same company.

    \b
    Example:
      cooc build corpus.txt
      cooc ppmi matrix.npz
      cooc similar matrix.ppmi.npz you --top 5
    """


def main() -> NoReturn:
    os.environ.update(ONE_THREAD)
    _prepare_streams()
    gc.set_threshold(1_000_000)  # Imports and rows of results make many objects, and no cycles.
    with exit_on_signals():
        status = _run()
    os._exit(status)  # Taking the interpreter apart would be a tenth of a query's time.


def _prepare_streams() -> None:
    for name, mode in [("stdin", "r"), ("stdout", "w"), ("stderr", "w")]:
        if getattr(sys, name) is None:  # closed, as some daemons leave it
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115
    sys.stdout, sys.stderr = lossless(sys.stdout), lossless(sys.stderr)


def _run() -> int:
    """The one place where outcomes become exit codes. click's own `main` has other rules."""
    try:
        if instruction := os.environ.get(_COMPLETION_VARIABLE):
            from click.shell_completion import shell_complete

            return shell_complete(cli, {}, "cooc", _COMPLETION_VARIABLE, instruction)
        with cli.make_context("cooc", sys.argv[1:]) as context:
            return cli.invoke(context) or 0
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except click.UsageError as error:
        say_error(error.format_message())
        is_option = isinstance(error, click.NoSuchOption)
        advice = ", or put -- before a word that starts with -" if is_option else ""
        say(f"Try '{error.ctx.command_path if error.ctx else 'cooc'} --help'{advice}.")
        return 2
    except BrokenPipeError:  # The reader has seen enough, as `head` does.
        return 0
    except CoocError as error:
        say_error(error)
        return 2 if isinstance(error, UsageError) else 1
    except OSError as error:
        say_error(f"{error.filename or 'Cannot write the results'}: {error.strerror or error}.")
        return 1
    except MemoryError:
        say_error("Out of memory. Set --memory to less than this machine or job has.")
        return 1
