"""Writes docs/commands.md from the command line's help and the chat grammar.

python -m scripts.make_reference
"""

from pathlib import Path

import click

from adjudicator.cli import cli
from adjudicator.games.catalogue import GAMES
from adjudicator.settings.file import template
from parsers.commands import all_commands

PAGE = Path(__file__).parent.parent / "docs" / "commands.md"
IN_CHAT = """\
Letter case, a closing full stop and the quotes that a chat plugin adds make no difference. A name
with spaces goes in quotes, or bare where that is clear, and has at most 100 characters. An unknown
`!word` is passed over as another bot's. A near miss such as `!jion` gets a hint, and no guess.
"""
AT_THE_TERMINAL = """\
The exit status is 0 when the job was done, refusals or not. Bad input gets one line on standard
error and another status, and leaves the league as it was. `ADJUDICATOR_LEAGUE` can stand in for
`--league`, except in `audit`.
"""


def reference() -> str:
    parts = ["# Commands and settings\n", "<!-- Written by scripts/make_reference.py. -->\n"]
    parts += ["## In chat\n", IN_CHAT, "| command | who | game | does |\n|---|---|---|---|"]
    for command in all_commands([game.dialect for game in GAMES.values()]):
        usage = f"!{command.word} {command.usage}".strip()
        who = "host" if command.host_only else "anyone"
        parts.append(f"| `{usage}` | {who} | {command.game} | {command.summary} |")
    parts += ["\n## At the terminal\n", AT_THE_TERMINAL]
    group = click.Context(cli, info_name="adjudicator", terminal_width=96, **cli.context_settings)
    for name in cli.list_commands(group):
        command = cli.get_command(group, name)
        help_text = command.get_help(click.Context(command, parent=group, info_name=name))
        parts.append(f"### {name}\n\n```\n{help_text}\n```\n")
        for word, inner in getattr(command, "commands", {}).items():
            context = click.Context(inner, parent=group, info_name=f"{name} {word}")
            parts.append(f"### {name} {word}\n\n```\n{inner.get_help(context)}\n```\n")
    parts.append(f"## league.toml\n\n```toml\n{template()}```\n")
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_bytes(reference().encode())
