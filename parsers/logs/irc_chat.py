"""What is said on IRC: who is behind each nick, and which request a dice bot answers."""

import re
from functools import cache

from msgspec.structs import replace

from parsers.chat.speech import ChatContext, DiceRequest, Memory, is_named_like_a_bot, typed
from parsers.chat.wordings import RollWording, one_die
from parsers.messages import ECHOED, UNNAMED_BOT, Imitation, Message, Narration, Roll

# A racer or a host stays themselves through a change of nick.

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
    for nick, held in memory.players.items():
        if held.casefold() == key:
            return nick
    return key


@cache
def bots(named: tuple[str, ...]) -> set[str]:
    return {_ALWAYS_TRUSTED, *map(str.casefold, named)}


def is_bot(name: str, context: ChatContext) -> bool:
    return name.casefold() in bots(context.conventions.dice_bots)


def note_regular(name: str, memory: Memory) -> None:
    """From now on, this player's changes of nick are followed."""
    key = name.casefold()
    memory.regulars = [*(other for other in memory.regulars if other != key), key]
    if len(memory.regulars) > _MOST_REGULARS:
        memory.players.pop(nick_of(memory.regulars.pop(0), memory), None)


@cache
def _entering(prefix: str) -> re.Pattern[str]:
    return re.compile(rf"(?ai){re.escape(prefix)}({'|'.join(ENTERING)})\b(?: (\S+))?")


def note_command(name: str, text: str, context: ChatContext) -> None:
    if found := _entering(context.conventions.prefix).search(text):
        note_regular(name, context.memory)
        if found[1].lower() == "enter" and found[2]:
            note_regular(found[2].strip('",'), context.memory)


def follow(old: str, new: str, context: ChatContext) -> None:
    """Moves a player to a new nick. With none, they have gone."""
    memory, name = context.memory, player(old, context.memory)
    memory.players.pop(old.casefold(), None)
    memory.players.pop(new.casefold(), None)
    if new and _keeps_name(name.casefold(), new.casefold(), context):
        memory.players[new.casefold()] = name


def _keeps_name(name: str, new: str, context: ChatContext) -> bool:
    if not (name in context.memory.regulars or is_bot(name, context) or is_bot(new, context)):
        return False
    # Unless they are back from a lost connection, as from tam_ to tam.
    return not re.fullmatch(rf"{re.escape(new)}(?:[\W\d_].*)?|guest\d+", name)


# Some dice bots leave out the roller or the die, which the request then gives.

_NICK = r"[^\s:<>]{1,40}"
_GAMESERV = "gameserv"
WORDINGS = tuple(
    RollWording(
        _GAMESERV, "{name} rolled {dice}: {faces} <Total: " + total, name=_NICK, in_order=True
    )
    for total in ("{value}>", "{value}({any}) = {any}>")  # The second has a modifier to ignore.
)
# Sopel puts equal dice side by side, so they are not in the order rolled.
_SOPEL = RollWording(
    "sopel", "[dice] {dice}: {faces} = {value}", implied={"name": ""}, in_order=False
)
_LIMNORIA = RollWording("limnoria", "{name}: {value}", implied={"dice": ""}, name=_NICK)
PAIRED_WORDINGS = (_SOPEL, _LIMNORIA)

_SOPELS_SUM = re.compile(r"\[dice\] (?P<dice>[^:]{2,80}): .+ = (?P<value>-?[0-9]{1,10})")
_SOPELS_REPEAT = ("…", "...")
"""Stands in for an answer that it has just given five times."""
_FACE = "[0-9]{1,3}"
_LIMNORIAS_LIST = re.compile(
    rf"(?:(?P<nick>{_NICK}): )?(?P<faces>{_FACE}(?:(?:, {_FACE})*,? (?:and|et|ja|и) {_FACE})?)"
)

PREFIXES = ".@!%~$&;?+"
_ADDRESS = rf"[{re.escape(PREFIXES)}]|\S+[:,] "
_ARITHMETIC = r" ?[-+*/^%()][-+*/^%(). \ddv]{0,40}(?<=[\d)])"
_DICE = rf"(?:[\d(][-+*(\d ]{{0,20}})?d\d[-+*!\w]{{0,20}}(?:{_ARITHMETIC})?"
_REQUEST = re.compile(
    rf"(?P<prefix>{_ADDRESS})(?a:roll|(?:games )?dice|d) (?P<dice>{_DICE})(?:[ #].*)?",
    re.IGNORECASE,
)
_COMMAND = re.compile(rf"(?:{_ADDRESS})\w")
_SOPELS_PREFIX = "."
_PATIENCE, _DAY = 60, 24 * 3600


