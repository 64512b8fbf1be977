"""Print docs/commands.md from the commands' own help. `make docs` saves it."""

import click

from cooc.cli import cli


def reference() -> str:
    root = click.Context(cli, info_name="cooc", terminal_width=100, **cli.context_settings)
    pages = [f"# Commands\n\nMade from `--help` by `make docs`.\n\n```\n{root.get_help()}\n```"]
    for name, command in cli.commands.items():
        text = click.Context(command, root, name).get_help()
        pages.append(f"## {name}\n\n```\n{text}\n```")
    return "\n\n".join(pages)


if __name__ == "__main__":
    print(reference())
