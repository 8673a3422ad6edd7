"""What a client's own lines mean: comings, goings, changes of nick, and whose log it is."""

from typing import Literal

from parsers.context import Context, Memory
from parsers.formats import irc_claims, irc_nicks

Kind = Literal["opened", "joined", "counted", "left", "quit", "renamed", "owner renamed"]

_OWNERS_WORDS = ("you", "your")
_SECONDS_TO_COUNT = 2


def note(
    kind: Kind, nick: str, new: str, seconds: int, context: Context, *, is_certain: bool
) -> None:
    """A line `is_certain` unless a `/me` could print it."""
    memory = context.memory
    joiner, memory.last_join = memory.last_join, None
    if nick and kind != "joined":
        irc_claims.acted(nick, memory)
    _beware_of(nick, memory)
    _beware_of(new, memory)
    match kind:
        case "opened":
            memory.owner = ""
            irc_claims.lose_sight(memory)
        case "joined":
            memory.last_join = nick, seconds
            irc_claims.joined(nick, memory)
        # A client counts a channel's nicks as soon as it has joined.
        case "counted" if joiner and 0 <= seconds - joiner[1] <= _SECONDS_TO_COUNT:
            memory.owner = joiner[0]
        case "left":
            irc_claims.left(nick, memory)
        case "quit" | "renamed":
            irc_claims.changed(nick, new, context, is_certain=is_certain)
        case "owner renamed" if is_certain or not memory.you_is_a_nick:
            _rename_owner(new, context)


def spoke(nick: str, memory: Memory) -> None:
    memory.last_join = None
    _beware_of(nick, memory)
    irc_claims.acted(nick, memory)


def _beware_of(nick: str, memory: Memory) -> None:
    memory.you_is_a_nick |= nick.casefold() in _OWNERS_WORDS


def _rename_owner(new: str, context: Context) -> None:
    """Only ever a claim, since the line does not give the old nick."""
    memory, me = context.memory, context.conventions.me
    old = memory.owner or me
    if not memory.owner and (held := irc_nicks.nick_of(me, memory)) != me.casefold():
        old = held
    if old and old != new:
        irc_claims.changed(old, new, context, is_certain=False)
    memory.owner = new
