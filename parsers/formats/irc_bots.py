"""What IRC's dice bots say. Some leave out the roller or the die, which the request then gives."""

import re

from msgspec.structs import replace

from parsers.context import Context, DiceRequest
from parsers.formats import irc_nicks
from parsers.formats.typed import typed
from parsers.messages import UNNAMED_BOT, Imitation, Message, Narration, Roll
from parsers.wordings import Wording, one_die

_NICK = r"[^\s:<>]{1,40}"
_GAMESERV = Wording("gameserv", "{name} rolled {dice}: {faces} <Total: {value}>", name=_NICK)
_SOPEL = Wording("sopel", "[dice] {dice}: {faces} = {value}", implied={"name": ""})
_LIMNORIA = Wording("limnoria", "{name}: {value}", implied={"dice": ""}, name=_NICK)
WORDINGS = (_GAMESERV,)
PAIRED_WORDINGS = (_SOPEL, _LIMNORIA)

_REQUEST = re.compile(
    r"(?P<prefix>[.@!]|\S+[:,] )(?a:roll|dice|d) (?P<dice>\d{0,4}d\d[-+*!\w]{0,20})(?:[ #].*)?",
    re.IGNORECASE,
)
_COMMAND = re.compile(r"[.@!]\w|\S+[:,] ")
_SOPELS_PREFIX = "."
_PATIENCE, _DAY = 60, 24 * 3600


def hear(nick: str, text: str, now: int, context: Context) -> Message | None:
    name, memory = irc_nicks.player(nick, context), context.memory
    memory.requests = [r for r in memory.requests if (now - r.seconds) % _DAY <= _PATIENCE]
    if irc_nicks.is_bot(name, context):
        return _answer(text, context)
    if asked := _REQUEST.fullmatch(text):
        prefix, dice = asked["prefix"][-1], one_die(asked["dice"])
        memory.requests.append(DiceRequest(nick.casefold(), name, prefix, dice, now))
    elif (roll := _answered(text, context)) and roll.name != name:
        return Imitation(name, roll.value, roll.dice, UNNAMED_BOT)
    elif roll := _SOPEL.find(text):
        return Imitation(name, roll.value, roll.dice)
    elif _COMMAND.match(text):  # A number for this nick may now be the answer to a sum.
        own = nick.casefold()
        memory.requests = [replace(r, nick="") if r.nick == own else r for r in memory.requests]
    return typed(name, text, context)


def _answer(text: str, context: Context) -> Message | None:
    if roll := _answered(text, context, settle=True):
        return roll
    roll = context.wordings.read(text)
    # Whatever else a bot says to a nick, such as an error, ends that nick's requests.
    requests, nick = context.memory.requests, roll.name if roll else text.partition(": ")[0]
    requests[:] = [request for request in requests if request.nick != nick.casefold()]
    if roll is None:
        return None if _SOPEL.read(text) else Narration(text)
    # Other bots can be made to repeat a player's words.
    verified = roll.kind == _GAMESERV.kind and not context.conventions.dice_bots
    return replace(roll, name=irc_nicks.player(roll.name, context), verified=verified)


def _answered(text: str, context: Context, *, settle: bool = False) -> Roll | None:
    """The roll that this is, if it answers a request. A bot answers the oldest first."""
    requests = context.memory.requests
    if roll := _SOPEL.read(text):
        fitting = [r for r in requests if r.dice == roll.dice]
        fitting.sort(key=lambda request: request.prefix != _SOPELS_PREFIX)
    elif roll := _LIMNORIA.read(text):
        fitting = [r for r in requests if r.nick == roll.name.casefold()]
    if not (roll and fitting):
        return None
    if settle:
        requests.remove(fitting[0])
    return replace(roll, name=fitting[0].name, dice=fitting[0].dice)
