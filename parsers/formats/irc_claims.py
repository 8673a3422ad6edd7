"""Who is in an IRC channel, and so whether a change of nick that `/me` could print is true.

Such a change is a claim. It is followed until the log shows it to be false.
"""

from parsers.context import Context, Memory, NickClaim
from parsers.formats import irc_nicks
from parsers.formats.irc_lines import Client

_MOST_CLAIMS = 50


def acted(nick: str, memory: Memory) -> None:
    """Nobody acts under a nick that they have given up."""
    key = nick.casefold()
    _end(next((c for c in memory.claims if c.old == key and c.old_is_vacant), None), memory)
    _arrive(key, memory)


def joined(nick: str, memory: Memory) -> None:
    """Nobody joins under a nick that is in the channel."""
    key = nick.casefold()
    _end(next((c for c in memory.claims if c.new == key and c.new_is_present), None), memory)
    _arrive(key, memory)


def left(nick: str, memory: Memory) -> None:
    key = nick.casefold()
    for claim in memory.claims:
        claim.new_is_present &= claim.new != key


def changed(old: str, new: str, client: Client, context: Context, *, is_certain: bool) -> None:
    """With no new nick, they have quit."""
    memory, key = context.memory, new.casefold()
    if not is_certain and new and key != old.casefold() and _is_taken(key, client, context):
        return
    name, before = irc_nicks.player(old, context), dict(memory.players)
    irc_nicks.follow(old, new, context)
    left(old, memory)
    if not is_certain and memory.players != before:
        memory.claims = [*memory.claims, NickClaim(old.casefold(), key, name)][-_MOST_CLAIMS:]
    if new:
        _arrive(key, memory)


def lose_sight(memory: Memory) -> None:
    """Anybody may have come or gone while the log was closed."""
    for claim in memory.claims:
        claim.old_is_vacant = False


def _is_taken(key: str, client: Client, context: Context) -> bool:
    return irc_nicks.has_standing(key, context) or _is_present(key, client, context)


def _is_present(key: str, client: Client, context: Context) -> bool:
    """By the last line that names them. Looking back for it spares reading every join."""
    if any(claim.old == key and claim.old_is_vacant for claim in context.memory.claims):
        return False  # The log's owner gives up a nick in a line that does not name it.
    for entry in client.earlier(irc_nicks.searchable(key), context):
        if entry.kind == "renamed" and entry.new.casefold() == key:
            return True
        if entry.nick.casefold() == key:
            return entry.kind not in ("left", "quit", "renamed")
    return False


def _arrive(key: str, memory: Memory) -> None:
    for claim in memory.claims:
        claim.old_is_vacant &= claim.old != key


def _end(false: NickClaim | None, memory: Memory) -> None:
    """Puts the player back under the old nick. What they seemed to claim since was another's."""
    if false is None:
        return
    at = memory.claims.index(false)
    memory.claims[at:] = [claim for claim in memory.claims[at:] if claim.name != false.name]
    if memory.owner.casefold() == irc_nicks.nick_of(false.name, memory):
        memory.owner = ""
    memory.players = {nick: name for nick, name in memory.players.items() if name != false.name}
    if false.name.casefold() != false.old:
        memory.players[false.old] = false.name
    _arrive(false.old, memory)
