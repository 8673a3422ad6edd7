"""Turns what the watcher rules into what the host sees, and decides when a line is to be pasted."""

from collections import Counter, defaultdict
from itertools import takewhile

from adjudicator.league.league import League
from adjudicator.league.standings import Standings
from adjudicator.output import paste
from adjudicator.output.views import News, Scene, is_public, view_of
from adjudicator.race.acts import Correction
from adjudicator.race.race import Race
from adjudicator.race.rulings import Ruling
from adjudicator.store.league_file import LeagueFile
from parsers.declarations import AboutRacer, Alias, Answer, Ask, Entrants, Move, Unalias

_MOST_STORIES = 3


class _Commentary:
    """One channel's lines. Each tells of what has happened since the one before."""

    def __init__(self) -> None:
        self._phase: object = None
        self._prompted: set[str] = set()
        self._lines_at: list[int] = []
        """The entries that the last two lines came after."""

    def after(self, ruling: Ruling, race: Race, league: League) -> str | None:
        """A line, if the race has moved on to another round or state, or somebody needs telling."""
        self._lines_at = self._lines_at or [ruling.origin.entry - 1]
        if ruling.reason:
            return None
        phase = race.number, race.status, race.stage, race.awaits_next
        told = self._prompted
        self._prompted = {racer for racer, due in race.owed.items() if race.game.prompt(due)}
        is_correction = isinstance(ruling.act, Move | Entrants) or rules_again(ruling)
        if phase == self._phase and self._prompted <= told and not is_correction:
            return None
        self._phase, self._lines_at = phase, [self._lines_at[-1], ruling.origin.entry]
        return self.now(race, league)

    def now(self, race: Race, league: League) -> str:
        # They are taken from the record, which has only the latest verdict on each act.
        record = reversed(race.record) if self._lines_at else ()
        recent = list(takewhile(lambda it: it.origin.entry > self._lines_at[0], record))
        refusals = _not_put_right(recent, race, league) if race.is_live else []
        stories = _stories(recent, race)
        shown, prefix = league.names.shown, league.settings.reading.prefix
        return paste.race_line(view_of(race, league), shown(refusals), prefix, shown(stories))


def _not_put_right(latest_first: list[Ruling], race: Race, league: League) -> list[Ruling]:
    """The refusals that chat has yet to hear, of those who have done nothing since that counts."""
    key, refusals, have_acted = league.players.key, [], set[str]()
    for ruling in latest_first:
        racer = ruling.act.racer if isinstance(ruling.act, AboutRacer) else ""
        if ruling.stands:
            have_acted |= {key(ruling.who), key(racer)}
        elif ruling.reason and ruling.line and key(ruling.who) not in have_acted:
            is_owed = is_public(ruling, race, league) and not paste.has_own_line(ruling)
            refusals += [ruling] * is_owed
    return refusals[::-1]


def _stories(latest_first: list[Ruling], race: Race) -> list[str]:
    """The last thing worth telling of each racer. The rarest kinds are taken, and told in order."""
    latest: dict[str, tuple[type, str]] = {}
    for event in (event for it in latest_first if it.stands for event in it.events[::-1]):
        if story := race.game.wording.story(event):
            latest.setdefault(getattr(event, "racer", ""), (type(event), story))
    uses = Counter(kind for kind, _ in latest.values())
    rarest = sorted(latest.values(), key=lambda it: uses[it[0]])[:_MOST_STORIES]
    return [story for kind, story in reversed(latest.values()) if (kind, story) in rarest]


def rules_again(ruling: Ruling) -> bool:
    """Whether it is on an act that may have changed a race's earlier rulings."""
    is_yes = isinstance(ruling.act, Answer) and ruling.act.is_yes
    return (is_yes or isinstance(ruling.act, Correction | Alias | Unalias)) and not ruling.reason


class Announcer:
    """Gives each ruling its paste line, and each channel its scene."""

    def __init__(self, league_file: LeagueFile) -> None:
        self._league_file = league_file
        self._commentary: dict[str, _Commentary] = defaultdict(_Commentary)
        self._standings: dict[str | None, tuple[object, Standings]] = {}

    def news(self, ruling: Ruling, last: Ruling) -> News:
        """`last` is the last ruling that has been made. This comes inside the transaction."""
        file, channel = self._league_file, self._channel_of(ruling)
        league, name = file.league, file.journal.name_of(ruling.origin.log)
        race, shown = league.race_in(channel), league.names.shown(ruling)
        if ruling.race is None or not (race and race.is_live) or isinstance(ruling.act, Correction):
            self._standings.clear()
        public = is_public(ruling, race, league)
        if ruling is not last and rules_again(last):
            return News(shown, name, None, public, is_retried=True)
        if ruling.act == Ask("status"):
            line = self._commentary[channel].now(race, league) if race else paste.NO_RACE
            return News(shown, name, line, public)
        if public and (aside := self._aside(shown, race)):
            return News(shown, name, aside, is_aside=True)
        if race and (ruling.race == race.number or (race.is_live and rules_again(ruling))):
            return News(shown, name, self._commentary[channel].after(ruling, race, league), public)
        return News(shown, name, None, public)

    def _aside(self, ruling: Ruling, race: Race | None) -> str | None:
        """The line for a ruling that no line about the channel's `race` would tell of."""
        file, league = self._league_file, self._league_file.league
        if ruling.act == Ask("standings"):
            file.save()
            standings = self._tables(league, race)
            names_game = self._league_file.record.has_several_games()
            return paste.standings_line(standings, names_game=names_game)
        is_after_race = not (race and race.is_live) and isinstance(ruling.act, Answer)
        if paste.has_own_line(ruling) or (is_after_race and rules_again(ruling)):
            return paste.answer_line(ruling)
        is_older = ruling.race and not ruling.reason and ruling.race != (race and race.number)
        older = league.race_numbered(ruling.race or 0) if is_older else None
        prefix = league.settings.reading.prefix
        return paste.race_line(view_of(older, league), prefix=prefix) if older else None

    def _channel_of(self, ruling: Ruling) -> str:
        file = self._league_file
        if ruling.origin.log:
            return file.journal.logs[ruling.origin.log].channel
        race = file.league.changes.races.get(ruling.race or 0) or file.record.sheet(
            ruling.race or 0
        )
        return race.channel if race else file.journal.watched_channel()

    def scene(self, channel: str, following: str) -> Scene:
        league = self._league_file.league
        race = league.race_in(channel)
        heading = f"{following}  ({league.season})"
        if race is None:
            prefix = league.settings.reading.prefix
            opening = " or ".join(f"{prefix}race {game}" for game in league.settings.games)
            welcome = f"No race yet. In chat, say: {opening}"
            return Scene(channel, heading, None, welcome, self._tables(league, race))
        line = self._commentary[channel].now(race, league)
        return Scene(channel, heading, view_of(race, league), line, self._tables(league, race))

    def _tables(self, league: League, race: Race | None) -> Standings:
        """Worked out again only after a ruling that could change them."""
        game = race.game.name if race else None
        state = league, league.settings
        if game not in self._standings or self._standings[game][0] != state:
            self._standings[game] = state, self._league_file.record.find_standings(league, game)
        return self._standings[game][1]
