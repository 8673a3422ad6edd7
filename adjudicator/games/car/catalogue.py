"""A league's tracks, cars and parts, and the starter set."""

from collections.abc import Callable
from functools import cache
from typing import Annotated, Any

import pyparsing as pp
from msgspec import Meta, Struct, field
from msgspec.structs import replace

from adjudicator.games.car import specs
from adjudicator.games.car.events import UnknownTrack
from adjudicator.games.car.ratings import Ratings, Stock
from adjudicator.games.play import Event, Illegal
from parsers.chat.terms import Problem, number
from parsers.declarations import Open
from parsers.text import NAME_LIMIT, excerpt, plain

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
        return _shelf("cars", self.cars)

    def parts_for_sale(self) -> dict[str, Stock]:
        return _shelf("parts", self.parts)


def with_track(opening: Open, catalogue: Catalogue) -> tuple[Open, list[Event]]:
    """A named track's parts are stored with the race, so that the league can change it later."""
    if "parts" in opening.setup:
        return opening, []
    wanted = opening.setup.get("track", "")
    for name, words in catalogue.tracks.items():
        if wanted.casefold() in ("", name.casefold()):
            setup = _read("tracks", name, words) | opening.setup | {"track": name}
            return replace(opening, setup=setup), []
    raise Illegal(UnknownTrack("P6", wanted, tuple(catalogue.tracks)))


def _shelf(table: str, entries: dict[str, str]) -> dict[str, Stock]:
    shelf = {}
    for name, words in entries.items():
        ratings = dict(_read(table, name, words))
        shelf[name.casefold()] = Stock(name, ratings.pop("price"), Ratings(**ratings))
    return shelf


_GRAMMARS: dict[str, Callable[[], pp.ParserElement]] = {
    "tracks": lambda: specs.track() + specs.difficulty(),
    "cars": lambda: specs.car(price=number("price", 0, 1_000_000)),
    "parts": lambda: specs.part(price=number("price", 0, 1_000_000)),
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
