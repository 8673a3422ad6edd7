"""Who is behind an IRC nick. A racer or a host stays themselves through a change of nick."""

import re

from parsers.context import Context, Memory

_ALWAYS_TRUSTED = "gameserv"


def player(nick: str, context: Context) -> str:
    players, key = context.memory.players, nick.casefold()
    if key in players:
        return players[key]
    return nick if nick_of(nick, context.memory) == key else f"{nick} (somebody else)"


def nick_of(name: str, memory: Memory) -> str:
    key = name.casefold()
    return next((nick for nick, held in memory.players.items() if held.casefold() == key), key)


def searchable(key: str) -> str:
    """The longest part of a folded nick that is ASCII however it is written. ß folds to ss."""
    return str(max(re.split(r"ss+|[^!-~]", key), key=len))


def bots(context: Context) -> tuple[str, ...]:
    return _ALWAYS_TRUSTED, *map(str.casefold, context.conventions.dice_bots)


def is_bot(name: str, context: Context) -> bool:
    return name.casefold() in bots(context)


def has_standing(nick: str, context: Context) -> bool:
    name = player(nick, context)
    return is_bot(name, context) or bool(context.takes_part and context.takes_part(name))


def follow(old: str, new: str, context: Context) -> None:
    """With no new nick, they have quit."""
    memory, name = context.memory, player(old, context)
    memory.players.pop(old.casefold(), None)
    if memory.owner.casefold() == old.casefold():
        memory.owner = new
    if name.casefold() == new.casefold():
        memory.players.pop(new.casefold(), None)
    elif new and _keeps_name(name, new, context):
        memory.players[new.casefold()] = name


def _keeps_name(name: str, new: str, context: Context) -> bool:
    """Anybody else is known by their new nick, unless that would give them another's standing."""
    takes_part = context.takes_part
    if is_bot(name, context) or (takes_part and takes_part(name)):
        return True
    if name.casefold().startswith((new.casefold(), "guest")):  # Back from a lost connection.
        return False
    return takes_part is None or takes_part(new) or is_bot(new, context)
