"""A league's tracks, cars and parts, in words that are the same in chat and league.toml."""

import re
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any

import pyparsing as pp
from msgspec import Meta, Struct, field
from msgspec.structs import replace

from adjudicator.games.car.rules import SoundsLikeATrack, UnknownTrack
from adjudicator.games.car.track import Ratings, Stock
from adjudicator.games.play import Event, Illegal
from parsers.chat.terms import NUMBER, Problem, choice, fields, keyword, maybe, number, once
from parsers.declarations import Open
from parsers.text import NAME_LIMIT, excerpt, plain

MOST_PARTS = 100
RATINGS = ("accel", "top", "corner", "grip", "control")

_KINDS = r"(?:straight|corner|curve)\b"
_PART_BREAK = re.compile(rf"\s*[,;]\s*|\s+(?={_KINDS})", re.IGNORECASE)
_RANGES = {"top": (1, 2000), "corner": (-99, 99), "grip": (-99, 99), "control": (0, 999)}


def track_words() -> pp.ParserElement:
    """Gives `parts`, or else `track`, the name of one."""
    words = pp.Regex(
        r".+?(?=,? (?:deadline|difficulty|friendly|(?:double )?points|top [0-9]+)\b|$)",
        re.IGNORECASE,
    )
    return words.set_parse_action(_parts_or_name)


def difficulty_words() -> pp.ParserElement:
    return once(keyword("difficulty") + NUMBER("difficulty"))


def _parts_or_name(text: str, at: int, found: pp.ParseResults) -> None:
    words = found[0].strip('"“” ,')
    if "," not in words and not re.match(_KINDS, words, re.IGNORECASE):
        found["track"] = words
        return
    pieces = _PART_BREAK.split(words)
    if len(pieces) > MOST_PARTS:
        raise Problem(text, at, f"A track has at most {MOST_PARTS} parts.")
    parts = []
    for position, piece in enumerate(pieces, 1):
        if (part := _part(piece.lower())) is None:
            raise Problem(
                text,
                at,
                f'Part {position} of the track, "{piece[:20]}", should be like one of these: '
                "straight, straight uphill, corner 18, curve +2.",
            )
        parts.append(part)
    found["parts"] = parts


@cache
def _part(words: str) -> dict[str, Any] | None:
    try:
        part = _part_grammar().parse_string(words, parse_all=True).as_dict()
    except pp.ParseException:
        return None
    if "difficulty" in part:
        part |= {"relative": part["difficulty"][0] in "+-", "difficulty": int(part["difficulty"])}
    return part


@cache
def _part_grammar() -> pp.ParserElement:
    slope = choice("level", "uphill", "downhill")("slope")
    turn = choice("corner", "curve")("kind") + pp.Regex(r"[-+]?[0-9]{1,3}")("difficulty")
    return choice("straight")("kind") + pp.Opt(slope) | turn


def _seconds(low: float) -> pp.ParserElement:
    def check(text: str, at: int, found: pp.ParseResults) -> float:
        seconds = float(found[0].replace(",", "."))
        if not low <= seconds <= 99:
            raise Problem(text, at, f"accel must be from {low:g} to 99 seconds.")
        return seconds

    return pp.Regex(r"[-+]?[0-9]{1,9}(?:[.,][0-9]{1,2})?(?![\w.])").set_parse_action(check)


def car_words(**more: pp.ParserElement) -> pp.ParserElement:
    ratings = {word: maybe("speed") + number(word, *span) for word, span in _RANGES.items()}
    sdc = pp.Regex(r"[0-9]{1,5}(?:/[0-9]{1,5}){2}")
    return fields({**more, "accel": _seconds(0.1), **ratings, "sdc": sdc}, optional=("sdc",))


def part_words(**more: pp.ParserElement) -> pp.ParserElement:
    changes = {word: number(word, -999, 999) for word in _RANGES}
    return fields({**more, "accel": _seconds(-99), **changes}, optional=RATINGS)


# The catalogue, and its starter set


