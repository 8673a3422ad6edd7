"""Turns messages into acts, by the roster and what is owed. Whatever is not an act is dropped."""

from difflib import SequenceMatcher

from msgspec import Struct
from msgspec.structs import replace

from adjudicator.games.catalogue import GAMES
from adjudicator.games.play import HOST
from adjudicator.referee import namesakes, refusals
from adjudicator.referee.acts import Act, Forgery, Speaker, Throw
from adjudicator.referee.events import AliasHint
from adjudicator.referee.facts import Account
from adjudicator.referee.league import League
from adjudicator.referee.race import ANY_HOST, Race
from adjudicator.referee.rulings import Refused
from parsers.messages import Imitation, Message, Named, Narration, Roll, Speech


class Heard(Struct, frozen=True):
    speaker: Speaker
    act: Act
    host_only: bool = False
    spoken: bool = False
    """It was plain speech, which is only chatter unless it can be done now."""
    second_witness: bool = False
    """Its log has a race that the league has from another."""
    duplicate_of: int | None = None
    """Set on the `!race` of such a race."""
    objection: Refused | None = None
    """Set when it cannot be told whom it is from."""
    accounts: tuple[Account, ...] = ()
    """Those that it names. They keep these names if it is accepted."""


def listen(message: Message, league: League, race: Race | None) -> Heard | None:
    """`race` is the channel's, if one is open or running."""
    if not isinstance(message, Named) or message.world is None:
        return _listen(message, league, race)
    name, *others = namesakes.meant(message.name, message.world, league, race)
    heard = _listen(message if name == message.name else replace(message, name=name), league, race)
    if heard is None:
        return None
    speaker = replace(heard.speaker, world=message.world, written=message.name)
    if others and not heard.host_only:
        objection = refusals.namesakes(message.name, (name, *others))
        return replace(heard, speaker=replace(speaker, name=message.name), objection=objection)
    return replace(heard, speaker=speaker)


def _listen(message: Message, league: League, race: Race | None) -> Heard | None:
    match message:
        case Roll():
            return _roll(message, league, race)
        case Speech():
            return _speech(message, league, race)
        case Imitation(name, value, dice, doubt) if race and race.play:
            racer = entrant(name, league, race) or name
            return Heard(Speaker(name), Forgery(racer, value, dice, doubt))
        case Narration(text) if race and race.play and (emoter := _emoter(text, league, race)):
            return _spoken_call(emoter, text[len(emoter) + 1 :], league, race)
    return None


def entrant(name: str, league: League, race: Race) -> str | None:
    return name if name in race.entrants else league.find(name, race.entrants)


def is_host(name: str, league: League, race: Race | None) -> bool:
    """Whether a roll under this name is a host's. It gives no authority to command."""
    return league.find(name, (*league.host_names, *([race.host] if race else ()))) is not None


def _speech(speech: Speech, league: League, race: Race | None) -> Heard | None:
    grammar, speaker = league.grammar, Speaker(speech.name, speech.by_account)
    if parsed := grammar.command(speech.text):
        command = parsed.command
        if command.common_word and not _is_played(command.game, league, race):
            return None
        return Heard(speaker, parsed.declaration, command.host_only)
    for phrases in grammar.phrases.values():
        if act := phrases.read(speech.text):
            return Heard(speaker, act, spoken=True)
    return _spoken_call(speech.name, speech.text, league, race) if race and race.play else None


def _is_played(game: str, league: League, race: Race | None) -> bool:
    return bool(race and race.game.name == game) or bool(league.career_book(GAMES[game]).entries)


def _spoken_call(name: str, text: str, league: League, race: Race) -> Heard | None:
    calls = league.grammar.calls[race.game.name]
    call = calls.read(text) if entrant(name, league, race) else None
    return Heard(Speaker(name), call, spoken=True) if call else None


def _emoter(text: str, league: League, race: Race) -> str | None:
    """The longest entrant's name that the text starts with, followed by more words."""
    words = text.split(" ", 8)
    starts = (" ".join(words[:count]) for count in range(len(words) - 1, 0, -1))
    keys = set(map(league.key, race.entrants))
    return next((start for start in starts if league.key(start) in keys), None)


def _roll(roll: Roll, league: League, race: Race | None) -> Heard | None:
    if race is None:
        return _career_roll(roll, league)
    name = roll.name
    if roll.account and not entrant(name, league, race) and not _emoter(name, league, race):
        known = entrant(roll.account, league, race) or is_host(roll.account, league, race)
        name = roll.account if known else name
    on_behalf = _on_behalf(name, roll.dice, league, race) if race.awaits_host else None
    racer = on_behalf or entrant(name, league, race)
    if not (racer and race.wants(racer, roll.dice)) and (claimed := _career_roll(roll, league)):
        return claimed
    if racer is None and race.play is None:
        return None
    proxy = name if on_behalf and on_behalf != HOST else ""
    faces = roll.faces if roll.in_order or len(set(roll.faces)) == 1 else ()
    throw = Throw(racer or name, roll.value, roll.dice, roll.kind, roll.verified, proxy, faces)
    return Heard(Speaker(name), throw)


def _on_behalf(name: str, dice: str, league: League, race: Race) -> str | None:
    """Whom a host's roll is for, if it is not their own as a racer."""
    if not is_host(name, league, race):
        return None
    if race.wants(HOST, dice):
        return HOST
    for racer, host in race.proxies.items():
        if (host == ANY_HOST or league.find(name, [host])) and race.takes_part(racer):
            return racer
    if race.play and race.play.host_rolls:
        return next((racer for racer in race.owed if racer != HOST), HOST)
    return HOST if HOST in race.owed and not entrant(name, league, race) else None


def _career_roll(roll: Roll, league: League) -> Heard | None:
    if league.settings.reading.dice not in ("first", roll.kind):
        return None
    for game in GAMES.values():
        for name in filter(None, (roll.name, roll.account)):
            if act := league.careers(game).claim(name, roll.value, roll.dice):
                return Heard(Speaker(name), act)
    return None


def alias_hint(stranger: str, race: Race) -> AliasHint | None:
    """G14: a stranger who keeps rolling may be an entrant who never has."""
    silent = [r for r in race.entrants if r not in race.rollers and race.takes_part(r)]
    if stranger not in race.rollers or not silent or (race.play and race.play.host_rolls):
        return None
    likeness = SequenceMatcher(b=stranger.lower())

    def like_stranger(racer: str) -> float:
        likeness.set_seq1(racer.lower())
        return likeness.ratio()

    return AliasHint("G14", max(silent, key=like_stranger), stranger)
