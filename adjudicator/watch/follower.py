"""What the watcher needs of anything that it follows."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from pathlib import Path

from adjudicator.intake.desk import Desk
from adjudicator.referee.rulings import Ruling


class Follower(ABC):
    channels: list[str]
    """Those that it has read into."""
    folder: Path | None = None
    """Where a change to a file is worth a look."""
    is_behind = True
    """Something may be unread, so its silence means nothing."""
    is_live = True
    """It learns of an act when that is made, so it can remind those who are late."""
    is_instant = False
    """It learns of it at once, so a deadline can go by this computer's clock."""

    @property
    @abstractmethod
    def heading(self) -> str: ...

    @abstractmethod
    def register(self, desk: Desk, taken: Collection[str]) -> None:
        """Before it first reads into a desk. `taken` has the channels of the other followers."""

    @abstractmethod
    def has_news(self) -> bool: ...

    @abstractmethod
    def catch_up(self, desk: Desk) -> Iterator[Ruling]:
        """Inside a transaction. Raises BadInput if it is to be tried again."""

    def successor(self) -> "Follower | None":
        """One to take over, once it turns out what the source holds."""
        return None

    def stored(self, desk: Desk) -> None:  # noqa: B027
        """After the commit."""

    def await_contact(self) -> None:  # noqa: B027
        """Raises BadInput if the source refuses to be read."""

    def is_settled(self) -> bool:
        """Whether a first reading is over. Raises BadInput if there is not going to be one."""
        return True

    def close(self) -> None:  # noqa: B027
        pass
