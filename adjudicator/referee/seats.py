"""Who races for which team (C3). A seat is kept from race to race until it is given up."""

from msgspec.structs import replace

from adjudicator.games.game import Game
from adjudicator.referee import refusals
from adjudicator.referee.facts import Profile
from adjudicator.referee.league import League

NO_TEAM = "none"


def seat(league: League, game: Game, racer: str, mount: str, team: str) -> list[Profile]:
    """The profiles that seating a racer would change, theirs last. A blank keeps what they had."""
    season, entry = league.scoring_season, league.next_ruling_id
    held = league.profile(game.name, racer) or Profile(entry, game.name, season, racer, "", "")
    membership = league.careers(game).team_of(racer)
    if membership is not None and team.casefold() not in ("", membership.casefold()):
        raise refusals.not_their_team(racer, team)
    team = "" if team.casefold() == NO_TEAM else team or held.team
    displaced = []
    if membership is not None:
        team = membership
    elif team and team.casefold() == held.team.casefold():
        team = held.team
    elif team:
        members = [p for p in league.profiles(game.name) if p.team.casefold() == team.casefold()]
        team = members[0].team if members else team
        if game.team_seats and len(members) >= game.team_seats:
            # A seat from an earlier season is not held against somebody who is racing now.
            absent = min((p for p in members if p.season != season), key=_entry, default=None)
            if absent is None:
                raise refusals.team_full(team, [member.racer for member in members])
            displaced = [replace(absent, entry=entry, team="")]
    return [*displaced, Profile(entry, game.name, season, racer, mount or held.mount, team)]


def take(league: League, profiles: list[Profile]) -> None:
    for profile in profiles:
        held = league.profile(profile.game, profile.racer)
        if held is None or replace(held, entry=profile.entry) != profile:
            league.note(profile)


def _entry(profile: Profile) -> int:
    return profile.entry
