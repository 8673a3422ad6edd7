"""What the watcher needs of anything that it follows."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path

from adjudicator.journal.entries import Log
from adjudicator.journal.journal import Source
from adjudicator.settings.model import Settings
from adjudicator.sources.unread import NearMiss
from adjudicator.store.journal import StoredJournal


class Follower(ABC):
    """Reads one source into the journal, as it grows."""

    settings: Settings
    """The league's, with the hosts who were named along with this source."""
    folder: Path | None = None
    """Where a change to a file is worth a look."""
    is_behind = True
    """Something may be unread, so its silence means nothing."""
    is_live = True
    """It learns of an act when that is made, so it can remind those who are late."""
    is_instant = False
    """It learns of it at once, so it is worth looking at often."""
    handed_over: Log | None = None
    """Another computer's log, whose race is under way and goes on in this source."""

    def __init__(self, source: str, notify: Callable[[str], None]) -> None:
        self.source = source
        self._notify = notify
        self._told = {""}

    @property
    @abstractmethod
    def heading(self) -> str: ...

    @property
    def trouble(self) -> str:
        """Why nothing can come from its source just now, if it is known that nothing can."""
        return ""

    def register(self, journal: StoredJournal, settings: Settings) -> None:
        """Comes before it first reads into a journal, or under other settings."""
        source = journal.sources.setdefault(self.source, Source(self.source))
        source.hosts = list(dict.fromkeys((*source.hosts, *settings.given_hosts)))
        journal.changed_sources[self.source] = source
        self.settings, self.is_behind = settings | {"given_hosts": source.hosts}, True

    def logs(self, journal: StoredJournal) -> list[Log]:
        """The logs that it is at."""
        source = journal.sources.get(self.source)
        return [journal.logs[source.log]] if source and source.log else []

    @abstractmethod
    def has_news(self) -> bool: ...

    @abstractmethod
    def catch_up(self, journal: StoredJournal) -> None:
        """Comes inside a transaction. Raises BadInput if it is to be tried again."""

    @abstractmethod
    def stored(self, journal: StoredJournal) -> None:
        """Comes after the commit."""

    def new_near_misses(self) -> list[NearMiss]:
        """The lines that it could not read, and has yet to tell of."""
        return []

    def take_speakers(self) -> list[str]:
        """Those who have said anything at all since it was last asked."""
        return []

    def heard_until(self, log: Log, allowance: timedelta) -> datetime:
        """A time before which no act is still on its way, when a turn has this `allowance`."""
        return log.clock

    def successor(self) -> "Follower | None":
        """One to take over, once it turns out what the source holds."""
        return None

    def tell(self, *notices: str) -> None:
        """Tells the host each thing once."""
        for words in notices:
            if words not in self._told:
                self._told.add(words)
                self._notify(words)

    def await_contact(self) -> None:  # noqa: B027
        """Raises BadInput if the source refuses to be read."""

    def is_settled(self) -> bool:
        """Whether a first reading is over. Raises BadInput if there is not going to be one."""
        return True

    def close(self) -> None:  # noqa: B027
        pass
