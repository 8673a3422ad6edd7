"""The command line. Each command imports what it needs when it runs, so that all start quickly."""

import gc
import io
import sys

import click

from adjudicator.cli import auditing, careers, importing, league, posting, say, watching
from adjudicator.errors import BadInput


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="pbp-adjudicator")
def cli() -> None:
    """Referees dice races from a game's chat log, and keeps the championship.

    To see it work, run `adjudicator demo`. To host a race, run `adjudicator watch`.
    """


for command in (
    watching.demo,
    watching.watch,
    importing.import_,
    auditing.audit,
    auditing.check,
    auditing.fairness,
    league.races,
    league.standings,
    say.say,
    careers.sheet,
    careers.roster,
    posting.connect,
    posting.test_post,
    posting.publish,
):
    cli.add_command(command)


def main() -> None:
    gc.set_threshold(100_000)  # Rulings pile up and hold no cycles. Collecting only costs time.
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
    except click.Abort:
        _fail("Stopped. Nothing was changed.", 130)
    except BadInput as error:
        _fail(str(error), 1)
    except OSError as error:
        _fail(f"{error.filename or 'A file'}: {error.strerror or error}.", 1)


def _fail(message: str, status: int) -> None:
    click.echo(f"adjudicator: {message}", err=True)
    sys.exit(status)
