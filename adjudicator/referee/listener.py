"""Works out whose act an entry is, by the roster and what is owed. It may be nobody's."""

import re
from collections.abc import Iterable

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from adjudicator.games.play import HOST
from adjudicator.journal.entries import Entry, Speaker
from adjudicator.journal.naming import Kind
from adjudicator.league.league import League
from adjudicator.league.players import Fact, Who
from adjudicator.race import refusals
from adjudicator.race.acts import Act, Forgery, Throw
from adjudicator.race.race import ANY_HOST, Race
from adjudicator.race.rulings import Refused
from parsers import declarations as d
from parsers.chat.calls import is_speakers
from parsers.chat.round_calls import RoundCall
from parsers.messages import PASTED

_RENAMED: tuple[Kind, ...] = "player", "mount"
_MENTION = re.compile(r"<@(\d+)>")


class Heard(Struct, frozen=True, gc=False):
    """An act, with the player who made it."""

    who: Who
    act: Act
    objection: Refused | None = None
    """Set when it cannot be told whom it is from."""
    mentioned: tuple[Fact, ...] = ()
    """The accounts that it names. They keep these names if it is accepted."""
    is_unsure: bool = False


def listen(entry: Entry, league: League, race: Race | None) -> Heard | None:
    """`race` is the channel's, if one is open or running."""
    speaker, act, players = entry.speaker, entry.act, league.players
    if speaker.pasted_by and not _may_paste(speaker, league, race):
        if not isinstance(act, Throw | Forgery):
            return None
        speaker, act = (
            Speaker("", author=speaker.pasted_by),
            Forgery("", act.value, act.dice, PASTED),
        )
    who = players.who(speaker, league.settings, race)
    if speaker.is_host:
        if race and isinstance(act, Throw):  # An alias may have renamed its racer since.
            act = replace(act, racer=entrant(act.racer, league, race) or act.racer)
        return Heard(who, act)
    if type(act) is Throw:
        heard = _roll(who, act, speaker, league, race)
    elif type(act) is Forgery:
        racer = race and (entrant(who.name, league, race) or who.name)
        return Heard(who, replace(act, racer=racer)) if race and race.play else None
    else:
        heard = _words(who, entry, league, race)
    if heard and who.could_be and not entry.is_for_hosts:
        objection = refusals.namesakes(speaker.name, who.could_be)
        return replace(heard, who=replace(who, name=speaker.name), objection=objection)
    if heard and speaker.author and speaker.author.is_bot:
        return replace(heard, objection=refusals.from_a_bot(who.name, entry.is_for_hosts))
    return heard


def entrant(name: str, league: League, race: Race) -> str | None:
    return name if name in race.entrants else league.players.find(name, race.entrants)


def named(name: str, league: League, race: Race, *, or_host: bool = False) -> str:
    """The entrant whom a host names, by their name, their mount's, or a part of their name."""
    means_host = or_host and (name == HOST or is_host(name, league, race))
    if means_host and not entrant(name, league, race):
        return HOST
    if exact := exactly(name, league, race):
        return exact
    fitting = league.players.fitting(name, race.entrants)
    return refusals.only(name, fitting, list(race.entrants), "this race", "G2")


def exactly(name: str, league: League, race: Race) -> str | None:
    """The entrant with this name, or else with the only mount of this name."""
    riders = [e.racer for e in race.entrants.values() if e.mount.casefold() == name.casefold()]
    return entrant(name, league, race) or (riders[0] if len(riders) == 1 else None)


def alike(name: str, others: Iterable[str]) -> list[str]:
    """Those whose names begin with the same word, as Wren_7 and Wren Ashby do."""

    def first_word(name: str) -> str:
        return "".join(re.findall(r"[^\W\d_]{2,}", name.casefold())[:1]) or name

    return [other for other in others if first_word(other) == first_word(name)]


def is_host(name: str, league: League, race: Race | None) -> bool:
    return league.players.is_host(name, league.settings, race)


def _may_paste(speaker: Speaker, league: League, race: Race | None) -> bool:
    """G15. With no host named, whoever opens a race is its host."""
    poster = league.players.who(Speaker("", author=speaker.pasted_by), league.settings, race)
    if league.settings.reading.hosts:
        return poster.is_host
    return race is None or race.host.casefold() == poster.name.casefold()


def _words(who: Who, entry: Entry, league: League, race: Race | None) -> Heard | None:
    act = entry.act
    if entry.needs_game and (game := league.games.get(entry.needs_game)):
        is_raced = race and race.game.family == game.family
        if not (is_raced or league.career_book(game).entries):
            return None
    if entry.is_spoken:
        return _speech(who, entry, league, race)
    if not entry.speaker.mentions:
        is_about_names = type(act) in (d.Alias, d.Unalias)
        return Heard(who, act if is_about_names else league.players.in_place(act, who.place))
    users = (user for user in entry.speaker.mentions if not user.is_bot)
    named = {u.id: league.players.who(Speaker("", author=u), league.settings, race) for u in users}
    # No name holds a quote, so only a backslash needs care.
    written = _MENTION.sub(
        lambda found: named[found[1]].name.replace("\\", "\\\\") if found[1] in named else found[0],
        msgspec.json.encode(act).decode(),
    )
    facts = tuple(fact for each in named.values() for fact in each.facts)
    return Heard(who, msgspec.json.decode(written, type=type(act)), mentioned=facts)


