"""Whatever a player typed is speech, or else an imitation of a roll. It is never a roll."""

from parsers.context import Context
from parsers.messages import OWN_TAG, Imitation, Manner, Message, Speech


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
    if roll := context.wordings.find(f"{name} {text}"):
        return Imitation(name, roll.value, roll.dice, world=world)
    return Speech(name, text, by_account, manner, world)
