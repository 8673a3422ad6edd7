"""Acts that are about the league and not a race: seasons, points, teams, names and results."""

from collections.abc import Iterator, Sequence
from datetime import datetime, time

from msgspec.structs import replace

from adjudicator.games.game import Game
from adjudicator.games.play import Event, Illegal
from adjudicator.games.prose import counted, listed
from adjudicator.league.league import League
from adjudicator.league.names import RENAMING
from adjudicator.league.players import Link, Rename, Who
from adjudicator.league.seasons import (
    Adjustment,
    Profile,
    SeasonEnd,
    SeasonSet,
    name_after,
    season_key,
)
from adjudicator.league.standings import Row, champions, standings
from adjudicator.race import events, refusals
from adjudicator.race.acts import Act, Origin, Results
from adjudicator.race.race import Race
from adjudicator.race.rulings import Refused
from adjudicator.race.sheet import SPREADSHEET, Sheet, points_for
from adjudicator.referee.renaming import rename
from parsers import declarations as d

SeasonAct = d.Season | d.EndSeason | d.Adjust | d.Transfer | d.Alias | d.Unalias | d.Rename


def decide(
    act: SeasonAct, who: Who, origin: Origin, league: League, race: Race | None, *, is_named: bool
) -> tuple[Act, list[Event]]:
    """The act with its names resolved, and what it did.

    `race` is the channel's latest, unless a host has named it, and so has named its table.
    """
    match act:
        case d.Season(name, races):
            known = league.seasons.named(league.settings.season or name)
            had_ended = league.seasons.has_ended(known.name) and not league.settings.season
            _set_season(SeasonSet(0, known.name, races or known.races), league)
            again = events.Told("C8", "It had ended, and is open again until another is set.")
            accepted = events.Accepted("C7" if races else "C2")
            return d.Season(known.name, races or known.races), [accepted, *[again] * had_ended]
        case d.EndSeason():
            return act, [events.Told("C8", " ".join(_end_season(who, origin, league)))]
        case d.Rename():
            return rename(act, who, league)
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
            _unalias(link, league)
            return act, [events.Accepted("G14")]


def seated(league: League, game: Game, racer: str, mount: str, team: str) -> list[Profile]:
    wanted = Profile(0, game.name, league.season, racer, mount, team)
    membership = league.careers(game).team_of(racer) if game.careers.is_kept else None
    return league.seasons.seated(game, wanted, membership)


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


def _end_season(who: Who, origin: Origin, league: League) -> Iterator[str]:
    """C8: closes the season, and gives the sentences that say so."""
    season, seasons = league.season, league.seasons
    _check_can_end(season, origin, league)
    is_current = season_key(season) == season_key(seasons.current)  # Not so under `--season`.
    league.note(SeasonEnd(0, season))
    if is_current:
        following = name_after(season)
        while _has_races(seasons.named(following).name, league) or seasons.has_ended(following):
            following = name_after(following)
        league.note(seasons.named(following))
    yield f'{who.name} ends the season "{season}".'
    for game in league.games.values():
        for title, best in _titles(game, season, league.sheets_of(game.name, season), league):
            if best:
                names, points = listed([row.name for row in best]), counted(best[0].points, "point")
                yield f"{title}{'s' * (len(best) > 1)}: {names} ({points})."
    if is_current:
        yield f'The next season is "{seasons.current}". For another name, say !season NAME.'


def _titles(
    game: Game, season: str, sheets: list[Sheet], league: League
) -> Iterator[tuple[str, Sequence[Row]]]:
    tables = standings(league, game.name, season, sheets).tables
    yield f"{game.title} champion", champions(tables.racers)
    yield f"{game.title} team champion", champions(tables.teams)


def title_holders(race: Race | None, league: League) -> dict[str, str]:
    """By each title of a race's season if that has ended, who holds it as the race now stands."""
    if not (race and league.seasons.has_ended(season := race.terms.season)):
        return {}
    stored = league.sheets_of(race.game.name, season)
    sheets = [race.sheet() if sheet.number == race.number else sheet for sheet in stored]
    return {
        f"{title} of {season}": listed([row.name for row in best]) or "nobody"
        for title, best in _titles(race.game, season, sheets, league)
    }


