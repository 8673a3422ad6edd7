"""Acts that are about the league and not a race: seasons, points, teams, names and results."""

from msgspec.structs import replace

from adjudicator.games.catalogue import GAMES
from adjudicator.games.game import Game
from adjudicator.games.play import Event, Illegal
from adjudicator.league.league import League
from adjudicator.league.players import Link, Who
from adjudicator.league.seasons import Adjustment, Profile, SeasonSet, season_key
from adjudicator.race import events, refusals
from adjudicator.race.acts import Act, Origin, Results
from adjudicator.race.race import Race
from adjudicator.race.sheet import SPREADSHEET, Sheet, points_for
from parsers import declarations as d

SeasonAct = d.Season | d.Adjust | d.Transfer | d.Alias | d.Unalias


def decide(
    act: SeasonAct, who: Who, league: League, race: Race | None, *, is_named: bool
) -> tuple[Act, list[Event]]:
    """The act with its names resolved, and what it did.

    `race` is the channel's latest, unless a host has named it, and so has named its table.
    """
    match act:
        case d.Season(name, races):
            known = league.seasons.named(league.settings.season or name)
            _set_season(SeasonSet(0, known.name, races or known.races), league)
            return d.Season(known.name, races or known.races), [
                events.Accepted("C7" if races else "C2")
            ]
        case d.Adjust(racer, points, reason, table):
            game, held = _racer(
                racer, table or (race.game.name if race and is_named else ""), league, race
            )
            season = race.terms.season if race and is_named else league.season
            league.note(Adjustment(0, game.name, season, held.racer, held.team, points, reason))
            return d.Adjust(held.racer, points, reason, game.name), [events.Adjusted("C6", season)]
        case d.Transfer(racer, team):
            game, held = _racer(racer, "", league, race)
            league.note(*(changes := seated(league, game, held.racer, "", team)))
            return d.Transfer(changes[-1].racer, changes[-1].team), [events.Accepted("C4")]
        case d.Alias():
            return _alias(act, who, league, race), [events.Accepted("G14")]
        case d.Unalias(name):
            if not (link := league.players.link_of(name)).player:
                raise refusals.no_alias(name)
            _link(replace(link, player=""), league)
            return act, [events.Accepted("G14")]


def seated(league: League, game: Game, racer: str, mount: str, team: str) -> list[Profile]:
    wanted = Profile(0, game.name, league.season, racer, mount, team)
    return league.seasons.seated(game, wanted, league.careers(game).team_of(racer))


def remember_season(league: League) -> None:
    """A season that was only given with `--season` is known from its first race on."""
    if league.settings.season and season_key(league.season) not in league.seasons.known:
        _set_season(SeasonSet(0, league.season, 0), league)


def _set_season(season: SeasonSet, league: League) -> None:
    """What is imported into a season of its own leaves the current one as it is."""
    current = league.seasons.named(league.seasons.current)
    league.note(season)
    if league.settings.season and season.name != current.name:
        league.note(current)


def _racer(typed: str, table: str, league: League, race: Race | None) -> tuple[Game, Profile]:
    """A racer in a table: the named one, or else the latest race's, or else their only one."""
    latest = race.game.name if race else league.past.latest_game() or ""
    found: list[tuple[Game, Profile]] = []
    for name in [table] if table else sorted(GAMES, key=lambda game: game != latest):
        profiles = {profile.racer: profile for profile in league.seasons.profiles(name)}
        if fitting := league.players.fitting(typed, profiles):
            racer = refusals.only(typed, fitting, [], "the league", "C6")
            found.append((GAMES[name], profiles[racer]))
    exact = [each for each in found if league.players.find(typed, [each[1].racer])]
    if not (found := exact or found):
        racers = [p.racer for p in league.seasons.profiles(table or latest)]
        refusals.only(typed, [], racers, "the league", "C6")
    if len(found) > 1 and found[0][0].name != latest:
        raise refusals.which_table(typed, [game.name for game, _ in found])
    return found[0]


def _link(link: Link, league: League) -> None:
    try:
        league.relink(link)
    except Illegal:
        raise refusals.careers_clash(link.name) from None


def _alias(act: d.Alias, who: Who, league: League, race: Race | None) -> d.Alias:
    """The player is shown by the second name."""
    players = league.players
    name, shown = players.main_name(act.name), players.main_name(act.other)
    if players.key(name) == players.key(shown):
        raise refusals.same_player(act.name, act.other)
    if race and race.is_live and all(players.find(n, race.entrants) for n in (name, shown)):
        raise refusals.both_entered(act.name, act.other)
    _link(Link(0, name, shown), league)
    return d.Alias(name, shown)


def add_results(act: Results, origin: Origin, league: League) -> list[Event]:
    """Takes a race from a spreadsheet. It changes no career, and seats nobody in a team."""
    terms, number = league.terms(act.game), league.number_for(origin.entry)
    scored = [replace(r, points=points_for(r.place, terms.switches["points"])) for r in act.results]
    league.take_number(number)
    remember_season(league)
    league.changes.results.append(
        Sheet(
            number=number,
            channel=SPREADSHEET,
            game=act.game,
            name=act.name,
            course="from a spreadsheet",
            division="",
            status="finished",
            terms=terms,
            host="a host",
            opened_at=origin.at,
            opening=league.next_ruling_id,
            entry=origin.entry,
            has_own_season=act.has_own_season,
            entrants=sorted(scored, key=lambda result: result.place or len(scored) + 10**4),
        )
    )
    for result in scored:  # So that a host can name its racers.
        if league.seasons.profile(act.game, result.racer) is None:
            league.note(Profile(0, act.game, "", result.racer, "", ""))
    return [events.Accepted("C1")]
