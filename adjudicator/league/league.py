"""A league as the referee sees it, and what the referee has changed in it."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from adjudicator.games.career import Careers, Deed
from adjudicator.games.catalogue import GAMES
from adjudicator.games.game import Game
from adjudicator.games.play import Event, Illegal
from adjudicator.journal.forgotten import Forgotten
from adjudicator.league.names import Names
from adjudicator.league.players import Fact, Link, Players
from adjudicator.league.seasons import Profile, Seasons
from adjudicator.race.race import Race
from adjudicator.race.rulings import Ruling
from adjudicator.race.sheet import Sheet, Terms
from adjudicator.settings.model import Settings


class CareerEntry(Struct):
    game: str
    number: int
    """Its place among the game's entries, from 0."""
    entry: int
    """The id of the ruling that made it."""
    at: datetime
    deed: Deed
    race: int | None
    """The race whose ending gave it, and takes it back if that ending is undone."""
    struck_by: int | None = None


class CareerBook:
    def __init__(
        self, game: Game, key: Callable[[str], str], entries: Iterable[CareerEntry]
    ) -> None:
        self._game = game
        self._key = key
        self.entries = list(entries)
        self._by_race: dict[int | None, list[CareerEntry]] = defaultdict(list)
        for entry in self.entries:
            self._by_race[entry.race].append(entry)
        self.careers = self.rebuilt()

    def rebuilt(self, without: Collection[CareerEntry] = (), before: int | None = None) -> Careers:
        """Raises Illegal if a later deed depends on what is left out, or on the names."""
        careers, left_out = self._game.careers(self._key), {entry.number for entry in without}
        for entry in self.entries[:before]:
            if entry.struck_by is None and entry.number not in left_out:
                careers.learn(entry.deed)
        return careers

    def given_by(self, race: int) -> list[CareerEntry]:
        return [entry for entry in self._by_race[race] if not entry.struck_by]

    def write(
        self, events: Sequence[Event], entry: int, at: datetime, race: int | None
    ) -> list[CareerEntry]:
        deeds = [event for event in events if isinstance(event, Deed)]
        for deed in deeds:
            self.careers.learn(deed)
        written = [
            CareerEntry(self._game.name, number, entry, at, deed, race)
            for number, deed in enumerate(deeds, len(self.entries))
        ]
        self.entries += written
        self._by_race[race] += written
        return written


_COMMAND_MARK = re.compile(r"(?<![^\s(])!(?=[A-Za-z])")


class Past:
    """What was ruled before, looked up only when it is wanted. This one is empty."""

    def facts(self) -> Iterable[Fact]:
        return ()

    def forgotten(self) -> Forgotten:
        return Forgotten()

    def last_race_number(self) -> int:
        return 0

    def last_ruling_id(self) -> int:
        return 0

    def latest_race(self, channel: str) -> Race | None:
        return None

    def race_opened_by(self, entry: int) -> Race | None:
        return None

    def live_channels(self) -> list[str]:
        return []

    def latest_channel(self) -> str | None:
        return None

    def latest_game(self) -> str | None:
        return None

    def sheets_of(self, game: str, season: str) -> list[Sheet]:
        return []

    def career_entries(self, game: str) -> list[CareerEntry]:
        return []


class Changes(Struct):
    """What has been ruled and not yet stored. An audit stores nothing, and reports from here."""

    rulings: list[Ruling] = []
    facts: list[Fact] = []
    races: dict[int, Race] = {}
    results: list[Sheet] = []
    """The races that are from a spreadsheet."""
    career_entries: list[CareerEntry] = []


