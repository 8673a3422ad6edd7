"""Where races meet careers: entries, stats, career commands, and what a race's end gives."""

from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from adjudicator.games.career import Circumstances, Deed, Ending, Entries
from adjudicator.games.catalogue import GAMES
from adjudicator.games.game import Game
from adjudicator.games.play import Event, Illegal
from adjudicator.league.league import CareerEntry, League
from adjudicator.league.players import Who
from adjudicator.race import events, refusals
from adjudicator.race.acts import Origin
from adjudicator.race.race import Race
from adjudicator.race.sheet import Terms
from adjudicator.referee.season_acts import seated
from parsers import declarations as d


def decide(
    act: d.GameAct, who: Who, origin: Origin, league: League, race: Race | None
) -> list[Event]:
    game = GAMES[act.game]
    careers = league.careers(game)
    with refusals.by_rules_of(game):
        happened = careers.decide(act, _now(who.name, origin, league, game, race))
    if act.spends and not who.by_account and league.players.has_account(who.name):
        raise refusals.NoAccount(who.name)
    league.write_deeds(game, happened, origin.at)
    for racer in {event.racer: None for event in happened if isinstance(event, Deed)}:
        if careers.team_of(racer) is not None:
            league.note(*seated(league, game, racer, "", ""))
    return happened


def enter(
    race: Race, join: d.Join, who: str, origin: Origin, league: League
) -> tuple[d.Join, list[Event]]:
    game, profile = race.game, league.seasons.profile(race.game.name, join.racer)
    race.check_entry(join)
    entered = race.entrants.get(join.racer)
    last_mount = entered.mount if entered else profile.mount if profile else ""
    with refusals.by_rules_of(game):
        now = _now(join.racer, origin, league, game, race)
        mount, happened = league.careers(game).enter(join, last_mount, now)
    changes = seated(league, game, join.racer, mount, join.team)
    join = d.Join(join.racer, mount, changes[-1].team)
    happened = race.apply(join, who, origin) + happened
    league.write_deeds(game, happened, origin.at)
    league.note(*changes)
    return join, happened


def starting_terms(race: Race, origin: Origin, league: League) -> Terms:
    game, careers = race.game, league.careers(race.game)
    with refusals.by_rules_of(game):
        stats = careers.line_up(_entries(race), _now(race.host, origin, league, game, race))
    terms = league.terms(game.name)
    return replace(terms, stats=msgspec.to_builtins(stats), dormant_teams=careers.dormant_teams())


def settle(race: Race, origin: Origin, league: League) -> Sequence[Event]:
    """Gives what a race that has just ended earns or costs."""
    careers = league.careers(race.game)
    if not careers.is_kept:
        return []
    happened = careers.settle(_ending(race))
    league.write_deeds(race.game, happened, origin.at, race.number)
    reminder = careers.reminder(list(race.entrants)) if race.status == "finished" else None
    return [*happened, reminder] if reminder else happened


def settle_again(race: Race, origin: Origin, league: League) -> Sequence[Event]:
    """After its result has changed. The awards that are still the same stay where they are."""
    book = league.career_book(race.game)
    stale = book.given_by(race.number)
    if not stale:
        return []
    new = []
    for event in book.rebuilt(before=stale[0].number).settle(_ending(race)):
        if same := next((entry for entry in stale if entry.deed == event), None):
            stale.remove(same)
        else:
            new.append(event)
    return new if _amend(race, origin, league, stale, new) else [events.AwardsStand("G8")]


def take_back(race: Race, origin: Origin, league: League) -> None:
    """Strikes all that a race gave. Raises Refused if an entrant has spent it (G8)."""
    given = league.career_book(race.game).given_by(race.number)
    if given and not _amend(race, origin, league, given, ()):
        raise refusals.already_spent(race.title)


def _amend(
    race: Race, origin: Origin, league: League, stale: Sequence[CareerEntry], new: Sequence[Event]
) -> bool:
    """Strikes some of a race's awards and gives others, or if they are spent does nothing."""
    book = league.career_book(race.game)
    try:
        careers = book.rebuilt(without=stale)
        for deed in (event for event in new if isinstance(event, Deed)):
            careers.learn(deed)
    except Illegal:
        return False
    for entry in stale:
        entry.struck_by = league.next_ruling_id
    league.changes.career_entries += stale
    book.careers = book.rebuilt() if new else careers
    league.write_deeds(race.game, new, origin.at, race.number)
    return True


def _ending(race: Race) -> Ending:
    results = race.sheet().entrants if race.status == "finished" else []
    return Ending(_entries(race), race.switches, race.stats, results)


def _entries(race: Race) -> Entries:
    mounts = {racer: join.mount for racer, join in race.entrants.items()}
    return Entries(race.number, race.course, race.play is not None, mounts)


def _now(who: str, origin: Origin, league: League, game: Game, race: Race | None) -> Circumstances:
    own = _entries(race) if race and race.is_live and race.game is game else None
    racing = league.races_under_way(origin.at) if game.careers.is_kept else ()
    others = [r for r in racing if r.game is game and not (own and r.number == own.number)]
    switches, catalogue = league.settings.of_game(game.name)
    return Circumstances(
        league.players.main_name(who), switches, catalogue, own, list(map(_entries, others))
    )