def new_titles(before: dict[str, str], race: Race | None, league: League) -> Iterator[Event]:
    """C8: titles follow corrections."""
    for title, holder in title_holders(race, league).items() if before else ():
        if (was := before.get(title, holder)) != holder:
            yield events.Told("C8", f"The {title} is now {holder}, in place of {was}.")


def _check_can_end(season: str, origin: Origin, league: League) -> None:
    racing = (race for race in league.races_under_way(origin.at) if race.status == "running")
    if race := next((race for race in racing if race.terms.season == season), None):
        raise refusals.race_under_way(race.title)
    if league.seasons.has_ended(season):
        raise Refused("not-allowed", "C8", f'"{season}" has ended already.')
    if not _has_races(season, league):
        advice = "To go on to another, say !season NAME."
        raise Refused("not-allowed", "C8", f'"{season}" has no finished race to end on. {advice}')


def _has_races(season: str, league: League) -> bool:
    """One that a host has since voided still counts, so that the season stays ended."""
    races = (race for game in league.games for race in league.sheets_of(game, season))
    return any(not race.is_live and race.status != "abandoned" for race in races)


def _racer(typed: str, table: str, league: League, race: Race | None) -> tuple[Game, Profile]:
    """A racer in a table: the named one, or else the latest race's, or else their only one."""
    latest = race.game.name if race else league.past.latest_game() or ""
    found: list[tuple[Game, Profile]] = []
    for name in [table] if table else sorted(league.games, key=lambda game: game != latest):
        profiles = {profile.racer: profile for profile in league.seasons.profiles(name)}
        if fitting := league.players.fitting(typed, profiles):
            racer = refusals.only(typed, fitting, [], "the league", "C6")
            found.append((league.games[name], profiles[racer]))
    exact = [each for each in found if league.players.find(typed, [each[1].racer])]
    if not (found := exact or found):
        racers = [p.racer for p in league.seasons.profiles(table or latest)]
        refusals.only(typed, [], racers, "the league", "C6")
    if len(found) > 1 and found[0][0].name != latest:
        raise refusals.which_table(typed, [game.name for game, _ in found])
    return found[0]


def relink(link: Link, league: League) -> None:
    try:
        league.relink(link)
    except Illegal:
        raise refusals.careers_clash(link.name) from None


def _unalias(link: Link, league: League) -> None:
    """The name that is parted from a player no longer follows their renames."""
    shown = league.names.shown(league.players.main_name(link.player), "player")
    if shown.casefold() == link.name.casefold():
        advice = f'To go back to another, say !rename "{shown}" = NAME'
        raise Refused("not-allowed", RENAMING, f"{shown} is that player's own name now. {advice}")
    relink(replace(link, player=""), league)
    if league.names.shown(link.name, "player") != link.name:
        league.note(Rename(0, "player", "", link.name, ""))


def _alias(act: d.Alias, who: Who, league: League, race: Race | None) -> d.Alias:
    """The player is shown by the second name."""
    players = league.players
    name, shown = players.main_name(act.name), players.main_name(act.other)
    if players.key(name) == players.key(shown):
        raise refusals.same_player(act.name, act.other)
    if race and race.is_live and all(players.find(n, race.entrants) for n in (name, shown)):
        raise refusals.both_entered(act.name, act.other)
    relink(Link(0, name, shown), league)
    return d.Alias(name, shown)


def add_results(act: Results, origin: Origin, league: League) -> list[Event]:
    """Takes a race from a spreadsheet. It changes no career, and seats nobody in a team."""
    terms, number = league.terms(league.games[act.game]), league.number_for(origin.entry)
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
            opened_at=datetime.combine(act.day, time.min) if act.day else _not_midnight(origin.at),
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


def _not_midnight(at: datetime) -> datetime:
    """Midnight is how a sheet shows that its spreadsheet gave a date."""
    return at.replace(second=1) if at.time() == time.min else at
