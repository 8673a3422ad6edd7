"""What one line of chat can be. Names are as written."""

from typing import Literal

from msgspec import Struct

OWN_TAG = "[Race] "
"""Starts all that we put in chat. Echoed back into a log, such a line is never read."""
YOU = "You"
"""Stands for the log's owner, where the log does not say who that is."""
PARTY_DICE, UNNAMED_BOT = "party-dice", "unnamed-bot"

Manner = Literal["chat", "emote", "broadcast"]


class Roll(Struct, frozen=True):
    """A roll in the wording of the game or of a dice plugin."""

    name: str
    value: int
    dice: str
    """`d20` for one die from 1 to 20. Anything else is as written: `3d20`, `5-20`."""
    kind: str
    """Which wording it came in."""
    verified: bool = False
    """No player could have produced the line."""
    account: str = ""
    """The roller's account, where the wording gives one that can be trusted."""
    world: str | None = None
    """The home world or realm: blank if this line has none, and None if the game has none."""


class Imitation(Struct, frozen=True):
    """Roll wording inside something that a player typed."""

    name: str
    value: int
    dice: str
    doubt: str = ""
    """PARTY_DICE or UNNAMED_BOT, where it may be a real roll that cannot be told from typing."""
    world: str | None = None


class Speech(Struct, frozen=True):
    """Something said in public."""

    name: str
    text: str
    by_account: bool
    """The name is an account's, which its owner cannot change at will."""
    manner: Manner = "chat"
    world: str | None = None


class Narration(Struct, frozen=True):
    """Text with no marked speaker: an unmarked emote, or a notice from the server."""

    text: str


class RollRequest(Struct, frozen=True):
    """A server's note that somebody typed the roll command. It does not give the result."""

    name: str


Message = Roll | Imitation | Speech | Narration | RollRequest
