"""What one line of chat can be. Names are as written."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

OWN_TAG = "[Race] "
"""Starts all that we put in chat. Echoed back into a log, such a line is never read."""
YOU = "You"
"""Stands for the log's owner, where the log does not say who that is."""
PARTY_DICE, UNNAMED_BOT, FOREIGN_BOT = "party-dice", "unnamed-bot", "foreign-bot"
QUOTED, PASTED, ECHOED = "quoted", "pasted", "echoed"
TAMPERED, NO_REQUEST = "tampered", "no-request"
UNKNOWN_TAG = "unknown-tag"
UNKNOWN_BOT, UNKNOWN_WORDING = "unknown-bot", "unknown-wording"
UNCLEAR = (ECHOED, NO_REQUEST, UNKNOWN_BOT, UNKNOWN_WORDING, UNNAMED_BOT)
"""The doubts about what may well be an honest roll, for which nobody is to blame."""

Manner = Literal["chat", "emote", "broadcast"]


class Author(Struct, frozen=True):
    """An account on Discord or a forum."""

    site: str
    id: str
    """Blank if the page does not show it."""
    account: str
    nickname: str
    is_bot: bool = False


class Sighting(Struct, frozen=True):
    """A post, as it was when it was read."""

    id: int
    line: int
    at: datetime
    link: str
    digest: int
    edited: bool
    is_dated: bool = True


class Roll(Struct, frozen=True, cache_hash=True, tag=True, gc=False):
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
    author: Author | None = None
    faces: tuple[int, ...] = ()
    """Each die of a plain roll of several, such as `3d20`, if shown. `value` is their sum."""
    in_order: bool = False
    """The source shows `faces` in the order that they were rolled, and does not sort them."""
    bracket: str = ""
    """Another name that the wording gives the roller. It may be forged, so it is only evidence."""


class Imitation(Struct, frozen=True, tag=True):
    """Roll wording inside something that a player typed."""

    name: str
    value: int
    dice: str
    doubt: str = ""
    """Set where it may be a real roll that cannot be relied on, to say why not."""
    world: str | None = None
    author: Author | None = None


class Speech(Struct, frozen=True, tag=True, gc=False):
    """Something said in public."""

    name: str
    text: str
    by_account: bool
    """The name is an account's, which its owner cannot change at will."""
    manner: Manner = "chat"
    world: str | None = None
    author: Author | None = None
    mentions: tuple[Author, ...] = ()
    """Each stands in the text as `<@id>`."""
    head: str = ""
    """All that came before the text, where a rank could have been read as the name or in it."""


Named = Roll | Imitation | Speech
"""A message that says whom it is from."""


class Narration(Struct, frozen=True, tag=True):
    """Text with no marked speaker: an unmarked emote, or a notice from the server."""

    text: str
    is_typed: bool = False
    """It is surely an emote, so a player wrote it."""


class Unknown(Struct, frozen=True, tag=True):
    """A whole line in a shape that its format does not know. It may be private."""

    line: str


class RollRequest(Struct, frozen=True, tag=True):
    """A server's note that somebody typed the roll command. It does not give the result."""

    name: str


class Pasted(Struct, frozen=True, tag=True):
    """A line of a game's chat, inside a post."""

    author: Author
    chat: Named


Message = Named | Narration | Unknown | RollRequest | Pasted
