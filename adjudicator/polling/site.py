"""What following a thread needs of the place that has it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

from adjudicator.polling.fetcher import Fetcher
from parsers.threads.posts import Page, Thread


class Site(ABC):
    """Its methods raise a Failure or an Unreadable."""

    fetcher: Fetcher
    shortest_wait = 3.0
    longest_wait = 300.0

    @abstractmethod
    def thread(self) -> Thread:
        """Asked first, and until it answers."""

    @abstractmethod
    def pages(self, last_post: int, address: str) -> Iterator[Page]:
        """To the end, from a page's `resume` if there is one. With nothing new, it is one page."""

    @abstractmethod
    def revisit(self, ids: Sequence[int]) -> Page:
        """Some posts again, on the way through these. Its `covers` says how far it got."""
