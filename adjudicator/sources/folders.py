"""Finds the logs in a folder, and puts them in order."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from pathlib import Path

from adjudicator.errors import BadInput
from adjudicator.sources.files import ARCHIVE_NAME, LIVE_NAME, archive_order, date_in, open_log
from parsers.logs.format import Format
from parsers.threads import catalogue as threads

_IRC_CHANNEL = re.compile(r"(?:^|[._-])#+[^\s\d]")
# Forge's debug logs repeat the chat of the main one.
_LOG_IN_FOLDER = re.compile(
    r"(?!debug[-.\d]*log).*\.(?:(?:weechat)?log|txt)(?:\.\d+)?(?:\.gz)?", re.IGNORECASE
)

Location = Path | str
"""Where a source is. One that is no path is a web address."""


def logs_in(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        if not path.is_dir():
            yield path
        elif (inner := logs_folder(path)) and not any(path.glob("*.log*")):
            yield from logs_in([inner])
        elif logs := [*_public_logs(path), *saved_pages(path)]:
            yield from (log for log in logs if log.is_file())
        else:
            raise BadInput(f"{path}: this folder holds no logs.")


def _public_logs(folder: Path) -> list[Path]:
    """An IRC client keeps private conversations beside its channels' logs."""
    logs = sorted(path for path in folder.iterdir() if _LOG_IN_FOLDER.fullmatch(path.name))
    return [log for log in logs if _IRC_CHANNEL.search(log.name)] or [
        log for log in logs if log.suffix != ".weechatlog"
    ]


def saved_pages(folder: Path) -> list[Path]:
    """What may be a thread's pages or exports."""
    return sorted(path for path in folder.iterdir() if threads.is_named_as_one(path.name))


def holds_threads(path: Path, own: Format | None) -> bool:
    """Whether a file or a folder is to be watched for a thread's pages, and not as a log."""
    if path.is_dir():
        return bool(saved_pages(path)) and not (_public_logs(path) or logs_folder(path))
    if not path.exists():
        return threads.is_named_as_one(path.name)
    with suppress(BadInput), open_log(path) as file:  # Whoever reads it next says what is wrong.
        return file.is_thread(own)
    return False


def logs_folder(game: Path) -> Path | None:
    return next((game / name for name in ("logs", "Logs", "log") if (game / name).is_dir()), None)


def live_logs(folder: Path) -> list[Path]:
    """Newest last. A name's date says more than a file's time, which copying changes."""
    logs = (log for log in _public_logs(folder) if not ARCHIVE_NAME.fullmatch(log.name))
    return sorted(logs, key=lambda log: (log.name == LIVE_NAME, age(log)))


def current_log(source: Path) -> Path:
    return [source / LIVE_NAME, *live_logs(source)][-1] if source.is_dir() else source


def age(path: Path) -> tuple[object, ...]:
    return date_in(path.name) or date.min, archive_order(path), signature_of(path)[1]


def signature_of(path: Path) -> tuple[int, int, int]:
    """Changes whenever the file does."""
    try:
        status = path.stat()
    except OSError:
        return (0, 0, 0)
    return status.st_size, status.st_mtime_ns, status.st_ino


def location(typed: str) -> Location:
    if not typed.lower().startswith(("http://", "https://")):
        return Path(typed)
    from parsers.threads.catalogue import without_secrets

    if "/api/webhooks/" in typed:
        raise BadInput(
            "That is a webhook, which is secret and only posts. Give the channel's link."
        )
    try:
        return without_secrets(typed)
    except ValueError:
        raise BadInput("That is not a web address. Copy it again from your browser.") from None
