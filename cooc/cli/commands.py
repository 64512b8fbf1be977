"""The list of commands. Each is imported only when it is run, because a query must start fast."""

from collections.abc import Iterator, Mapping
from importlib import import_module

import click

# What the user wants to do, the commands for it, and the module of `cooc.cli` that holds each.
SECTIONS = {
    "Count words that occur together": {
        "build": "counting",
        "merge": "counting",
        "ppmi": "vectors",
    },
    "Search a corpus": {
        "index": "counting",
        "kwic": "search",
        "freq": "search",
        "keywords": "search",
        "phrases": "search",
    },
    "See what company words keep": {
        "collocates": "collocation",
        "compare": "collocation",
        "drift": "collocation",
    },
    "Find similar words": {
        "similar": "similarity",
        "cosine": "similarity",
        "analogy": "similarity",
    },
    "Make and test word vectors": {"svd": "vectors", "import": "vectors", "evaluate": "vectors"},
    "Look inside a file": {"info": "contents", "vocab": "contents", "show": "contents"},
    "Draw and share results": {"plot": "plotting", "export": "exporting"},
}
_MODULES = {name: module for section in SECTIONS.values() for name, module in section.items()}
_LONGEST_HELP = 100  # By default click would cut a summary short, where it can wrap.


class _Commands(Mapping[str, click.Command]):
    def __getitem__(self, name: str) -> click.Command:
        module = import_module(f"cooc.cli.{_MODULES[name]}")
        return {command.name: command for command in module.COMMANDS}[name]

    def __iter__(self) -> Iterator[str]:
        return iter(_MODULES)

    def __len__(self) -> int:
        return len(_MODULES)


class CommandList(click.Group):
    """A group whose help lists its commands under `SECTIONS`."""

    def __init__(self, **settings: object) -> None:
        super().__init__(commands=_Commands(), **settings)  # type: ignore[arg-type]

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _MODULES))  # so that all the sections line up
        for title, names in SECTIONS.items():
            commands = [self.commands[name] for name in names]
            rows = [
                (f"{each.name:{width}}", each.get_short_help_str(_LONGEST_HELP))
                for each in commands
            ]
            with formatter.section(title):
                formatter.write_dl(rows)
