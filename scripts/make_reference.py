"""Writes docs/commands.md from the chat grammar and the command line.

python -m scripts.make_reference
"""

from pathlib import Path

import click

from adjudicator.cli import cli
from adjudicator.games.catalogue import GAMES
from adjudicator.settings.model import SECTIONS
from parsers.commands import Command, all_commands

PAGE = Path(__file__).parent.parent / "docs" / "commands.md"
IN_CHAT = """\
Letter case makes no difference, and a name with spaces goes in quotes. Any part of a racer's name
will do if it fits nobody else. An unknown `!word` is passed over as another bot's. A LINE is one
that `adjudicator races 3` lists, or else `entry 412` or `deadline 412` as listed there. `!race`
also takes `friendly`, `points x2` and `top 3 of "Heat 1", "Heat 2"`.
"""
AT_THE_TERMINAL = """\
Add `--help` to any of these to have its options explained. Bad input gets one line on standard
error and an exit status other than 0, and leaves the league as it was. A refused ruling is not bad
input. `ADJUDICATOR_LEAGUE` can stand in for `--league`, except in `audit`.
"""
SETTINGS = """\
Every setting is explained on race control's Settings page, and in the comments of the league's
`league.toml`. A race keeps those that it started with.
"""


def _audience(command: Command) -> str:
    return (
        f"In {command.game} racing"
        if command.game
        else "For hosts"
        if command.host_only
        else "For anyone"
    )


def reference() -> str:
    parts = ["# Commands\n", "<!-- Written by scripts/make_reference.py. -->\n", IN_CHAT]
    groups: dict[str, dict[str, str]] = {}
    for command in all_commands([game.dialect for game in GAMES.values()]):
        usage = f"`!{command.word} {command.usage}".strip() + "`"
        is_marked = command.host_only and command.game
        groups.setdefault(_audience(command), {})[usage + " (hosts)" * bool(is_marked)] = (
            command.summary
        )
    for title, commands in groups.items():
        parts += [f"## {title}\n", *(f"- {usage}: {does}" for usage, does in commands.items()), ""]
    parts += ["## At the terminal\n", AT_THE_TERMINAL]
    context = click.Context(cli)
    for name in cli.list_commands(context):
        command = cli.get_command(context, name)
        arguments = command.collect_usage_pieces(context)[1:]
        options = (it.opts[0] for it in command.params if isinstance(it, click.Option))
        usage = " ".join([name, *arguments])
        parts.append(f"- `{usage}`: {command.get_short_help_str(200)} `{' '.join(options)}`")
    parts += ["\n## Settings\n", SETTINGS]
    for title, kinds in SECTIONS.items():
        keys = (f"`{key}`" for kind in kinds for key in kind.__struct_fields__)
        parts.append(f"- {title}: {', '.join(keys)}")
    return "\n".join([*parts, ""])


if __name__ == "__main__":
    PAGE.write_bytes(reference().encode())
