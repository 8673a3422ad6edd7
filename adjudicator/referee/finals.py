"""A final, whose field is entered from the results of heats (C11)."""

from collections.abc import Iterator
from operator import attrgetter

from msgspec.structs import replace

from adjudicator.games.play import Event, Result
from adjudicator.games.prose import listed
from adjudicator.league.league import League
from adjudicator.race import events, refusals
from adjudicator.race.acts import Origin
from adjudicator.race.race import Race
from adjudicator.race.rulings import Refused
from adjudicator.referee import awards
from parsers import declarations as d


def qualifiers(opening: d.Open, league: League) -> list[Result]:
    """Winners first, and each player once. Raises Refused if a heat has no result."""
    results = (result for heat in _heats(opening, league) for result in heat)
    through = (result for result in results if result.place and result.place <= opening.top)
    by_player: dict[str, Result] = {}
    for result in sorted(through, key=attrgetter("place")):
        by_player.setdefault(league.players.key(result.racer), result)
    return list(by_player.values())


def _heats(opening: d.Open, league: League) -> Iterator[list[Result]]:
    """Every week has its "Heat 1", so a name means the latest."""
    season = league.sheets_of(opening.game, league.season) if opening.heats else []
    latest = {sheet.title.casefold(): sheet for sheet in season}
    latest |= {str(sheet.number): sheet for sheet in season}
    for name in opening.heats:
        if (heat := latest.get(name.casefold())) is None:
            raise refusals.no_such_heat(name, [sheet.title for sheet in season[-5:]])
        if heat.status != "finished":
            raise refusals.heat_has_no_result(heat.title, heat.status)
        yield heat.entrants


def enter(race: Race, through: list[Result], origin: Origin, league: League) -> list[Event]:
    """Makes them part of the race's opening. One who cannot race yet may `!join` later."""
    racers, told = [league.players.main_name(result.racer) for result in through], list[Event]()
    for racer, result in zip(racers, through, strict=True):
        try:
            awards.enter(race, d.Join(racer, result.mount), race.host, origin, league)
        except Refused as refused:
            told.append(events.Told(refused.rule, f"{racer} is through. {refused.message}"))
    race.opening = replace(race.opening, racers=(*racers,), field=(*race.entrants.values(),))
    if race.entrants:
        told.insert(0, events.Told("C11", f"Entered from the heats: {listed([*race.entrants])}."))
    return told
