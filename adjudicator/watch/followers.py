"""Gives each source the follower for its kind."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from adjudicator.settings.file import FILE_NAME
from adjudicator.settings.model import Settings
from adjudicator.sources.files import TERMINAL
from adjudicator.sources.finished import Forced
from adjudicator.sources.folders import holds_threads
from adjudicator.watch.follower import Follower
from adjudicator.watch.logs import LogFollower, Pastes, TerminalFollower
from parsers.logs.catalogue import named
from parsers.logs.format import Format
from parsers.threads.posts import Platform


@contextmanager
def following(
    sources: Iterable[Path | str],
    folder: Path,
    settings: Settings,
    notify: Callable[[str], None],
    forced: Forced = None,
    pastes: Pastes | None = None,
) -> Iterator[list[Follower]]:
    """A source that is no path is a web address. `folder` is the league's."""
    with ExitStack() as stack:
        yield [
            stack.enter_context(
                closing(_follower(source, folder, settings, notify, forced, pastes))
            )
            for source in sources
        ]


def _follower(
    source: Path | str,
    folder: Path,
    settings: Settings,
    notify: Callable[[str], None],
    forced: Forced,
    pastes: Pastes | None,
) -> Follower:
    if isinstance(source, str):
        from adjudicator.sites import poller_for
        from adjudicator.watch.threads import OnlineFollower

        return OnlineFollower(source, poller_for(source, settings, folder), notify)
    if isinstance(forced, Platform):
        from adjudicator.watch.threads import ThreadFilesFollower

        return ThreadFilesFollower(source, notify, forced.name)
    settings_path = folder / FILE_NAME
    if pastes and source == TERMINAL:
        return TerminalFollower(pastes, forced or named("pasted"), notify, settings_path)
    if forced:
        return LogFollower(source, forced, notify, settings_path)
    undecided = _LogOrPages(source, None, notify, settings_path)
    undecided.own_format = settings.own_format
    return undecided.successor() or undecided


class _LogOrPages(LogFollower):
    """Until its first file is there, a folder could be for either."""

    own_format: Format | None

    def successor(self) -> Follower | None:
        if self.has_read or not holds_threads(self.path, self.own_format):
            return None
        from adjudicator.watch.threads import ThreadFilesFollower

        return ThreadFilesFollower(self.path, self._notify)
