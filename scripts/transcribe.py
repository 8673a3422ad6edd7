"""Rewrites a simulated Minecraft log as each other source would have saved the same chat.

python -m scripts.simulate --game rat | python -m scripts.transcribe act > Network.log
"""

import argparse
import re
import struct
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from parsers.chat.speech import Conventions
from parsers.logs.minecraft import CLIENT
from parsers.logs.reader import Reader
from parsers.messages import Imitation, Roll, Speech
from scripts.simulate import BYSTANDER, HOST, RACERS, START

_SIMULATED_NAME = re.compile(rf"\b(?:{'|'.join((HOST, BYSTANDER, *RACERS))})\b")
_HASH = "0123456789abcdef"


@dataclass(frozen=True)
class Source:
    """Templates for a line of speech, and for the lines of a roll."""

    speech: str
    roll: str
    wording: str
    own_wording: str = ""
    """The host's roll, where the log calls them "You"."""
    header: str = ""
    surname: str = ""
    world: str = ""

    def name(self, simulated: str) -> str:
        return re.sub(r"[_\d]", "", simulated).capitalize() + self.surname


def _ffxiv(speech: str, roll: str, world: str = "Balmung", header: str = "") -> Source:
    wording = "Random! {name} rolls a {value} (out of {sides})."
    own_wording = "Random! You roll a {value} (out of {sides})."
    return Source(speech, roll, wording, own_wording, header, " Vale", world)


def _irc(stamp: str, speech: str = "<{name}> {text}", header: str = "") -> Source:
    roll = stamp + speech.replace("{name}", "GameServ")
    wording = "\x02{name}\x02 rolled 1d{sides}: {value}  <Total: {value}>"
    return Source(stamp + speech, roll, wording, header=header)


_ACT_TIME = "{at:%Y-%m-%dT%H:%M:%S}.0000000-05:00"
ACT = _ffxiv(
    f"00|{_ACT_TIME}|000E|\ue091{{name}}|{{text}}|{_HASH}",
    f"00|{_ACT_TIME}|204A||{{text}}|{_HASH}",
    header=f"02|{_ACT_TIME}|10FF0001|{{name}}|{_HASH}",
)
_WOW_TIME = "{at.month}/{at.day} {at:%H:%M:%S}.147  "
_WOW = Source(
    _WOW_TIME + "|Hchannel:RAID|h[Raid]|h {name}-MoonGuard: {text}",
    _WOW_TIME + "{text}",
    "{name} rolls {value} (1-{sides})",
)
_ZNC = _irc("[{at:%H:%M:%S}] ")
SOURCES = {
    "act": ACT,
    "act de": replace(
        ACT,
        wording="{name} hat mit dem {sides}-seitigen Würfel eine {value} gewürfelt!",
        own_wording="Du hast mit dem {sides}-seitigen Würfel eine {value} gewürfelt!",
    ),
    "act fr": replace(
        ACT,
        wording="Lancer d'un dé {sides}\xa0! {name} obtient un {value} !",
        own_wording="Lancer d'un dé {sides}! Vous obtenez un {value}\xa0!",
    ),
    "act ja": replace(ACT, wording="{sides}面ダイス！ {name}は、{value}を出した！", own_wording=""),
    "gobchat": _ffxiv(
        "Say [{at:%Y-%m-%d %H:%M:%S}-05:00] {name}: {text}",
        "Random [{at:%Y-%m-%d %H:%M:%S}-05:00] : {text}",
        " [Balmung]",
    ),
    "chat2": _ffxiv(
        "[{at:%a, %d %b %Y %H:%M:%S}][Party]   (\ue091{name}) {text}",
        "[{at:%a, %d %b %Y %H:%M:%S}][Random Number Messages]   {text}",
    ),
    "xivlogger": _ffxiv("[{at:%H:%M}] [Say]{name}: {text}", "[{at:%H:%M}] {text}"),
    "pasted": _ffxiv("{name}: {text}", "{text}"),
    "pasted with times": _ffxiv(
        "[{at:%I:%M} p.m.](\ue091{name}) {text}", "[{at:%I:%M} p.m.]{text}"
    ),
    "wow": _WOW,
    "wow de": replace(_WOW, wording="{name} würfelt. Ergebnis: {value} (1-{sides})"),
    "wow fr": replace(_WOW, wording="{name} obtient un {value} (1-{sides})."),
    "wow es": replace(_WOW, wording="{name} tira los dados y obtiene {value} (1-{sides})"),
    "wow ru": replace(_WOW, wording="{name} выбрасывает {value} (1-{sides})"),
    "weechat": _irc("{at:%Y-%m-%d %H:%M:%S}\t", "@{name}\t{text}"),
    "irssi": _irc("{at:%H:%M} ", "< {name}> {text}", "--- Log opened {at:%a %b %d %H:%M:%S %Y}"),
    "znc": _ZNC,
    "hexchat": _irc(
        "{at:%b %d %H:%M:%S} ",
        "<{name}>\t{text}",
        "**** BEGIN LOGGING AT {at:%a %b %d %H:%M:%S %Y}",
    ),
    "supybot": _irc("{at:%Y-%m-%dT%H:%M:%S}  "),
    "lounge": _irc("[{at:%Y-%m-%dT%H:%M:%S}.000Z] "),
    "znc with Sopel": replace(
        _ZNC,
        roll="[{at:%H:%M:%S}] <{name}> .roll 1d{sides}\n[{at:%H:%M:%S}] <Sopel> {text}",
        wording="[dice] 1d{sides}: ({value}) = {value}",
    ),
    "znc with Limnoria": replace(
        _ZNC,
        roll="[{at:%H:%M:%S}] <{name}> @dice 1d{sides}\n[{at:%H:%M:%S}] <Limnoria> {text}",
        wording="{name}: {value}",
    ),
}


