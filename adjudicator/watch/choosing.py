"""Works out what to follow, from what a host names or the league remembers."""

from collections.abc import Callable, Sequence
from pathlib import Path

from adjudicator.errors import BadInput
from adjudicator.settings.model import Settings
from adjudicator.sources import folders
from adjudicator.sources.files import BLOCK, LIVE_NAME, TERMINAL, dated_kin, open_log
from adjudicator.sources.finished import Forced
from adjudicator.sources.folders import Location, current_log, location
from adjudicator.watch.handover import on_this_computer
from parsers.logs.catalogue import recognise
from parsers.text import decode
from parsers.threads.posts import Platform

_LIVE_NAMES = (LIVE_NAME, "WoWChatLog.txt")


def to_follow(
    named: Sequence[Location], forced: Forced, settings: Settings, *, must_exist: bool = False
) -> list[Location]:
    """Raises BadInput if one of them is no log that can be watched."""
    sources = _live(named)
    for path in (source for source in sources if isinstance(source, Path)):
        _check_watchable(path, forced, settings, must_exist=must_exist)
    return sources


def remembered(logs: Sequence[str], notify: Callable[[str], None]) -> list[Location]:
    """A league's sources, with this computer's log in place of another's."""
    return _live(list(map(location, on_this_computer(logs, notify))))


def _live(named: Sequence[Location]) -> list[Location]:
    return list(dict.fromkeys(live_log(it) if isinstance(it, Path) else it for it in named))


def live_log(path: Path) -> Path:
    """What to follow: a log that keeps its name, or else the folder in which each day has one."""
    if path == TERMINAL:
        return path
    path = path.expanduser().resolve()
    if folders.holds_threads(path, None):
        return path
    if path.is_dir():
        folder = folders.logs_folder(path) or path
        return next((folder / name for name in _LIVE_NAMES if (folder / name).exists()), None) or (
            folder / LIVE_NAME if any(folder.glob("*-[0-9].log.gz")) else folder
        )
    logs = folders.live_logs(path.parent) if path.exists() and dated_kin(path.name) else []
    is_daily = logs[-1:] == [path] and len({dated_kin(log.name) for log in logs}) == 1
    return path.parent if is_daily else path


def _check_watchable(path: Path, forced: Forced, settings: Settings, *, must_exist: bool) -> None:
    log = current_log(path)
    if isinstance(forced, Platform):
        return
    if path == TERMINAL or (path.exists() and folders.holds_threads(path, settings.own_format)):
        return
    if log.exists() or must_exist:
        with open_log(log) as file:
            is_begun = forced and b"\n" in file.opening
            log_format = file.format_when_finished(forced, settings) if is_begun else forced
            log_format = log_format or file.recognise(settings)
        if log_format and not log_format.is_live:
            raise BadInput(f"{log}: {log_format.when_watched}")


def owner_of(source: Location) -> str | None:
    """The account whose game wrote a log, if the log says."""
    if not (isinstance(source, Path) and (log := current_log(source)).exists()):
        return None
    with open_log(log) as file:
        log_format = recognise(file.opening)
        found = log_format and log_format.owner and log_format.owner.search(file.read(0, 8 * BLOCK))
    return decode(found[1]) if found else None
