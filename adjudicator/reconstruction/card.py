"""What a moderator knows of a race that its log does not say: from options, or a TOML card."""

import re
from datetime import date, datetime, time
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from adjudicator.errors import BadInput
from adjudicator.race.race import MOST_RACERS
from parsers.commands import read_placings
from parsers.text import NAME_LIMIT, YEARS, excerpt, plain


class Card(Struct, frozen=True, forbid_unknown_fields=True):
    race: str = ""
    """In the words of `!race`."""
    start: str = field(default="", name="from")
    end: str = field(default="", name="to")
    racers: tuple[str, ...] = ()
    announced: str = ""
    stats: dict[str, str | list[str]] = {}
    """By racer, in the words of `!register`."""
    aliases: dict[str, str] = {}
    corrections: dict[int, str] = {}
    """By line: "ignore", or a host command to give after it."""


def read_card(path: Path) -> Card:
    from adjudicator.settings.toml import parse

    values: dict[str, Any] = parse(path).unwrap()
    values |= {key: str(values[key]) for key in ("from", "to") if key in values}
    try:
        return _checked(msgspec.convert(values, Card, str_keys=True))
    except msgspec.ValidationError as error:
        raise BadInput(f"{path}: {excerpt(str(error).replace('`$.', '`'))}.") from None
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def _checked(card: Card) -> Card:
    """A mistake that is found now can be put down to the card's file."""
    for text in (card.start, card.end):
        Cut.of(text, is_end=False)
    return replace(
        card,
        racers=tuple(map(_name, card.racers)),
        stats={_name(racer): words for racer, words in card.stats.items()},
        aliases={_name(name): _name(player) for name, player in card.aliases.items()},
    )


def _name(written: str) -> str:
    if not 0 < len(name := plain(written)) <= NAME_LIMIT:
        raise BadInput(f'"{excerpt(written)}": a name has from 1 to {NAME_LIMIT} characters.')
    return name


def read_announcement(text: str) -> dict[str, int | None]:
    """Each racer's place, from the words of `!result`."""
    try:
        placings = read_placings(plain(text))
    except ValueError as error:
        usage = '--announced takes the racers in order, such as "Wren, Tam = Bo, Kit dnf".'
        raise BadInput(f"{error} {usage}".strip()) from None
    if len(placings) > MOST_RACERS:
        raise BadInput(f"--announced takes at most {MOST_RACERS} racers.")
    return {placing.racer: placing.place for placing in placings}


class Cut(Struct, frozen=True):
    """One end of the part of a log to read: a line, or a time with or without its date."""

    line: int = 0
    day: date | None = None
    clock: time | None = None

    @classmethod
    def of(cls, text: str, *, is_end: bool) -> "Cut | None":
        if not text or re.fullmatch(r"\d{1,18}", text):
            return cls(int(text)) if text else None
        found = re.fullmatch(
            r"(\d{4}-\d\d-\d\d)?[ T]?(?:(\d\d?):(\d\d)(?::(\d\d))?)?", text.strip()
        )
        try:
            if not found:
                raise ValueError(text)
            day, *given = found.groups()
            # An end takes in all of the minute, or the day, that it names.
            filled = zip(given, (23, 59, 59) if is_end else (0, 0, 0), strict=False)
            hour, minute, second = (int(part or rest) for part, rest in filled)
            if day and int(day[:4]) not in YEARS:
                raise ValueError(day)
            return cls(0, date.fromisoformat(day) if day else None, time(hour, minute, second))
        except ValueError:
            raise BadInput(
                f'"{excerpt(text)}" is no place in a log. '
                'Give a line number, 20:15 or "2026-03-07 20:15".'
            ) from None

    def moment(self, day: date) -> datetime:
        assert self.clock is not None
        return datetime.combine(self.day or day, self.clock)
