"""Host commands about the league rather than a race: seasons, points, teams and names."""

from adjudicator.games.catalogue import GAMES
from adjudicator.games.game import Game
from adjudicator.games.play import Event
from adjudicator.referee import events, refusals, seats, twins
from adjudicator.referee.acts import Act, Origin
from adjudicator.referee.facts import Adjustment, Link, Profile
from adjudicator.referee.league import League
from adjudicator.referee.race import Race
from parsers import declarations as d

Paperwork = d.Season | d.Adjust | d.Transfer | d.Alias | d.Unalias


def file(act: Paperwork, origin: Origin, league: League, race: Race | None) -> tuple[Act, Event]:
    """The act with its names resolved, and what it did. `race` is the channel's latest."""
    game = race.game if race else next(iter(GAMES.values()))
    match act:
        case d.Season(name, races):
            season = league.set_season(league.next_ruling_id, league.pinned_season or name, races)
            return d.Season(season.name, season.races), events.Accepted("C7" if races else "C2")
        case d.Adjust():
            return _adjust(act, origin, league, game)
        case d.Transfer(racer, team):
            changes = seats.seat(league, game, _known(racer, league, game).racer, "", team)
            seats.take(league, changes)
            return d.Transfer(changes[-1].racer, changes[-1].team), events.Accepted("C4")
        case d.Alias():
            return _alias(act, league, race), events.Accepted("G14")
        case d.Unalias(name):
            if league.main_name(name) == name:
                raise refusals.no_alias(name)
            league.note(Link(league.next_ruling_id, name, ""))
            return act, events.Accepted("G14")


def _known(racer: str, league: League, game: Game) -> Profile:
    profile = league.profile(game.name, racer)
    if profile is None:
        racers = [profile.racer for profile in league.profiles(game.name)]
        raise refusals.unknown_name(racer, racers, "the league", "C6")
    return profile


def _adjust(act: d.Adjust, origin: Origin, league: League, game: Game) -> tuple[Act, Event]:
    profile = _known(act.racer, league, game)
    act = d.Adjust(profile.racer, act.points, act.reason)
    for other in league.adjustments:
        alike = d.Adjust(other.racer, other.points, other.reason) == act
        if alike and twins.seen_elsewhere(origin, other, other.at):
            return act, events.AlreadyRecorded("C6")
    league.note(
        Adjustment(
            league.next_ruling_id,
            game.name,
            league.scoring_season,
            act.racer,
            profile.team,
            act.points,
            act.reason,
            origin.at,
            origin.log,
            origin.series,
        )
    )
    return act, events.Accepted("C6")


def _alias(act: d.Alias, league: League, race: Race | None) -> d.Alias:
    name, other = league.main_name(act.name), league.main_name(act.other)
    if league.key(name) == league.key(other):
        raise refusals.same_player(act.name, act.other)
    if race and race.is_live and all(league.find(n, race.entrants) for n in (name, other)):
        raise refusals.both_entered(act.name, act.other)
    known = [n for n in (name, other) if any(league.profile(game, n) for game in GAMES)]
    if known == [other]:  # The tables keep the name that they already show.
        name, other = other, name
    league.note(Link(league.next_ruling_id, other, name))
    return d.Alias(name, other)
