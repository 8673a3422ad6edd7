"""How a post can fail. The words are always our own: a library's would hold the secret address."""


class Failure(Exception):
    pass


class TryLater(Failure):
    def __init__(self, why: str, seconds: float | None = None) -> None:
        super().__init__(why)
        self.seconds = seconds
        """How long the service asked us to wait, if it did."""


class SlowDown(TryLater):
    def __init__(self, seconds: float | None) -> None:
        super().__init__("it asked us to slow down", seconds)


class MessageGone(Failure):
    """It can no longer be edited, so it has to be posted anew."""


class Rejected(Failure):
    """This post was turned down, though others may be taken, and so may this one later."""


class Disconnected(Failure):
    """Nothing will be taken until the host mends the set-up."""
