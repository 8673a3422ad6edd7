"""Turns messages into acts, by the roster and what is owed. Whatever is not an act is dropped."""

from difflib import SequenceMatcher

from msgspec import Struct

from adjudicator.referee.acts import Act, Forgery, Speaker, Throw
from adjudicator.referee.events import AliasHint
from adjudicator.referee.league import League
from adjudicator.referee.race import ANY_HOST, Race
from parsers.messages import Imitation, Message, Narration, Roll, Speech


class Heard(Struct, frozen=True):
    speaker: Speaker
    act: Act
    host_only: bool = False


def listen(message: Message, league: League, race: Race | None) -> Heard | None:
    if isinstance(message, Speech) and (command := league.grammar.command(message.text)):
        speaker = Speaker(message.name, message.by_account)
        return Heard(speaker, command[1], league.grammar.commands[command[0]].host_only)
    if race is None or not race.is_live:
        return None
    match message:
        case Roll():
            return _roll(message, league, race)
        case Imitation(name, value, dice) if race.play:
            return Heard(Speaker(name), Forgery(entrant(name, league, race) or name, value, dice))
        case Speech(name, text) if race.play:
            return _spoken_call(name, text, league, race)
        case Narration(text) if race.play:
            return _unmarked_emote(text, league, race)
    return None


def entrant(name: str, league: League, race: Race) -> str | None:
    return name if name in race.entrants else league.find(name, race.entrants)


def _roll(roll: Roll, league: League, race: Race) -> Heard | None:
    name = roll.name
    if roll.account and not entrant(name, league, race) and not _emoter(name, league, race):
        known = league.find(roll.account, [*race.entrants, *league.settings.reading.hosts])
        name = roll.account if known else name
    proxied = _proxied(name, league, race) if race.proxies else None
    racer = proxied or entrant(name, league, race)
    if racer is None and race.play is None:
        return None
    throw = Throw(
        racer or name, roll.value, roll.dice, roll.kind, roll.verified, name if proxied else ""
    )
    return Heard(Speaker(name), throw)


def _proxied(name: str, league: League, race: Race) -> str | None:
    for racer, host in race.proxies.items():
        hosts = league.settings.reading.hosts if host == ANY_HOST else (host,)
        if league.find(name, hosts) and race.takes_part(racer):
            return racer
    return None


def _spoken_call(name: str, text: str, league: League, race: Race) -> Heard | None:
    racer = entrant(name, league, race)
    call = league.grammar.spoken_call(text) if racer else None
    return Heard(Speaker(name), call) if call else None


def _unmarked_emote(text: str, league: League, race: Race) -> Heard | None:
    name = _emoter(text, league, race)
    return _spoken_call(name, text[len(name) + 1 :], league, race) if name else None


def _emoter(text: str, league: League, race: Race) -> str | None:
    """The longest entrant's name that the text starts with, followed by more words."""
    words = text.split(" ", 8)
    starts = (" ".join(words[:count]) for count in range(len(words) - 1, 0, -1))
    keys = set(map(league.key, race.entrants))
    return next((start for start in starts if league.key(start) in keys), None)


def alias_hint(stranger: str, race: Race) -> AliasHint | None:
    """G14: a stranger who keeps rolling may be an entrant who never has."""
    rollers = [r.act.racer for r in race.record if isinstance(r.act, Throw) and not r.act.proxy]
    silent = [racer for racer in race.entrants if racer not in rollers and race.takes_part(racer)]
    if stranger not in rollers or not silent:
        return None
    likeliest = max(
        silent, key=lambda r: SequenceMatcher(None, r.lower(), stranger.lower()).ratio()
    )
    return AliasHint("G14", likeliest, stranger)
