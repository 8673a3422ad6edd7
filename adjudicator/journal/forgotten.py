"""The names that a league has forgotten, which it knows only by their salted checksums."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from adjudicator.journal.entries import Entry
from adjudicator.journal.naming import Kind, in_words, size_of, swapped
from adjudicator.settings.model import Settings

T = TypeVar("T")

_QUALIFIER = re.compile(r"(?<=.)(?:@| \(| #\d).*")
_NAMES_IN_SETTINGS = "hosts", "given_hosts", "me", "season"


class ForgottenName(Struct, frozen=True):
    """One name, in any letter case, and what stands in its place."""

    salt: str
    checksum: str
    size: int
    """How many words it has, so that it can be looked for in a sentence."""
    placeholder: str

    @classmethod
    def of(cls, name: str, salt: str, placeholder: str) -> "ForgottenName":
        return cls(salt, _checksum(name, salt), size_of(name), placeholder)


class Forgotten:
    """Puts placeholders for forgotten names. With none, it gives back whatever it is given."""

    def __init__(self, names: Iterable[ForgottenName] = (), others: Iterable[str] = ()) -> None:
        """`others` are left alone where they hold a forgotten name, as Wren Ashby holds Wren."""
        self.names = list(dict.fromkeys(names))
        self._placeholders = {name.checksum: name.placeholder for name in self.names[::-1]}
        self._salts = {name.salt for name in self.names}
        self._sizes = {name.size for name in self.names}
        others = (*others, *self._placeholders.values())
        self._others = frozenset(unqualified(name).casefold() for name in others)
        self.placeholder_of = lru_cache(2**16)(self._placeholder_of)
        self._in_settings = lru_cache(64)(self.in_settings)

    def _placeholder_of(self, name: str) -> str | None:
        found = (self._placeholders.get(_checksum(name, salt)) for salt in self._salts)
        return next(filter(None, found), None)

    def masked(self, value: T, kind: Kind = "words") -> T:
        """Some text, or anything that holds names, without the forgotten ones."""
        return swapped(value, self._swap, kind) if self.names else value

    def _swap(self, kind: Kind, text: str, _owner: str) -> str:
        if kind == "player" and (name := unqualified(text).casefold()) not in self._others:
            self._others |= {name}  # A new set, since another thread may be reading the old.
        return in_words(text, self._sizes, lambda name, _: self.placeholder_of(name), self._others)

    def mask(self, entry: Entry) -> None:
        author = entry.speaker.author
        placeholder = author and self.placeholder_of(author.account)
        if author and placeholder and not self.placeholder_of(author.nickname):  # It is a new one.
            author = replace(author, nickname=placeholder)
            entry.speaker = replace(entry.speaker, name=placeholder, author=author)
        entry.speaker, entry.act = self.masked(entry.speaker), self.masked(entry.act)
        entry.reason, entry.on_behalf = self.masked((entry.reason, entry.on_behalf))
        entry.settings = self._in_settings(entry.settings)

    def in_settings(self, settings: Settings) -> Settings:
        values = {key: settings.values[key] for key in _NAMES_IN_SETTINGS if key in settings.values}
        masked = {
            key: self.masked(it, "title" if key == "season" else "player")
            for key, it in values.items()
        }
        return settings if masked == values else settings | masked


def unqualified(name: str) -> str:
    """A player's name without the world, place or account that tells them from a namesake."""
    return _QUALIFIER.sub("", name)


def _checksum(name: str, salt: str) -> str:
    from hashlib import sha256

    return sha256(f"{salt} {name.casefold()}".encode(errors="replace")).hexdigest()
