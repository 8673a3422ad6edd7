"""What posting and reading sites share: how a request can fail, and when to try it again."""


def back_off(failures: int, first: float, longest: float, asked: float | None = None) -> float:
    """Seconds to wait after so many failures in a row: doubling, and never less than was asked."""
    doublings = min(failures - 1, 30)  # A long outage would overflow a float.
    return max(asked or 0, min(longest, first * 2.0**doublings))


class Failure(Exception):
    """A failed request, in our own words, since a library's would hold a secret address."""


class TryLater(Failure):
    """A failure that may pass by itself."""

    def __init__(self, why: str, seconds: float | None = None) -> None:
        super().__init__(why)
        self.seconds = seconds
        """How long the service asked us to wait, if it did."""


class SlowDown(TryLater):
    def __init__(self, seconds: float | None) -> None:
        super().__init__("it asked us to slow down", seconds)


class Uneditable(Failure):
    """The message can no longer be edited, so a change has to be posted anew."""


class MessageGone(Uneditable):
    """The message has been deleted."""


class EditLater(Failure):
    """No edit can be made for a while, though a new post can."""

    def __init__(self, seconds: float, why: str = "") -> None:
        """`why` is blank when the wait is our own choice, which the host need not hear of."""
        super().__init__(why)
        self.seconds = seconds


class Rejected(Failure):
    """This post was turned down, though others may be taken, and so may this one later."""


class Disconnected(Failure):
    """Nothing will be taken until the host mends the set-up."""