def transcribe(minecraft: Iterable[str], source: Source, start: datetime = START) -> Iterator[str]:
    if source.header:
        yield source.header.format(at=start, name=source.name(HOST))
    reader = Reader(CLIENT, Conventions(), start)
    for line in reader.read("".join(f"{line}\n" for line in minecraft).encode()):
        message = line.message
        if not isinstance(message, Speech | Roll | Imitation):
            continue
        is_own = message.name == HOST
        name = source.name(message.name) + source.world * (not is_own and line.number % 3 > 0)
        if isinstance(message, Speech):
            text = _SIMULATED_NAME.sub(lambda found: source.name(found[0]), message.text)
            yield source.speech.format(at=line.at, name=name, text=text)
            continue
        wording = (is_own and source.own_wording) or source.wording
        fields = {"at": line.at, "name": name, "sides": message.dice[1:], "value": message.value}
        shape = source.roll if isinstance(message, Roll) else source.speech
        yield shape.format(text=wording.format(**fields), **fields)


def packed(act_lines: Iterable[str], first: int = 0, separator: bytes = b"\x1f") -> bytes:
    """The chat of an ACT log, as Final Fantasy XIV's own file holds it."""
    link = b"\x02\x27\x05\x01\x03%b\x02\x03" % separator
    ends, body = [], b""
    for kind, at, code, sender, text, *_ in (line.split("|") for line in act_lines):
        if kind == "00":
            seconds = int(datetime.fromisoformat(at[:19]).timestamp())
            words = separator + link + sender.encode() + link + separator + text.encode()
            body += struct.pack("<IHH", seconds, int(code, 16), 0) + words
            ends.append(len(body))
    return struct.pack(f"<{2 + len(ends)}I", first, first + len(ends), *ends) + body + b"stale"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", choices=SOURCES)
    lines = transcribe(sys.stdin.read().splitlines(), SOURCES[parser.parse_args().source])
    sys.stdout.buffer.writelines(f"{line}\n".encode() for line in lines)
