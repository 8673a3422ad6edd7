"""What each service is owed, which follows from the rulings, and what each destination was sent.

A service is such as Discord, and a destination is one webhook of it. So a webhook that replaces
another is owed what the other was.
"""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from sqlite_utils import Database

from adjudicator.race.acts import Correction
from adjudicator.store.rows import ACTS
from parsers import declarations as d

_CHANGES_TABLES = d.Adjust | d.Alias | d.EndSeason | d.Season | d.Unalias | Correction
_TABLE_ACTS = {tag for tag, kind in ACTS.items() if issubclass(kind, _CHANGES_TABLES)}
_CORRECTIONS = {tag for tag, kind in ACTS.items() if issubclass(kind, Correction)}
_OPENINGS = {tag for tag, kind in ACTS.items() if kind is d.Open}
_FOR_ONE_PLAYER = "help", "rules"
"""In a game's chat the host pastes the answer, so these are posted only in a thread."""
_NAMES = 0
"""Is owed in place of a race, when every message that shows a name may need an edit."""
_WATCHED_RACES = """
    select number from races
    where exists (select 1 from rulings where race = number and not imported)
"""


class Sent(NamedTuple):
    message_id: str
    """Blank if the service gave none, so that it cannot be edited."""
    digest: str
    created: float


class Question(NamedTuple):
    topic: str
    channel: str
    """Blank unless it was asked in a thread."""


class Owed(NamedTuple):
    up_to: int
    races: list[int]
    corrected: list[int]
    """Those that a host has corrected. That alone is no reason to post one that never was."""
    questions: dict[Question, int]
    """With the ruling that last asked."""
    tables_changed: bool
    names_changed: bool


class Outbox:
    def __init__(self, db: Database) -> None:
        self._db = db

    def register(self, service: str) -> None:
        """A new service is owed nothing from before today, apart from the races under way."""
        sql = "insert or ignore into services select ?, number from last_serial"
        self._db.execute(sql, [service])
        self._owe(service, self._races_under_way())

    def retire_all_but(self, connected: Collection[str]) -> None:
        """The others keep what they are owed, and are owed nothing that happens without them."""
        for (service,) in self._db.execute("select name from services").fetchall():
            if service not in connected:
                owed = self.owed(service)
                self._owe(service, [*owed.races, *owed.corrected, *self._races_under_way()])
                self._owe(service, [_NAMES] * owed.names_changed)
                self._db.execute("delete from services where name = ?", [service])

    def owe_names(self) -> None:
        """For a change of names that no ruling tells of."""
        services = "select name from services union select service from owed_races"
        for (service,) in self._db.execute(services).fetchall():
            self._owe(service, [_NAMES])

    def owe_edits_since(self, later: Database) -> None:
        """For a backup that replaces a later league, which has edited some of its messages."""
        services = [name for (name,) in self._db.execute("select name from services")]
        sent = "select digest, destination, key, message_id from messages where key like 'race %'"
        sql = """
            update messages set digest = ?1
            where destination = ?2 and key = ?3 and message_id = ?4 and digest != ?1
        """
        for message in later.execute(sent).fetchall():
            for service in services if self._db.execute(sql, message).rowcount else ():
                self._owe(service, [int(message[2].split()[1])])

    def _races_under_way(self) -> list[int]:
        sql = f"{_WATCHED_RACES} and status in ('open', 'running')"
        return [race for (race,) in self._db.execute(sql)]

    def _owe(self, service: str, races: Iterable[int]) -> None:
        for race in races:
            self._db.execute("insert or ignore into owed_races values (?, ?)", [service, race])

    def owed(self, service: str) -> Owed:
        """An import is owed only where it carries on a race that was being watched."""
        since = self._db.table("services").get(service)["posted_to"]
        sql = f"""
            select serial, race, kind, imported, json_extract(act, '$.topic'), coalesce(channel, '')
            from rulings left join logs on logs.id = log and thread != 'null'
            where serial > ? and (not imported or race in ({_WATCHED_RACES}))
            order by serial
        """
        rulings = self._db.execute(sql, [since]).fetchall()
        earlier = self._db.execute("select race from owed_races where service = ?", [service])
        corrected = {race for _, race, kind, *_ in rulings if race and kind in _CORRECTIONS}
        races = {race for _, race, *_ in rulings if race} - corrected
        races |= {
            race for _, race, kind, old, *_ in rulings if kind in _OPENINGS and race and not old
        }
        races |= {race for (race,) in earlier}
        kinds = {kind for _, _, kind, *_ in rulings}
        return Owed(
            up_to=self._db.execute("select number from last_serial").fetchone()[0],
            races=sorted(races - {_NAMES}),
            corrected=sorted(corrected),
            questions={
                Question(topic, channel): number
                for number, *_, topic, channel in rulings
                if topic and (channel or topic not in _FOR_ONE_PLAYER)
            },
            tables_changed=not kinds.isdisjoint(_TABLE_ACTS),
            names_changed=_NAMES in races or d.Rename.__name__ in kinds,
        )

    def settle(self, service: str, owed: Owed, *, but_for: Iterable[int]) -> None:
        with self._db.atomic():
            last = "select number from last_serial"  # A restore may have taken it back.
            sql = f"update services set posted_to = min(?, ({last})) where name = ?"
            self._db.execute(sql, [owed.up_to, service])
            sql = "delete from owed_races where service = ? and (race != ? or ?)"
            self._db.execute(sql, [service, _NAMES, owed.names_changed])
            self._owe(service, but_for)

    def pause(self, destination: str, until: float) -> None:
        """Stores a wait. One for only some of a destination's requests has a name of its own."""
        self._db.execute("insert or replace into pauses values (?, ?)", [destination, until])

    def paused_until(self, destination: str) -> float:
        sql = "select coalesce(max(until), 0) from pauses where destination = ?"
        return float(self._db.execute(sql, [destination]).fetchone()[0])

    def messages(self, destination: str, prefix: str) -> dict[str, Sent]:
        """By key, of those whose key starts so."""
        sql = """
            select key, message_id, digest, created from messages
            where destination = :destination and key >= :prefix and key < :prefix || '~'
        """
        found = self._db.execute(sql, {"destination": destination, "prefix": prefix})
        return {key: Sent(*message) for key, *message in found}

    def note(self, destination: str, key: str, message: Sent) -> None:
        sql = "insert or replace into messages values (?, ?, ?, ?, ?)"
        self._db.execute(sql, [destination, key, *message])
