"""Turns what the watcher rules into what the host sees, and decides when a line is to be pasted."""

from collections import defaultdict

from msgspec.structs import replace

from adjudicator.games.catalogue import GAMES
from adjudicator.league.league import League
from adjudicator.league.standings import Standings
from adjudicator.output import paste
from adjudicator.output.views import News, Scene, is_public, view_of
from adjudicator.race.race import Race
from adjudicator.race.rulings import Ruling
from adjudicator.store.league_file import LeagueFile
from parsers.declarations import Ask, EndSeason, GameAct, Join, Rename, Undo


class _Commentary:
    """One channel's lines. Each mentions the refusals since the one before."""

    def __init__(self) -> None:
        self._phase: object = None
        self._prompted: set[str] = set()
        self._told: list[Ruling] = []
        self._untold: list[Ruling] = []

    def after(self, ruling: Ruling, race: Race, league: League) -> str | None:
        """A line, if the race has moved on to another round or state, or somebody needs telling."""
        if ruling.reason:
            if is_public(ruling, race, league):
                self._untold.append(ruling)
            return None
        phase = race.number, race.status, race.stage, race.awaits_next
        told = self._prompted
        self._prompted = {racer for racer, due in race.owed.items() if race.game.prompt(due)}
        if phase == self._phase and self._prompted <= told and not isinstance(ruling.act, Undo):
            return None
        self._phase, self._told, self._untold = phase, self._untold, []
        return self.now(race, league)

    def afresh(self, race: Race, league: League) -> str:
        """A line for a race that has been ruled on again, so that its refusals may not stand."""
        self._told, self._untold = [], []
        return self.now(race, league)

    def now(self, race: Race, league: League) -> str:
        refusals = [r for r in (*self._told, *self._untold) if r.race == race.number]
        view, refusals = view_of(race, league), league.names.shown(refusals)
        return paste.race_line(view, refusals, league.settings.reading.prefix)


def _needs_telling(ruling: Ruling, race: Race | None) -> bool:
    """Whether a ruling has a line of its own, since no line about the race would tell of it."""
    if isinstance(ruling.act, Join):  # By the first round, it would be too late to mend.
        return bool(ruling.reason and race and race.status == "open")
    is_announcement = isinstance(ruling.act, EndSeason | Rename) and not ruling.reason
    return is_announcement or isinstance(ruling.act, GameAct)


class Announcer:
    """Gives each ruling its paste line, and each channel its scene."""

    def __init__(self, league_file: LeagueFile) -> None:
        self._league_file = league_file
        self._commentary: dict[str, _Commentary] = defaultdict(_Commentary)
        self._standings: dict[str | None, tuple[object, Standings]] = {}

    def news(self, ruling: Ruling) -> News:
        """To be called inside the transaction, before the next ruling is made."""
        file, line = self._league_file, None
        league, channel = file.league, self._channel_of(ruling)
        race, shown = league.race_in(channel), league.names.shown(ruling)
        if ruling.act == Ask("standings"):
            file.save()
            line = paste.standings_line(self._tables(league, race))
        elif ruling.act == Ask("status"):
            line = self._commentary[channel].now(race, league) if race else paste.NO_RACE
        elif _needs_telling(ruling, race):
            line = paste.answer_line(shown.message)
        elif race and ruling.race == race.number:
            line = self._commentary[channel].after(ruling, race, league)
        if ruling.race is None or not (race and race.is_live) or isinstance(ruling.act, Undo):
            self._standings.clear()
        public = is_public(ruling, race, league)
        return News(shown, file.journal.name_of(ruling.origin.log), line, public)

    def after_retrials(self, news: list[News]) -> list[News]:
        """A race that has been ruled on again gets one line, of how it now stands."""
        league = self._league_file.league
        for number in self._league_file.record.retried_since(min(it.ruling.id for it in news)):
            race = league.race_numbered(number)
            own = [at for at, it in enumerate(news) if it.ruling.race in (number, None)]
            if race and own:
                line = self._commentary[race.channel].afresh(race, league)
                lines = dict.fromkeys(at for at in own if news[at].ruling.race) | {own[-1]: line}
                news = [replace(it, paste=lines.get(at, it.paste)) for at, it in enumerate(news)]
        return news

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
            opening = " or ".join(f"{league.settings.reading.prefix}race {game}" for game in GAMES)
            welcome = f"No race yet. In chat, say: {opening}"
            return Scene(heading, None, welcome, self._tables(league, race))
        line = self._commentary[channel].now(race, league)
        return Scene(heading, view_of(race, league), line, self._tables(league, race))

    def _tables(self, league: League, race: Race | None) -> Standings:
        """Worked out again only after a ruling that could change them."""
        game = race.game.name if race else None
        state = league, league.settings
        if game not in self._standings or self._standings[game][0] != state:
            self._standings[game] = state, self._league_file.record.find_standings(league, game)
        return self._standings[game][1]
