"""Where races meet careers: entries, stats, career commands, and what a race's end gives."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence

import msgspec
from msgspec.structs import replace

from adjudicator.games.career import Careers, Circumstances, Deed, Ending, Entries, Gains
from adjudicator.games.game import Game
from adjudicator.games.play import Event, Illegal
from adjudicator.league.league import CareerEntry, League
from adjudicator.league.players import Who
from adjudicator.race import events, refusals
from adjudicator.race.acts import Origin
from adjudicator.race.race import Race
from adjudicator.race.result_only import ResultOnly
from adjudicator.race.rulings import Refused
from adjudicator.race.sheet import Terms
from adjudicator.referee.season_acts import seated
from parsers import declarations as d


def decide(
    act: d.GameAct, who: Who, origin: Origin, league: League, race: Race | None
) -> list[Event]:
    game = league.games[act.game]
    careers = league.careers(game)
    if act.asks_about and not careers.dossiers(act.asks_about):
        known = [it.name for it in league.names.bearers() if it.kind == "player"]
        known = [name for name in known if name == league.players.main_name(name)]
        fitting = league.players.fitting(act.asks_about, filter(careers.dossiers, known))
        if fitting:
            name = refusals.only(act.asks_about, fitting, [], "the league", "G2")
            act = replace(act, name=name)
        elif not league.players.find(act.asks_about, known):
            act = replace(act, name=refusals.briefly(act.asks_about))
    with refusals.by_rules_of(game):
        happened = careers.decide(act, circumstances(who.name, origin, league, game, race))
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
    game = race.game
    race.check_entry(join)
    last = race.entrants.get(join.racer) or league.seasons.profile(game.name, join.racer)
    last_mount = last.mount if last else ""
    happened: list[Event] = []
    mount = join.mount or last_mount
    if game.careers.is_kept:
        with refusals.by_rules_of(game):
            now = circumstances(join.racer, origin, league, game, race)
            mount, happened = league.careers(game).enter(join, last_mount, now)
    changes = seated(league, game, join.racer, mount, join.team)
    join = d.Join(join.racer, mount, changes[-1].team)
    league.write_deeds(game, happened, origin.at)
    terms = race.terms
    try:
        if race.play and game.stats:
            with refusals.by_rules_of(game):
                alone = replace(_entries(race), mounts={join.racer: mount})
                now = circumstances(join.racer, origin, league, game, race)
                stats = msgspec.to_builtins(league.careers(game).line_up(alone, now))
            race.terms = replace(terms, stats=terms.stats | stats)
        happened = race.apply(join, who, origin) + happened
    except Refused:
        race.terms = terms
        raise
    league.note(*changes)
    return join, happened


def starting_terms(race: Race, origin: Origin, league: League, retried: Race | None) -> Terms:
    """A race that is ruled on again keeps the terms and the stats that it first started with."""
    record = retried.record if retried else ()
    has_started = any(type(it.act) is d.Start and not it.reason for it in record)
    game, first = race.game, retried.terms if retried and has_started else None
    if first and (game.stats is None or first.stats.keys() >= race.entrants.keys()):
        return first
    game = game if first else _as_it_is_now(game, league)
    careers = league.careers(game)
    with refusals.by_rules_of(game):
        entries, now = _entries(race), circumstances(race.host, origin, league, game, race)
        new = {r: it for r, it in entries.mounts.items() if not (first and r in first.stats)}
        course = game.course(**race.opening.setup)
        stats = careers.line_up(replace(entries, mounts=new, course=course), now)
    terms = first or replace(league.terms(game), dormant_teams=careers.dormant_teams())
    return replace(terms, stats=msgspec.to_builtins(stats) | terms.stats)


def _as_it_is_now(game: Game, league: League) -> Game:
    """O1: an open race follows its game's file, unless that has gone or become another game."""
    now = league.settings.games.get(game.name, game)
    return now if now.family == game.family else game


