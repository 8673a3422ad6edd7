"""What each destination has been sent. What it is owed follows from the rulings made since."""

from typing import NamedTuple

from sqlite_utils import Database

from parsers.declarations import Adjust, Alias, Season, Unalias

_TABLE_ACTS = {kind.__name__ for kind in (Adjust, Alias, Season, Unalias)}


class Message(NamedTuple):
    message_id: str
    digest: str
    created: float


class Owed(NamedTuple):
    up_to: int
    races: list[int]
    questions: list[str]
    tables_changed: bool


class Outbox:
    def __init__(self, db: Database) -> None:
        self._db = db

    def register(self, destination: str, name: str) -> None:
        """A new destination is owed nothing from before today."""
        sql = "insert or ignore into destinations select ?, ?, coalesce(max(id), 0) from rulings"
        self._db.execute(sql, [destination, name])

    def owed(self, destination: str) -> Owed:
        since = self._db.table("destinations").get(destination)["posted_to"]
        sql = """
            select id, race, kind, json_extract(act, '$.topic') from rulings
            where id > ? and not imported
        """
        rulings = self._db.execute(sql, [since]).fetchall()
        return Owed(
            up_to=max((ruling_id for ruling_id, *_ in rulings), default=since),
            races=sorted({race for _, race, _, _ in rulings if race}),
            questions=sorted({topic for *_, topic in rulings if topic}),
            tables_changed=any(kind in _TABLE_ACTS for _, _, kind, _ in rulings),
        )

    def settle(self, destination: str, owed: Owed) -> None:
        sql = "update destinations set posted_to = ? where id = ?"
        self._db.execute(sql, [owed.up_to, destination])

    def messages(self, destination: str, prefix: str) -> dict[str, Message]:
        """By key, of those whose key starts so."""
        sql = """
            select key, message_id, digest, created from messages
            where destination = :destination and key >= :prefix and key < :prefix || '~'
        """
        found = self._db.execute(sql, {"destination": destination, "prefix": prefix})
        return {key: Message(*message) for key, *message in found}

    def note(self, destination: str, key: str, message: Message) -> None:
        sql = "insert or replace into messages values (?, ?, ?, ?, ?)"
        self._db.execute(sql, [destination, key, *message])