class League:
    """Players, seasons, careers and the races in hand: all that is derived from a journal."""

    def __init__(self, settings: Settings, past: Past | None = None) -> None:
        self.settings = settings
        self.past = past = past or Past()
        self.players = Players()
        self.seasons = Seasons(self.players.key)
        self.names = Names(self)
        self.changes = Changes()
        self.last_ruling_id = past.last_ruling_id()
        self._numbers: dict[int, int] = {}
        self._last_number = past.last_race_number()
        self._races: dict[str, Race | None] = {}
        self._live_channels: set[str] | None = None
        self._career_books: dict[str, CareerBook] = {}
        for fact in past.facts():
            self._learn(fact)

    def with_prefix(self, message: str) -> str:
        """Messages are written with `!`, which a league may have changed."""
        prefix = self.settings.reading.prefix
        return message if prefix == "!" else _COMMAND_MARK.sub(prefix, message)

    @property
    def next_ruling_id(self) -> int:
        return self.last_ruling_id + 1

    def record(self, ruling: Ruling, race: Race | None) -> None:
        self.last_ruling_id = ruling.id
        self.changes.rulings.append(ruling)
        if race:
            race.add_to_record(ruling)
            self.changes.races[race.number] = race

    def note(self, *facts: Fact) -> None:
        """Learns what the ruling in hand shows."""
        for fact in facts:
            if not isinstance(fact, Profile) or self.seasons.is_news(fact):
                self._learn(fact := replace(fact, entry=self.next_ruling_id))
                self.changes.facts.append(fact)

    def _learn(self, fact: Fact) -> None:
        self.players.learn(fact)
        self.seasons.learn(fact)
        self.names.learn(fact)

    def relink(self, link: Link) -> None:
        """Raises Illegal, and changes nothing, if the careers could not have been lived so."""
        books = [self.career_book(game) for game in GAMES.values()]
        before = self.players.link_of(link.name)
        self.players.learn(link)
        try:
            rebuilt = [book.rebuilt() for book in books]
        except Illegal:
            self.players.learn(before if before.name == link.name else replace(link, player=""))
            raise
        for book, careers in zip(books, rebuilt, strict=True):
            book.careers = careers
        self.note(link)

    # Races

    def race_in(self, channel: str) -> Race | None:
        """A channel's latest race."""
        if channel not in self._races:
            self._races[channel] = self.past.latest_race(channel)
        return self._races[channel]

    def race_opened_by(self, entry: int) -> Race | None:
        in_hand = (*self._races.values(), *self.changes.races.values())
        if own := next((race for race in in_hand if race and race.origin.entry == entry), None):
            return own
        stored = self.past.race_opened_by(entry)
        latest = stored and self.race_in(stored.channel)
        return latest if latest and latest.origin.entry == entry else stored

    def put_race(self, race: Race) -> None:
        """Takes a race that has just opened, or that takes the place of itself as it was."""
        latest = self.race_in(race.channel)
        if latest is None or latest.number == race.number or not race.record:
            self._races[race.channel] = race
            self._channels().add(race.channel)

    def races_under_way(self, at: datetime) -> list[Race]:
        self._live_channels = {c for c in self._channels() if (r := self.race_in(c)) and r.is_live}
        races = (self._races[channel] for channel in sorted(self._live_channels))
        return [race for race in races if race and not race.has_lapsed(at)]

    def _channels(self) -> set[str]:
        """Those whose latest race may still be under way."""
        if self._live_channels is None:
            self._live_channels = set(self.past.live_channels())
        return self._live_channels

    def number_for(self, entry: int) -> int:
        """A race keeps its number, however often it is ruled on."""
        return self._numbers.get(entry) or self._last_number + 1

    def keep_numbers(self, numbers: dict[int, int]) -> None:
        """Takes the numbers that races had before they are ruled on again, by opening entry."""
        self._numbers = numbers
        self.take_number(max(numbers.values(), default=0))

    def take_number(self, number: int) -> None:
        self._last_number = max(self._last_number, number)

    @property
    def season(self) -> str:
        """The one that a race which starts now is in."""
        return self.seasons.named(self.settings.season or self.seasons.current).name

    def sheets_of(self, game: str, season: str) -> list[Sheet]:
        """A season's races in the order that they were run, stored yet or not."""
        in_hand = (*self.changes.results, *(race.sheet() for race in self.changes.races.values()))
        own = (sheet for sheet in in_hand if (sheet.game, sheet.terms.season) == (game, season))
        sheets = {sheet.number: sheet for sheet in (*self.past.sheets_of(game, season), *own)}
        return sorted(sheets.values(), key=lambda sheet: sheet.opening)

    def terms(self, game: str) -> Terms:
        return Terms(self.season, self.settings.switches_for(game), GAMES[game].rules_version)

    # Careers

    def career_book(self, game: Game) -> CareerBook:
        if game.name not in self._career_books:
            entries = self.past.career_entries(game.name)
            self._career_books[game.name] = CareerBook(game, self.players.key, entries)
        return self._career_books[game.name]

    def careers(self, game: Game) -> Careers:
        return self.career_book(game).careers

    def write_deeds(
        self, game: Game, events: Sequence[Event], at: datetime, race: int | None = None
    ) -> None:
        written = self.career_book(game).write(events, self.next_ruling_id, at, race)
        self.changes.career_entries += written

    def rehearsal(self) -> "League":
        """A league with the same players and careers, in which nothing matters."""
        return League(self.settings, _Rehearsed(self))


class _Rehearsed(Past):
    def __init__(self, league: League) -> None:
        self._league = league

    def facts(self) -> Iterable[Fact]:
        every = (*self._league.past.facts(), *self._league.changes.facts)
        return [fact for fact in every if not isinstance(fact, Profile)]

    def forgotten(self) -> Forgotten:
        return self._league.past.forgotten()

    def career_entries(self, game: str) -> list[CareerEntry]:
        # Race numbers start again, and must not be taken for these.
        return [replace(e, race=None) for e in self._league.career_book(GAMES[game]).entries]
