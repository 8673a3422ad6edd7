"""A `!takeback`: which act it is for, and how one that is part of no race is taken back (G8)."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from adjudicator.journal.entries import Entry
from adjudicator.journal.naming import players_in
from adjudicator.league.league import CareerEntry, League
from adjudicator.league.players import Fact, Link, Rename
from adjudicator.league.seasons import FIRST_SEASON, Adjustment, Profile, SeasonEnd, SeasonSet
from adjudicator.race import refusals, replay, wording
from adjudicator.race.acts import Forgery, Revoked, Throw
from adjudicator.race.race import Race
from adjudicator.race.rulings import Refused, Ruling
from adjudicator.referee import mending, season_acts
from adjudicator.referee.judge import OUTSIDE_RACES
from adjudicator.referee.proceedings import Proceedings
from parsers import declarations as d


class Aim(Struct, frozen=True):
    """What a `!takeback` would take back."""

    ruling: Ruling
    race: Race | None
    """The one that the act is part of, or else the one that was in hand."""
    outside: Entry | None = None
    """The act's entry, if it is part of no race."""

    @property
    def words(self) -> str:
        return wording.name_of(self.ruling)


def aim(undo: Entry, race: Race | None, league: League, proceedings: Proceedings) -> Aim:
    """The latest act in a race, unless a host has done something since. Raises Refused if none."""
    last = _last_act(race) if race else None
    revoked = set()
    for entry in proceedings.hosts_acts_since(race, last):
        if isinstance(entry.act, d.Undo):
            if entry.race is None and isinstance(act := league.ruling_on(entry).act, Revoked):
                revoked.add(act.entry)
        elif entry.id in revoked or not _is_in_view(entry, undo):
            continue
        elif found := _aim_at(entry, race, league):
            return found
    if not last:
        raise refusals.nothing_to_undo("") if race else refusals.no_race()
    return Aim(last, race)


def _is_in_view(entry: Entry, undo: Entry) -> bool:
    """One that names a race is only for that, and any other for what was said where it is."""
    if entry.via == "terminal" and entry.is_imported:
        return False
    if undo.about:
        return entry.about == undo.about
    return entry.channel == undo.channel or entry.via == undo.via == "terminal"


def _last_act(race: Race) -> Ruling | None:
    """Its start is one only until somebody has rolled, so a `!takeback` too many does no harm."""
    with suppress(Refused):
        return replay.undoable(race, "", or_mend=True)
    for ruling in race.record[::-1]:
        if isinstance(ruling.act, Throw | Forgery | d.Rolled):
            break
        if type(ruling.act) is d.Start and ruling.stands and not mending.is_fixed(ruling, race):
            return ruling
    return None


def _aim_at(entry: Entry, race: Race | None, league: League) -> Aim | None:
    """None if a host's act no longer stands, or changed nothing."""
    if isinstance(entry.act, OUTSIDE_RACES) and not (ruling := league.ruling_on(entry)).race:
        has_changed = isinstance(ruling.act, season_acts.SeasonAct | d.Answer) or (
            isinstance(ruling.act, d.GameAct) and _deeds(entry, ruling, league)
        )
        its = league.race_numbered(entry.about) if entry.about else league.race_in(entry.channel)
        return Aim(ruling, its, entry) if has_changed else None
    if race and entry.race == race.number:
        own = mending.by_entry(race.record).get(entry.id) if race.status == "open" else None
        return Aim(own, race) if own and own.stands and type(own.act) is d.Join else None
    other = league.race_numbered(entry.about) if entry.about else None
    last = other and _last_act(other)
    return Aim(last, other) if last and last.origin.entry == entry.id else None


def take_back(entry: Entry, ruling: Ruling, league: League) -> None:
    """Reverses the deeds and the facts that an act made. Raises Refused, and changes nothing."""
    if deeds := _deeds(entry, ruling, league):
        _strike(deeds, wording.name_of(ruling), league)
    facts = sorted((*league.past.facts(), *league.changes.facts), key=lambda fact: fact.entry)
    before = [fact for fact in facts if fact.entry < entry.ruling][::-1]
    made = [fact for fact in facts if entry.ruling <= fact.entry <= ruling.id]
    reversals = [it for fact in made for it in _reversal(fact, before, league)]
    for link in (it for it in reversals if isinstance(it, Link)):
        season_acts.relink(link, league)
    league.note(*(it for it in reversals if not isinstance(it, Link)))


def _reversal(fact: Fact, before: Sequence[Fact], league: League) -> Iterator[Fact]:
    """The fact that puts things as they were. `before` has the latest first."""
    subject = _subject(fact, league)
    alike = (it for it in before if type(it) is type(fact) and _subject(it, league) == subject)
    match fact:
        case Link():
            yield next(alike, replace(fact, player=""))
        case Rename():
            yield next(alike, replace(fact, new_name=""))
        case Profile():
            yield next(alike, replace(fact, team=""))
        case SeasonSet():
            yield next(alike, SeasonSet(0, FIRST_SEASON, 0))
        case SeasonEnd():
            yield replace(fact, name="")
        case Adjustment():
            yield replace(fact, points=-fact.points, reason="")


def _subject(fact: Fact, league: League) -> object:
    """What a later fact of the same kind has to share, to override it."""
    match fact:
        case Link():
            return fact.name.casefold()
        case Rename():
            return fact.kind, fact.owner, fact.name.casefold()
        case Profile():
            return fact.game, league.players.key(fact.racer)
    return None


def _deeds(entry: Entry, ruling: Ruling, league: League) -> list[CareerEntry]:
    every = (it for game in league.career_games for it in league.career_book(game).entries)
    return [it for it in every if entry.ruling <= it.entry <= ruling.id and not it.race]


def _strike(deeds: list[CareerEntry], what: str, league: League) -> None:
    game = league.games[deeds[0].game]
    racers = set(players_in([it.deed for it in deeds]))
    for race in league.races_under_way(deeds[0].at):
        entered = filter(None, (league.players.find(racer, race.entrants) for racer in racers))
        if race.game.family == game.family and (racer := next(entered, None)):
            raise refusals.cannot_take_back(what, f"{racer} is in {race.title}")
    book = league.career_book(game)
    later = [it.deed for it in book.entries if it.number > deeds[-1].number and not it.struck_by]
    if any(league.players.find(player, racers) for player in players_in(later)):
        raise refusals.cannot_take_back(what, "that career has moved on since")
    book.careers = book.rebuilt(without=deeds)
    for deed in deeds:
        deed.struck_by = league.next_ruling_id
    league.changes.career_entries += deeds
