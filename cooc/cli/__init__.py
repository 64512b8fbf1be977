"""The command line. It parses, calls the library and renders, and imports lazily for `--help`."""

import gc
import os
import sys
from typing import NoReturn

import click

from cooc import __version__
from cooc.base.errors import CoocError, UsageError
from cooc.cli import collocation, contents, counting, exporting, plotting, similarity, vectors
from cooc.cli.messages import say, say_error
from cooc.cli.signals import exit_on_signals
from cooc.runtime.blas import ONE_THREAD
from cooc.runtime.streams import lossless


@click.group(
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    commands=[
        command
        for module in (counting, vectors, similarity, collocation, contents, exporting, plotting)
        for command in module.COMMANDS
    ],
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


def _run() -> int:
    """The one place where outcomes become exit codes."""
    try:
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
    except BrokenPipeError:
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


def main() -> NoReturn:
    os.environ.update(ONE_THREAD)
    for name, mode in [("stdin", "r"), ("stdout", "w"), ("stderr", "w")]:
        if getattr(sys, name) is None:  # closed, as some daemons leave it
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    sys.stdout, sys.stderr = lossless(sys.stdout), lossless(sys.stderr)
    gc.set_threshold(1_000_000)  # Imports and rows of results make many objects, and no cycles.
    with exit_on_signals():
        status = _run()
    os._exit(status)  # Taking the interpreter apart would be a tenth of a query's time.
