"""A league as the referee sees it, and what the referee has changed in it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from operator import itemgetter

from msgspec import Struct
from msgspec.structs import replace

from adjudicator.games.career import Careers, Deed
from adjudicator.games.game import Game
from adjudicator.games.play import Event, Illegal
from adjudicator.journal.entries import Entry
from adjudicator.journal.forgotten import Forgotten
from adjudicator.league.names import Names
from adjudicator.league.players import Fact, Link, Players
from adjudicator.league.questions import Question, Questions
from adjudicator.league.seasons import Profile, Seasons
from adjudicator.race.race import Race
from adjudicator.race.replay import of_result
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
    slot: int
    """Where it counts. An award that a correction gives goes where the race's first ones were."""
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

    def follow(self, game: Game) -> None:
        """Sums the deeds again if the league's house rules for these careers have changed."""
        if game.careers is not self._game.careers:
            self._game = game
            self.careers = self.rebuilt()

    def rebuilt(
        self, without: Iterable[CareerEntry] = (), adding: Iterable[Deed] = (), slot: int = 0
    ) -> Careers:
        """Raises Illegal if a later deed depends on what is changed, or on the names."""
        careers, left_out = self._game.careers(self._key), {entry.number for entry in without}
        standing = (e for e in self.entries if e.struck_by is None and e.number not in left_out)
        deeds = [*((entry.slot, entry.deed) for entry in standing), *((slot, it) for it in adding)]
        for _, deed in sorted(deeds, key=itemgetter(0)):
            careers.learn(deed)
        return careers

    def given_by(self, race: int) -> list[CareerEntry]:
        """All that a race has ever given, struck or not."""
        return self._by_race.get(race, [])

    def write(
        self, deeds: Iterable[Deed], entry: int, at: datetime, race: int | None, slot: int | None
    ) -> list[CareerEntry]:
        first = len(self.entries)
        written = [
            CareerEntry(
                self._game.family, number, entry, at, deed, race, first if slot is None else slot
            )
            for number, deed in enumerate(deeds, first)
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

    def ruling_on(self, entry: Entry) -> Ruling:
        raise KeyError(entry.id)

    def latest_race(self, channel: str) -> Race | None:
        return None

    def race_numbered(self, number: int) -> Race | None:
        return None

    def live_channels(self) -> list[str]:
        return []

    def latest_channel(self) -> str | None:
        return None

    def latest_game(self) -> str | None:
        return None

    def games(self) -> dict[str, Game]:
        """Each game from a file that has been raced, as it last was."""
        return {}

    def sheets_of(self, game: str, season: str) -> list[Sheet]:
        return []

    def career_entries(self, game: str) -> list[CareerEntry]:
        return []

    def questions(self, race: int) -> list[Question]:
        return []


class Changes(Struct):
    """What has been ruled and not yet stored. An audit stores nothing, and reports from here."""

    rulings: list[Ruling] = []
    amended: list[Ruling] = []
    """Those that have been struck or replaced."""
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
        self._raced = past.games()
        self.players = Players()
        self.seasons = Seasons(self.players.key)
        self.questions = Questions(past.questions)
        self.names = Names(self)
        self.changes = Changes()
        self.next_ruling_id = past.last_ruling_id() + 1
        self._numbers: dict[int, int] = {}
        self._last_number = past.last_race_number()
        self._races: dict[str, Race | None] = {}
        self._live_channels: set[str] | None = None
        self._career_books: dict[str, CareerBook] = {}
        for fact in past.facts():
            self._learn(fact)

    @property
    def games(self) -> Mapping[str, Game]:
        """Those of its settings, and those that it has raced and whose files have gone."""
        games = self.settings.games
        if self._raced.keys() <= games.keys():
            return games
        return {**games, **{name: it for name, it in self._raced.items() if name not in games}}

    @property
    def career_games(self) -> list[Game]:
        """One game for each set of careers."""
        return [game for game in self.games.values() if game.family == game.name]

    def with_prefix(self, message: str) -> str:
        """Messages are written with `!`, which a league may have changed."""
        prefix = self.settings.reading.prefix
        return message if prefix == "!" else _COMMAND_MARK.sub(prefix, message)

    @property
    def last_ruling_id(self) -> int:
        return self.next_ruling_id - 1

    def record(self, ruling: Ruling, race: Race | None) -> None:
        self.next_ruling_id = ruling.id + 1
        self.changes.rulings.append(ruling)
        if race:
            race.add_to_record(ruling)
            self.changes.races[race.number] = race

    def ruling_on(self, entry: Entry) -> Ruling:
        """The first that was made on an entry which counted."""
        unsaved = self.changes.rulings
        if not unsaved or entry.ruling < unsaved[0].id:
            return self.past.ruling_on(entry)
        later = unsaved[entry.ruling - unsaved[0].id :]
        return next(r for r in later if r.origin.entry == entry.id and r.origin.via != "deadline")

    def unrecord(self, first: int, race: Race) -> None:
        """Drops the rulings from one on, which were made on a copy of a race that stays."""
        del self.changes.rulings[first - self.next_ruling_id :]
        self.changes.amended[:] = [ruling for ruling in self.changes.amended if ruling.id < first]
        self.next_ruling_id, self.changes.races[race.number] = first, race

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
        books = [self.career_book(game) for game in self.career_games]
        before = self.players.link_of(link.name)
        self.players.learn(link)
        try:
            rebuilt = [book.rebuilt() for book in books]
            if debts := [debt for careers in rebuilt for debt in careers.write_offs()]:
                raise Illegal(debts[0])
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

    def race_numbered(self, number: int) -> Race | None:
        if race := self.changes.races.get(number):
            return race
        typed = (of_result(sheet, []) for sheet in self.changes.results if sheet.number == number)
        stored = next(typed, None) or self.past.race_numbered(number)
        latest = stored and self.race_in(stored.channel)
        return latest if latest and latest.number == number else stored

    def is_latest(self, race: Race) -> bool:
        latest = self.race_in(race.channel)
        return latest is not None and latest.number == race.number

    def put_race(self, race: Race, *, is_new: bool = False) -> None:
        """Takes a race that has just opened, or that takes the place of itself as it was."""
        if is_new:
            self._raced[race.game.name] = race.game
        if is_new or self.is_latest(race):
            self._races[race.channel] = race
            self._channels().add(race.channel)

    def races_under_way(self, at: datetime) -> list[Race]:
        self._live_channels = {c for c in self._channels() if (r := self.race_in(c)) and r.is_live}
        races = (self._races[channel] for channel in sorted(self._live_channels))
        return [race for race in races if race and not race.pace.has_lapsed(at)]

    def _channels(self) -> set[str]:
        """Those whose latest race may still be under way."""
        if self._live_channels is None:
            self._live_channels = set(self.past.live_channels())
        return self._live_channels

    @property
    def last_race_number(self) -> int:
        return self._last_number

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
        given = self.settings.season
        return self.seasons.named(given).name if given else self.seasons.current

    def sheets_of(self, game: str, season: str) -> list[Sheet]:
        """A season's races in the order that they were run, stored yet or not."""
        in_hand = (*self.changes.results, *(race.sheet() for race in self.changes.races.values()))
        own = (sheet for sheet in in_hand if (sheet.game, sheet.terms.season) == (game, season))
        sheets = {sheet.number: sheet for sheet in (*self.past.sheets_of(game, season), *own)}
        return sorted(sheets.values(), key=lambda sheet: sheet.opening)

    def terms(self, game: Game) -> Terms:
        switches = self.settings.switches_for(game)
        return Terms(self.season, switches, game.rules_version, game_file=game.file)

    # Careers

    def career_book(self, game: Game) -> CareerBook:
        family = game.family
        own = self.settings.games.get(family, game)
        game = own if own is game or own.family == family else game  # A name may go to another.
        if (book := self._career_books.get(family)) is None:
            entries = self.past.career_entries(family)
            book = self._career_books[family] = CareerBook(game, self.players.key, entries)
        book.follow(game)
        return book

    def careers(self, game: Game) -> Careers:
        return self.career_book(game).careers

    def write_deeds(
        self, game: Game, events: Sequence[Event], at: datetime, race: int | None = None
    ) -> None:
        if not (events and (deeds := [it for it in events if isinstance(it, Deed)])):
            return
        book = self.career_book(game)
        for deed in deeds:
            book.careers.learn(deed)
        self.changes.career_entries += book.write(deeds, self.next_ruling_id, at, race, None)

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
        book = self._league.career_book(self._league.games[game])
        return [replace(entry, race=None) for entry in book.entries]