def hear(nick: str, text: str, now: int, context: ChatContext) -> Message | None:
    name, memory = player(nick, context.memory), context.memory
    memory.requests = [request for request in memory.requests if _is_recent(request, now)]
    if is_bot(name, context):
        return _answer(name, text, context)
    note_command(name, text, context)
    first, _, rest = text.partition(" ")
    command = f"{first}: {rest}" if is_bot(first, context) else text
    if asked := _REQUEST.fullmatch(command):
        prefix, dice = asked["prefix"][-1], one_die(asked["dice"].lower())
        memory.requests.append(DiceRequest(nick.casefold(), name, prefix, dice, now))
        note_regular(name, memory)
    elif (roll := _as_unnamed_bot(text, context)) and roll.name != name:
        return Imitation(name, roll.value, roll.dice, UNNAMED_BOT)
    elif roll := _SOPEL.find(text):
        return Imitation(name, roll.value, roll.dice)
    elif memory.requests and _COMMAND.match(command):
        # A number for this nick may now be the answer to a sum.
        own = nick.casefold()
        memory.requests = [replace(r, nick="") if r.nick == own else r for r in memory.requests]
    heard = typed(name, text, context)
    is_bots = isinstance(heard, Imitation) and is_named_like_a_bot(name)
    return replace(heard, doubt=UNNAMED_BOT) if heard and is_bots else heard


def _is_recent(request: DiceRequest, now: int) -> bool:
    """It may seem to lie ahead, since a client can log its own lines by another clock."""
    return (now - request.seconds + _PATIENCE) % _DAY <= 2 * _PATIENCE


def _answer(bot: str, text: str, context: ChatContext) -> Message | None:
    requests = context.memory.requests
    if roll := _partial_roll(text):
        if request := _request_for(roll, requests):
            requests.remove(request)
            return replace(roll, name=request.name, dice=request.dice)
        if roll.kind == _SOPEL.kind:
            return Imitation(bot, roll.value, roll.dice, ECHOED)
        asker = roll.name and player(roll.name, context.memory).casefold()
        if request := next((r for r in requests if asker in ("", r.name.casefold())), None):
            requests.remove(request)
            return Imitation(request.name, roll.value, request.dice, ECHOED)
    if text in _SOPELS_REPEAT and requests:  # Or else the next roll would go to the wrong player.
        requests.remove(_sopels_next(requests))
    roll = context.wordings.read(text)
    # Whatever else a bot says to a nick, such as an error, ends that nick's requests.
    nick = roll.name if roll else text.partition(": ")[0]
    requests[:] = [request for request in requests if request.nick != nick.casefold()]
    if roll is None:
        return Narration(text)
    name = player(roll.name, context.memory)
    if roll.kind == _GAMESERV:  # It may have been asked in private.
        note_regular(name, context.memory)
    # Other bots can be made to repeat a player's words.
    verified = roll.kind == _GAMESERV and not context.conventions.dice_bots
    return replace(roll, name=name, verified=verified)


def _as_unnamed_bot(text: str, context: ChatContext) -> Roll | None:
    """The roll that this would be, if its speaker were a dice bot answering a request."""
    requests = context.memory.requests
    roll = (_partial_roll(text) or context.wordings.read(text)) if requests else None
    if roll and (request := _request_for(roll, requests)):
        return replace(roll, name=request.name, dice=roll.dice or request.dice)
    return None


def _partial_roll(text: str) -> Roll | None:
    """A roll with no name, as Sopel gives it, or with no dice, as Limnoria does."""
    if found := _SOPELS_SUM.fullmatch(text):
        return _SOPEL.read(text) or Roll("", int(found["value"]), found["dice"], _SOPEL.kind)
    if found := _LIMNORIAS_LIST.fullmatch(text):
        faces = tuple(map(int, re.findall(_FACE, found["faces"])))
        roll = Roll(found["nick"] or "", sum(faces), "", _LIMNORIA.kind)
        return replace(roll, faces=faces, in_order=True) if len(faces) > 1 else roll
    return None


def _request_for(roll: Roll, requests: list[DiceRequest]) -> DiceRequest | None:
    """A bot answers the oldest first."""
    if roll.kind == _SOPEL.kind:
        fitting = [request for request in requests if request.dice == roll.dice.lower()]
        return _sopels_next(fitting) if fitting else None
    fitting = [request for request in requests if roll.name.casefold() == request.nick != ""]
    if roll.faces:
        fitting = [r for r in fitting if re.fullmatch(rf"{len(roll.faces)}d\d+", r.dice)]
    return next(iter(fitting), None)


def _sopels_next(requests: list[DiceRequest]) -> DiceRequest:
    return min(requests, key=lambda request: request.prefix != _SOPELS_PREFIX)
