"""Whatever a player typed is speech, or else an imitation of a roll. It is never a roll."""

import re

from parsers.context import Context
from parsers.messages import OWN_TAG, Imitation, Manner, Message, Roll, Speech


def typed(
    name: str,
    text: str,
    context: Context,
    manner: Manner = "chat",
    world: str | None = None,
    *,
    by_account: bool = True,
) -> Message | None:
    if text.lstrip('“"').startswith(OWN_TAG):
        return None
    if roll := imitated(name, text, context):
        return Imitation(name, roll.value, roll.dice, world=world)
    return Speech(name, text, by_account, manner, world)


def is_named_like_a_bot(name: str) -> bool:
    return re.search(r"(?i)bot|dice|roll|serv$", name) is not None


def imitated(name: str, text: str, context: Context) -> Roll | None:
    """The roll that some words are nothing but, by themselves or after their typist's name."""
    find = context.wordings.find
    if roll := find(text, lambda other: other == name or context.is_player(other)):
        return roll
    roll = find(f"{name} {text}", name.__eq__)
    return roll if roll and roll.name == name else None
