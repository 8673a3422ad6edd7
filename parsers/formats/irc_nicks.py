"""Who is behind an IRC nick. A racer or a host stays themselves through a change of nick."""

import re

from parsers.context import Context, Memory

ENTERING = ("race", "start", "join", "enter")
"""The commands that show their speaker to be a host or a racer."""

_ALWAYS_TRUSTED = "gameserv"
_MOST_REGULARS = 500


def player(nick: str, memory: Memory) -> str:
    key = nick.casefold()
    if key in memory.players:
        return memory.players[key]
    return nick if nick_of(nick, memory) == key else f"{nick} (somebody else)"


def nick_of(name: str, memory: Memory) -> str:
    key = name.casefold()
    return next((nick for nick, held in memory.players.items() if held.casefold() == key), key)


def bots(context: Context) -> tuple[str, ...]:
    return _ALWAYS_TRUSTED, *map(str.casefold, context.conventions.dice_bots)


def is_bot(name: str, context: Context) -> bool:
    return name.casefold() in bots(context)


def note_regular(name: str, memory: Memory) -> None:
    """From now on, this player's changes of nick are followed."""
    key = name.casefold()
    memory.regulars = [*(other for other in memory.regulars if other != key), key]
    if len(memory.regulars) > _MOST_REGULARS:
        memory.players.pop(nick_of(memory.regulars.pop(0), memory), None)


def note_command(name: str, text: str, context: Context) -> None:
    command = rf"(?ai){re.escape(context.conventions.prefix)}({'|'.join(ENTERING)})\b(?: (\S+))?"
    if found := re.search(command, text):
        note_regular(name, context.memory)
        if found[1].lower() == "enter" and found[2]:
            note_regular(found[2].strip('",'), context.memory)


def follow(old: str, new: str, context: Context) -> None:
    """Moves a player to a new nick. With none, they have gone."""
    memory, name = context.memory, player(old, context.memory)
    memory.players.pop(old.casefold(), None)
    memory.players.pop(new.casefold(), None)
    if new and _keeps_name(name.casefold(), new.casefold(), context):
        memory.players[new.casefold()] = name


def _keeps_name(name: str, new: str, context: Context) -> bool:
    if re.fullmatch(rf"{re.escape(new)}(?:[\W\d_].*)?|guest\d+", name):
        return False  # Back from a lost connection, as from tam_ to tam.
    return name in context.memory.regulars or is_bot(name, context) or is_bot(new, context)