def _speech(who: Who, entry: Entry, league: League, race: Race | None) -> Heard | None:
    """Plain speech is only chatter, unless it is from somebody whom it could concern."""
    act, racer = entry.act, race and entrant(who.name, league, race)
    if isinstance(act, RoundCall):
        # It only raises a question, so a character that is named like a host will do.
        hosts = [*league.settings.reading.hosts, race.host] if race else []
        is_hosts = race and (
            is_host(who.name, league, race) or (not racer and alike(who.name, hosts))
        )
        return Heard(who, act, is_unsure=True) if is_hosts else None
    if isinstance(act, d.GameAct):
        game = league.games[act.game]
        mounts = league.careers(game).mounts(who.name)
    elif race and racer and (not isinstance(act, d.Call) or act.word in race.game.dialect.calls):
        game, mounts = race.game, [race.entrants[racer].mount]
    else:
        return None
    others = (join for join in race.entrants.values() if join.racer != racer) if race else ()
    rivals = [name for join in others for name in (join.racer, join.mount)]
    own = [who.name, racer or "", *mounts]
    if entry.subject:
        own += [league.names.shown(name, kind, who.name) for name in own for kind in _RENAMED]
        known = league.names.bearers() if isinstance(act, d.GameAct) else ()
        rivals += (bearer.name for bearer in known if bearer.name not in own)
    is_own = is_speakers(entry.subject, own, rivals)
    is_asked = any(it.is_asked and it.declaration == act for it in game.dialect.speech.calls)
    is_sure = bool(is_own) and not entry.is_unsure
    if not mounts or is_own is False or not (is_sure or is_asked):
        return None
    meant = [name for name in mounts if entry.subject and is_speakers(entry.subject, [name], ())]
    act = act.for_mount(meant[0]) if isinstance(act, d.GameAct) and len(meant) == 1 else act
    return Heard(who, act, is_unsure=not is_sure)


def player_for(typed: str, act: Act, place: str, league: League, race: Race | None) -> Who:
    """The player for whom a host gives a command. Only one who joins needs a whole name."""
    name = league.players.in_place(d.AboutRacer(typed), place).racer
    if isinstance(act, d.GameAct):
        known = [profile.racer for profile in league.seasons.profiles(act.game)]
        if fitting := league.players.fitting(name, known):
            name = refusals.only(name, fitting, [], "the league", "G2")
    elif race and not isinstance(act, d.Join):
        name = named(name, league, race)
    return Who(name, name)


def _roll(
    who: Who, throw: Throw, speaker: Speaker, league: League, race: Race | None
) -> Heard | None:
    owner = None
    if speaker.account:
        owner = league.players.who(replace(speaker, name=speaker.account), league.settings, race)
    if race is None:
        return _career_roll((who, owner), throw, league)
    if owner and _is_for_account(who.name, owner.name, league, race):
        who = owner
    on_behalf = _on_behalf(who, throw.dice, league, race) if race.awaits_host else None
    racer = on_behalf or entrant(who.name, league, race)
    if not (racer and race.wants(racer, throw.dice)):
        if claimed := _career_roll((who, owner), throw, league):
            return claimed
        if racer is None and race.play is None:
            return _roll_to_enter(who, throw, league, race) if race.rolls_enter else None
    proxy = who.name if on_behalf and on_behalf != HOST else ""
    return Heard(who, replace(throw, racer=racer or who.name, proxy=proxy))


def _roll_to_enter(who: Who, throw: Throw, league: League, race: Race) -> Heard | None:
    """G1. One who may be an entrant under another name is asked about, and has to roll again."""
    if is_host(who.name, league, race):
        return None
    if alike(who.name, race.entrants) and who.name not in race.rollers:
        return Heard(who, replace(throw, racer=who.name))
    return Heard(who, d.Join(mount=first_mount(who.name, league, race)))


def first_mount(player: str, league: League, race: Race) -> str:
    """A name for the mount of a newcomer who needs one, and has had no chance to give it."""
    has_one = league.careers(race.game).mounts(player)
    return "" if has_one else race.game.first_mount.format(player)


def _is_for_account(character: str, account: str, league: League, race: Race) -> bool:
    """Not if the character is racing, or the line could be an emote of somebody's who is."""
    words = character.split()
    starts = (" ".join(words[:count]) for count in range(1, len(words) + 1))
    is_known = entrant(account, league, race) or is_host(account, league, race)
    return bool(is_known) and not any(entrant(start, league, race) for start in starts)


def _on_behalf(who: Who, dice: str, league: League, race: Race) -> str | None:
    """Whom a host's roll is for, if it is not their own as a racer."""
    if not (who.is_host or is_host(who.name, league, race)):
        return None
    if race.wants(HOST, dice):
        return HOST
    for racer, host in race.proxies.items():
        if (host == ANY_HOST or league.players.find(who.name, [host])) and race.takes_part(racer):
            return racer
    if race.play and race.play.host_rolls:
        return next((racer for racer in race.owed if racer != HOST), HOST)
    return HOST if HOST in race.owed and not entrant(who.name, league, race) else None


def _career_roll(rollers: tuple[Who, Who | None], throw: Throw, league: League) -> Heard | None:
    if league.settings.reading.dice in ("first", throw.kind):
        for game in league.career_games:
            for who in filter(None, rollers):
                if act := league.careers(game).claim(who.name, throw.value, throw.dice):
                    return Heard(who, act)
    return None
