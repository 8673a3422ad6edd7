"""What a client's own lines mean: comings, goings, changes of nick, and whose log it is."""

from parsers.context import Context
from parsers.formats import irc_claims, irc_nicks
from parsers.formats.irc_lines import Client, Entry

OWNERS_WORDS = ("you", "your")
_SECONDS_TO_COUNT = 2


def note(entry: Entry, client: Client, context: Context) -> None:
    memory, nick, new = context.memory, entry.nick, entry.new
    if nick and entry.kind != "joined":
        irc_claims.acted(nick, memory)
    if entry.kind != "acted" and client.lets_actions_pose(memory):
        memory.you_is_a_nick |= nick.casefold() in OWNERS_WORDS or new.casefold() in OWNERS_WORDS
    match entry.kind:
        case "opened":
            memory.owner = ""
            irc_claims.lose_sight(memory)
        case "joined":
            irc_claims.joined(nick, memory)
        case "counted":
            memory.owner = _just_joined(entry.seconds, client, context) or memory.owner
        case "left":
            irc_claims.left(nick, memory)
        case "quit" | "renamed":
            irc_claims.changed(nick, new, client, context, is_certain=entry.is_certain)
        case "owner renamed" if entry.is_certain or not memory.you_is_a_nick:
            _rename_owner(new, client, context)


def _just_joined(seconds: int, client: Client, context: Context) -> str:
    """A client counts a channel's nicks as soon as it has joined."""
    last = next((entry for entry in client.earlier("", context) if entry.kind != "acted"), None)
    if last and last.kind == "joined" and 0 <= seconds - last.seconds <= _SECONDS_TO_COUNT:
        return last.nick
    return ""


def _rename_owner(new: str, client: Client, context: Context) -> None:
    """Only ever a claim, since the line does not give the old nick."""
    memory, me = context.memory, context.conventions.me
    old = memory.owner or me
    if not memory.owner and (held := irc_nicks.nick_of(me, memory)) != me.casefold():
        old = held
    if old and old != new:
        irc_claims.changed(old, new, client, context, is_certain=False)
    memory.owner = new