_TRACKS = {
    "oval": "straight, curve +1, straight, curve +2, straight, curve +1, straight, curve +2",
    "street": "straight, corner +2, straight, corner +4, curve +1, corner +3, straight",
    "hill": "straight uphill, curve +2, corner +3, straight downhill, corner +4, curve +2",
}
_CARS = {
    "hatch": "price 1000 accel 8 top 190 corner 5 grip 4 control 6",
    "coupe": "price 1000 accel 7 top 205 corner 4 grip 4 control 9",
    "muscle": "price 1000 accel 6 top 220 corner 3 grip 3 control 12",
}
_PARTS = {
    "turbo": "price 400 accel -1 control +1",
    "gearbox": "price 500 top +9",
    "tyres": "price 700 grip +1",
    "suspension": "price 700 corner +1",
    "stabiliser": "price 300 control -2",
}


class Catalogue(Struct, frozen=True):
    tracks: Annotated[
        dict[str, str],
        Meta(
            description="P6. Tracks for `!race car track NAME`, in the words of `!race`. "
            "A race that names none takes the first."
        ),
    ] = field(default_factory=_TRACKS.copy)
    cars: Annotated[
        dict[str, str],
        Meta(description="P21. Cars to `!buy`. Each may add its S.D.C., such as sdc 100/80/90."),
    ] = field(default_factory=_CARS.copy)
    parts: Annotated[
        dict[str, str], Meta(description="P21. Parts to `!buy`, and how each changes a car.")
    ] = field(default_factory=_PARTS.copy)

    def __post_init__(self) -> None:
        for table, starters in (("tracks", _TRACKS), ("cars", _CARS), ("parts", _PARTS)):
            for name, words in getattr(self, table).items():
                if words != starters.get(name):
                    _read(table, name, words)

    def cars_for_sale(self) -> dict[str, Stock]:
        return _shelf("cars", *self.cars.items())

    def parts_for_sale(self) -> dict[str, Stock]:
        return _shelf("parts", *self.parts.items())


def with_track(opening: Open, catalogue: Catalogue) -> tuple[Open, list[Event]]:
    """A named track's parts are stored with the race, so that the league can change it later."""
    if "parts" in opening.setup:
        return opening, []
    wanted = opening.setup.get("track", "")
    for name, words in catalogue.tracks.items():
        if wanted.casefold() in ("", name.casefold()):
            setup = _read("tracks", name, words) | opening.setup | {"track": name}
            others = {other.casefold() for other in catalogue.tracks if other != name}
            is_misleading = not wanted and opening.name.casefold() in others
            remarks: list[Event] = [SoundsLikeATrack("P6", opening.name)] if is_misleading else []
            return replace(opening, setup=setup), remarks
    raise Illegal(UnknownTrack("P6", wanted, tuple(catalogue.tracks)))


@cache
def _shelf(table: str, *entries: tuple[str, str]) -> dict[str, Stock]:
    shelf = {}
    for name, words in entries:
        ratings = dict(_read(table, name, words))
        shelf[name.casefold()] = Stock(name, ratings.pop("price"), Ratings(**ratings))
    return shelf


_GRAMMARS: dict[str, Callable[[], pp.ParserElement]] = {
    "tracks": lambda: track_words() + difficulty_words(),
    "cars": lambda: car_words(price=number("price", 0, 1_000_000)),
    "parts": lambda: part_words(price=number("price", 0, 1_000_000)),
}


@cache
def _read(table: str, name: str, words: str) -> dict[str, Any]:
    key = f"{table}.{excerpt(name)}"
    if len(name) > NAME_LIMIT:
        raise ValueError(f"{key}: A name has at most {NAME_LIMIT} characters.")
    try:
        entry = _GRAMMARS[table]().parse_string(plain(words), parse_all=True).as_dict()
    except Problem as problem:
        raise ValueError(f"{key}: {problem.msg}") from None
    except pp.ParseBaseException as error:
        raise ValueError(f'{key} cannot be read at "{excerpt(error.line[error.loc :])}".') from None
    if "track" in entry:
        raise ValueError(f"{key} must list its parts, such as: straight, corner +3.")
    return entry
