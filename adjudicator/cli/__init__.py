"""The command line. Each command imports what it needs when it runs, so that all start quickly."""

import io
import sys
from importlib import import_module

import click

from adjudicator.errors import BadInput, Stopped, cause_of

_LONGEST_MESSAGE = 900
_COMMANDS = {
    "watching": ("app", "demo", "watch", "say"),
    "importing": ("import", "roster"),
    "auditing": ("audit", "check", "fairness"),
    "league": ("races", "standings", "sheet", "backup", "restore"),
    "simulating": ("simulate",),
    "games": ("games",),
    "forgetting": ("forget",),
    "posting": ("connect", "test-post", "publish"),
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in _COMMANDS.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        # A name that is not known is compared with them all, for a suggestion.
        modules = [module for module, names in _COMMANDS.items() if cmd_name in names] or _COMMANDS
        for module in modules:
            for found in vars(import_module(f"{__name__}.{module}")).values():
                if isinstance(found, click.Command) and found.name in _COMMANDS[module]:
                    self.add_command(found)
        return super().get_command(ctx, cmd_name)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="pbp-adjudicator")
def cli() -> None:
    """Referees dice races from a game's chat log, and keeps the championship.

    To see it work, run `adjudicator demo`. To host a race, run `adjudicator app`.
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Piped output is pasted into forums, so it is UTF-8 whatever the system's own is.
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        cli.main(prog_name="adjudicator", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as no_command:
        click.echo(no_command.format_message())
    except click.ClickException as error:
        _fail(" ".join(error.format_message().split()), error.exit_code)
    except MemoryError:
        _fail("There is not enough memory for that. Give fewer files, or smaller ones.", 1)
    except click.Abort:
        _fail("Stopped. Nothing was changed.", 130)
    except Stopped:
        _fail("Stopped. The next `watch` carries on from where this one was.", 130)
    except BadInput as error:
        _fail(str(error), 1)
    except UnicodeEncodeError as error:
        name = error.object[max(0, error.start - 40) : error.end + 40]
        _fail(f"{name!a}: a name here is not in UTF-8. Rename the file or folder.", 1)
    except OSError as error:
        _fail(cause_of(error), 1)


def _fail(message: str, status: int) -> None:
    line = " ".join(message.splitlines())  # It may repeat what was typed, however long.
    if len(line) > _LONGEST_MESSAGE:
        line = f"{line[: _LONGEST_MESSAGE // 2]}…{line[-_LONGEST_MESSAGE // 2 :]}"
    click.echo(f"adjudicator: {line}", err=True)
    sys.exit(status)
