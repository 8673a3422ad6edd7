"""Who is behind an IRC nick. A racer or a host stays themselves through a change of nick."""

from parsers.context import Context

_ALWAYS_TRUSTED = "gameserv"


def player(nick: str, context: Context) -> str:
    players, key = context.memory.players, nick.casefold()
    if key in players:
        return players[key]
    is_left_behind = any(key == name.casefold() for name in players.values())
    return f"{nick} (somebody else)" if is_left_behind else nick


def is_bot(name: str, context: Context) -> bool:
    return name.casefold() in (_ALWAYS_TRUSTED, *map(str.casefold, context.conventions.dice_bots))


def is_in_use(nick: str, context: Context) -> bool:
    name = player(nick, context)
    return is_bot(name, context) or bool(context.takes_part and context.takes_part(name))


def follow(old: str, new: str | None, context: Context) -> None:
    """With no new nick, they have quit."""
    players, name = context.memory.players, player(old, context)
    players.pop(old.casefold(), None)
    if new is None:
        return
    if name.casefold() == new.casefold():
        players.pop(new.casefold(), None)
    elif _keeps_name(name, new, context):
        players[new.casefold()] = name


def _keeps_name(name: str, new: str, context: Context) -> bool:
    """Anybody else is known by their new nick, unless that would give them another's standing."""
    takes_part = context.takes_part
    if is_bot(name, context) or (takes_part and takes_part(name)):
        return True
    if name.casefold().startswith((new.casefold(), "guest")):  # Back from a lost connection.
        return False
    return takes_part is None or takes_part(new) or is_bot(new, context)
