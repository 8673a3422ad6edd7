"""The text of Minecraft chat: who said it, in which channel, or whether the game did."""

import re

from parsers.context import Context
from parsers.formats.typed import typed
from parsers.messages import OWN_TAG, Imitation, Message, Narration, Speech
from parsers.wordings import ACCOUNT, NAME, Wording

WORDINGS = (
    Wording("vanilla", "{name} rolled {value} (from {low} to {sides})", verified=True),
    # An emote could print the bracket, so it names nobody.
    Wording("rpengine", "{name} ({any}) has rolled {value} out of {sides}"),
    Wording("roleplay", "{name} has rolled {value} out of {sides}"),
    Wording("roleplay", "{name} has rolled a {value} out of {sides}"),
    Wording("roleplay", "{name} has rolled an {value} out of {sides}"),
    Wording("rpkit", "{name}/{account} rolled {faces} = {value} from {dice}"),
    Wording("dice", "[Dice] {name} rolled {value} ({dice})"),
    Wording("rpplugins", "{name} rolled {value} ({low}-{sides})"),
)

_VIEWER_CLOCK = re.compile(r"\[\d\d?:\d\d(?::\d\d)?\](?: |$)")
_MEMBERS_ONLY = (
    "PM|DM|MSG|Mail|Party|Team|Spy|Guild|Officer|Clan|Faction|Ally|Nation|Town|TC|NC"
    "|Staff|StaffChat|SC|AdminChat|ModChat|HelpOp"
)
_PRIVATE = re.compile(
    r"[^:<*]* whispers(?: to [^:]+)?: |You whisper to |(?:From|To) [^:]+: "
    r"|(?:\[[^\]]*\] )?[\[(]?[^:<*]*(?:->|→|➜)"
    rf"|[\[(](?i:{_MEMBERS_ONLY})[\])]|(?:Guild|Party|Officer|Co-op) > "
)
# Bedrock players come through a proxy that puts a mark before their names.
_PLAYER = rf"(?P<name>[.*]?{ACCOUNT})"
_VANILLA = re.compile(r"<(?:\[[^\]<>]*\] ?)*(?P<name>[^<>]{1,100})> (?P<text>.*)")
_OUT_OF_CHARACTER = re.compile(
    rf"\[(?i:L?OOC|[WQS]-OOC)\] (?:[^:]*[ \]])?{_PLAYER}:(?: |$)(?P<text>.*)"
)
_EMOTE = re.compile(rf"\* {_PLAYER} (?P<text>.*)")
_BROADCAST = re.compile(rf"\[{_PLAYER}\] (?P<text>.*)")
_RANGE = re.compile(r"\[(?i:W|Q|S|Whisper|Quiet|Shout)\] ")
_ANONYMOUS = "[!] "
_SPEECH = re.compile(rf"(?P<name>{NAME}): (?P<text>.*)")
_QUOTES = ("“", '"')
_UNQUOTED_NAME_WORDS = 4


def without_clock(text: str) -> str:
    clock = _VIEWER_CLOCK.match(text)
    return text[clock.end() :] if clock else text


def read(text: str, context: Context, *, unquoted_speech: bool = True) -> Message | None:
    """What the text is, or None when it is private or our own."""
    if text.startswith(OWN_TAG):
        return None
    if roll := context.wordings.read(text):
        return roll
    in_range = _RANGE.match(text)
    text = text[in_range.end() :] if in_range else text
    speech = None if in_range else _by_account(text)
    if (speech is None or speech.manner == "broadcast") and _PRIVATE.match(text):
        return None
    speech = speech or _in_character(text, unquoted_speech)
    if speech:
        return typed(speech.name, speech.text, context, speech.manner, by_account=speech.by_account)
    if (in_range or text.startswith((_ANONYMOUS, "* "))) and (roll := context.wordings.find(text)):
        return Imitation(roll.name, roll.value, roll.dice)
    return Narration(text)


def _by_account(text: str) -> Speech | None:
    if found := _VANILLA.match(text) or _OUT_OF_CHARACTER.match(text):
        return Speech(found["name"], found["text"], by_account=True)
    if found := _EMOTE.match(text):
        return Speech(found["name"], found["text"], by_account=True, manner="emote")
    if found := _BROADCAST.match(text):
        return Speech(found["name"], found["text"], by_account=True, manner="broadcast")
    return None


def _in_character(text: str, unquoted_speech: bool) -> Speech | None:
    found = _SPEECH.match(text)
    if not found:
        return None
    name, said = found["name"], found["text"]
    if said.startswith(_QUOTES) or (unquoted_speech and name.count(" ") < _UNQUOTED_NAME_WORDS):
        return Speech(name, said, by_account=False)
    return None
