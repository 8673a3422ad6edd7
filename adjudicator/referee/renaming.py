"""A host's `!rename`: what it is about, and whether the new name is free (G21)."""

import re
from difflib import get_close_matches

from adjudicator.games.play import HOST, Event
from adjudicator.games.prose import listed
from adjudicator.league.league import League
from adjudicator.league.names import RENAMING, Bearer
from adjudicator.league.players import Link, Rename, Who, without_world
from adjudicator.league.seasons import NO_TEAM
from adjudicator.race import events
from adjudicator.race.rulings import Refused
from parsers import declarations as d
from parsers.messages import YOU

_RESERVED = {"player": (HOST, YOU.casefold()), "team": (NO_TEAM,), "mount": ()}
_MOST_OFFERED = 4
# Without quotes, the grammar cannot tell these words from part of a name.
_UNQUOTED = re.compile(r"(?i)(?:(?P<kind>player|team|mount) )?(?P<name>.+?)(?: of (?P<owner>.+))?")


def rename(act: d.Rename, who: Who, league: League) -> tuple[d.Rename, list[Event]]:
    bearer, new, players = _bearer(act, league), act.new_name, league.players
    old = _shown(bearer, league)
    _check_free(bearer, old, new, league)
    if bearer.kind == "player":
        if players.key(new) != players.key(bearer.name):
            league.note(Link(0, new, players.main_name(bearer.name)))
        spelt = {
            it.name.casefold(): it.name for it in league.names.bearers() if it.kind == "player"
        }
        names = [spelt.get(name, name) for name in players.names_of(bearer.name)]
    else:
        names = [bearer.name]
    league.note(*(Rename(0, bearer.kind, bearer.owner, name, new) for name in names))
    owner = league.names.shown(players.main_name(bearer.owner), "player")
    what = {"player": old, "team": f"the team {old}", "mount": f"{owner}'s mount {old}"}
    words = f"{who.name} renames {what[bearer.kind]} to {new}."
    also = " Both names count in chat." * (old.casefold() != new.casefold())
    return d.Rename(old, new, bearer.kind, owner), [events.Told(RENAMING, words + also)]


def _bearer(act: d.Rename, league: League) -> Bearer:
    """The one that a host means. Raises Refused, with the choices, unless there is just one."""
    names = league.names
    names.read_spreadsheets()
    if not names.bearers(act.name) and (bare := _UNQUOTED.fullmatch(act.name)):
        kind, owner = act.kind or (bare["kind"] or "").lower(), act.owner or bare["owner"] or ""
        act = d.Rename(bare["name"], act.new_name, kind, owner)

    def is_of_the_kind(bearer: Bearer) -> bool:
        is_theirs = not act.owner or (bearer.kind == "mount" and names.rides(act.owner, bearer))
        return is_theirs and act.kind in ("", bearer.kind)

    found = list(filter(is_of_the_kind, names.bearers(act.name)))
    if len(found) == 1:
        return found[0]
    if found:
        problem = f"Several things are called {act.name}."
    else:
        whose = f" of {act.owner}'s" * bool(act.owner)
        kind = act.kind or ("mount" if act.owner else "player, team or mount")
        problem = f"No {kind}{whose} has the whole name {act.name}."
        found = names.bearers(act.name) or _like(act.name, league)
    choices = list(dict.fromkeys(_command(it, act.new_name, league) for it in found))
    advice = f"Say {listed(choices, 'or')}" if found else "Check the spelling."
    raise Refused("not-entered", RENAMING, f"{problem} {advice}")


def _like(typed: str, league: League) -> list[Bearer]:
    every = [(_shown(it, league).casefold(), it) for it in league.names.bearers()]
    close = get_close_matches(part := typed.casefold(), {name for name, _ in every})
    return [it for name, it in every if part in name or name in close][:_MOST_OFFERED]


def _command(bearer: Bearer, new: str, league: League) -> str:
    owner = league.names.shown(league.players.main_name(bearer.owner), "player")
    whose = f' of "{owner}"' * bool(owner)
    return f'!rename {bearer.kind} "{_shown(bearer, league)}"{whose} = "{new}"'


def _shown(bearer: Bearer, league: League) -> str:
    name = league.players.main_name(bearer.name) if bearer.kind == "player" else bearer.name
    return league.names.shown(name, bearer.kind, bearer.owner)


def _check_free(bearer: Bearer, old: str, new: str, league: League) -> None:
    """Another's former name is taken too, since it still counts for them."""
    names, key = league.names, league.players.key
    rivals = [it for it in names.bearers(new) if it.kind == bearer.kind and it is not bearer]
    if bearer.kind == "mount":
        rivals = [it for it in rivals if any(names.rides(rider, it) for rider in bearer.riders)]
    hosts = (without_world(host).casefold() for host in league.settings.reading.hosts)
    is_anothers = rivals or new.casefold() in hosts
    if old == new:
        problem = f"{old} has that name already."
    elif new.casefold() in _RESERVED[bearer.kind]:
        problem = f'"{new}" means something else in a command. Choose another name.'
    elif bearer.kind == "player" and is_anothers and key(new) != key(bearer.name):
        problem = (
            f"{new} is another player's name. Choose another or, if they are one player, "
            f'say !alias "{old}" = "{new}"'
        )
    elif bearer.kind != "player" and rivals:
        problem = f"Another {bearer.kind} has or had the name {new}. Choose another."
    else:
        return
    raise Refused("not-allowed", RENAMING, problem)