def settle(race: Race, origin: Origin, league: League, *, was_live: bool) -> Sequence[Event]:
    """Brings careers into line with how a race now stands, be it over or under way again."""
    if not race.game.careers.is_kept or isinstance(race, ResultOnly):
        return []
    book = league.career_book(race.game)
    due = [] if race.is_live else book.careers.settle(_ending(race))
    happened: list[Event] = [*due]
    if any(not (was_live and entry.struck_by) for entry in book.given_by(race.number)):
        happened = _settle_again(race, due, origin, league, was_live=was_live)
    else:
        league.write_deeds(race.game, due, origin.at, race.number)
    reminder = book.careers.reminder(list(race.entrants)) if was_live and race.results else None
    return [*happened, reminder] if reminder else happened


def _settle_again(
    race: Race, due: list[Deed], origin: Origin, league: League, *, was_live: bool
) -> list[Event]:
    """G20: changes a race's awards as if they had always been so, as far as later deeds allow."""
    book = league.career_book(race.game)
    slot = len(book.entries) if was_live else book.given_by(race.number)[-1].slot
    given = [entry for entry in book.given_by(race.number) if not entry.struck_by]
    stale = [entry for entry in given if entry.deed.is_write_off]
    lots = _changed_lots(book.careers, [e for e in given if not e.deed.is_write_off], due)
    new, undone, careers = list[Deed](), list[Gains](), None
    for old_part, new_part in lots:
        try:
            careers = book.rebuilt([*stale, *old_part], [*new, *new_part], slot)
        except Illegal:
            undone.append(_net(new_part, old_part))
        else:
            stale, new = stale + old_part, new + new_part
    if careers is None:
        return _told({}, undone)
    write_offs = careers.write_offs()
    book.careers = book.rebuilt(stale, new + write_offs, slot) if write_offs else careers
    undone += ({thing: -amount for thing, amount in it.gains.items()} for it in write_offs)
    for entry in stale:
        entry.struck_by = league.next_ruling_id
    written = book.write(new + write_offs, league.next_ruling_id, origin.at, race.number, slot)
    league.changes.career_entries += [*stale, *written]
    return _told(_net(new + write_offs, stale), undone)


def _told(done: Gains, undone: Iterable[Gains]) -> list[Event]:
    changes = events.CareersChanged("G20", done, _total(undone))
    return [changes] if changes.done or changes.undone else []


def _changed_lots(
    careers: Careers, given: list[CareerEntry], due: list[Deed]
) -> list[tuple[list[CareerEntry], list[Deed]]]:
    """What is to be struck and to be given, in lots that each go through whole or not at all."""
    lots: dict[Hashable, tuple[list[CareerEntry], list[Deed]]] = defaultdict(lambda: ([], []))
    for lot, entry in zip(careers.lots([entry.deed for entry in given]), given, strict=True):
        lots[lot][0].append(entry)
    for lot, deed in zip(careers.lots(due), due, strict=True):
        lots[lot][1].append(deed)
    old, new = lots[None]  # These have no bearing on each other.
    for entry in list(old):
        if entry.deed in new:
            old.remove(entry)
            new.remove(entry.deed)
    return [(old, new) for old, new in lots.values() if [entry.deed for entry in old] != new]


def _net(new: Iterable[Deed], old: Iterable[CareerEntry]) -> Gains:
    lost = ({thing: -amount for thing, amount in entry.deed.gains.items()} for entry in old)
    return _total([*(deed.gains for deed in new), *lost])


def _total(each: Iterable[Gains]) -> Gains:
    total: Counter[tuple[str, str]] = Counter()
    for gains in each:
        total.update(gains)
    return {thing: amount for thing, amount in total.items() if amount}


def _ending(race: Race) -> Ending:
    return Ending(_entries(race), race.switches, race.stats, race.results)


def _entries(race: Race) -> Entries:
    mounts = {racer: join.mount for racer, join in race.entrants.items()}
    done = mounts.keys() - race.play.running if race.play else ()
    return Entries(race.number, race.course, race.play is not None, mounts, done)


def circumstances(
    who: str, origin: Origin, league: League, game: Game, race: Race | None
) -> Circumstances:
    own = _entries(race) if race and race.is_live and race.game.family == game.family else None
    racing = league.races_under_way(origin.at) if game.careers.is_kept else ()
    alike = (other for other in racing if other.game.family == game.family)
    others = [other for other in alike if not (own and other.number == own.number)]
    switches, catalogue = league.settings.of_game(game)
    return Circumstances(
        league.players.main_name(who),
        switches,
        catalogue,
        own,
        list(map(_entries, others)),
        game.rulebook,
    )
