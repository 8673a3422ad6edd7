"""Host commands about the league rather than a race: seasons, points, teams and names."""

from adjudicator.games.catalogue import GAMES
from adjudicator.games.game import Game
from adjudicator.games.play import Event, Illegal
from adjudicator.referee import events, refusals, seats
from adjudicator.referee.acts import Act
from adjudicator.referee.facts import Adjustment, Link, Profile
from adjudicator.referee.league import League
from adjudicator.referee.race import Race
from parsers import declarations as d

Paperwork = d.Season | d.Adjust | d.Transfer | d.Alias | d.Unalias


def file(act: Paperwork, league: League, race: Race | None) -> tuple[Act, list[Event]]:
    """The act with its names resolved, and what it did. `race` is the channel's latest."""
    game = race.game if race else GAMES[league.past.latest_game() or next(iter(GAMES))]
    entry = league.next_ruling_id
    match act:
        case d.Season(name, races):
            season = league.set_season(entry, league.pinned_season or name, races)
            return d.Season(season.name, season.races), [events.Accepted("C7" if races else "C2")]
        case d.Adjust(racer, points, reason):
            held, season_name = _known(racer, league, game), league.scoring_season
            league.note(
                Adjustment(entry, game.name, season_name, held.racer, held.team, points, reason)
            )
            return act, [events.Accepted("C6")]
        case d.Transfer(racer, team):
            changes = seats.seat(league, game, _known(racer, league, game).racer, "", team)
            seats.take(league, changes)
            return d.Transfer(changes[-1].racer, changes[-1].team), [events.Accepted("C4")]
        case d.Alias():
            return _alias(act, league, race), [events.Accepted("G14")]
        case d.Unalias(name):
            if league.main_name(name) == name:
                raise refusals.no_alias(name)
            _link(Link(entry, name, ""), league)
            return act, [events.Accepted("G14")]


def _link(link: Link, league: League) -> None:
    try:
        league.relink(link)
    except Illegal:
        raise refusals.careers_clash(link.name) from None


def _known(racer: str, league: League, game: Game) -> Profile:
    profile = league.profile(game.name, racer)
    if profile is None:
        racers = [profile.racer for profile in league.profiles(game.name)]
        raise refusals.unknown_name(racer, racers, "the league", "C6")
    return profile


def _alias(act: d.Alias, league: League, race: Race | None) -> d.Alias:
    name, other = league.main_name(act.name), league.main_name(act.other)
    if league.key(name) == league.key(other):
        raise refusals.same_player(act.name, act.other)
    if race and race.is_live and all(league.find(n, race.entrants) for n in (name, other)):
        raise refusals.both_entered(act.name, act.other)
    known = [n for n in (name, other) if any(league.profile(game, n) for game in GAMES)]
    if known == [other]:  # The tables keep the name that they already show.
        name, other = other, name
    _link(Link(league.next_ruling_id, other, name), league)
    return d.Alias(name, other)
