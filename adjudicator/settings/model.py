"""Every setting, with its default and the words that explain it in league.toml."""

from functools import cached_property
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from adjudicator.games.catalogue import GAMES
from parsers.context import Conventions
from parsers.formats.base import Format
from parsers.formats.catalogue import OWN
from parsers.text import NAME_LIMIT
from parsers.wordings import Wording

Text = Annotated[str, Meta(min_length=1, max_length=1000)]
Count = Annotated[int, Meta(ge=0, le=1_000_000)]


class Switches(Struct, frozen=True):
    """The switches that every game has."""

    rounds: Annotated[
        Literal["auto", "called"],
        Meta(
            description='G5. With "auto" a round opens as soon as the last one closes. With '
            '"called" it waits for the host\'s !next, so that a double roll cannot land in it.'
        ),
    ] = "auto"
    points: Annotated[
        tuple[Count, ...],
        Meta(description="C1. Championship points for first place, second place, and so on."),
    ] = (25, 18, 15, 12, 10, 8, 6, 4, 2, 1)
    drop_worst: Annotated[
        Count,
        Meta(
            description="C6. How many of each racer's worst scores a season leaves out. "
            "A missed race is a score of 0."
        ),
    ] = 0


class Reading(Struct, frozen=True):
    """Whose chat is read, and how."""

    hosts: Annotated[
        tuple[Text, ...],
        Meta(
            description='Who may give host commands, such as ["Marshal", "Wren_7"]. '
            "On Minecraft, name the account: anybody can rename a character."
        ),
    ] = ()
    me: Annotated[
        str,
        Meta(
            max_length=NAME_LIMIT,
            description='Whom Final Fantasy XIV calls "You", if the log does not say. '
            "Left blank, it is the race's host.",
        ),
    ] = ""
    logs: Annotated[
        tuple[Text, ...],
        Meta(
            description="What `adjudicator watch` follows when it is given no log or address. "
            r"Put a Windows path in single quotes: ['C:\Games\logs\latest.log']."
        ),
    ] = ()
    prefix: Annotated[
        str,
        Meta(
            pattern=r"^[!#$%&+,.;=?@^~-]{1,3}$",
            description="What chat commands start with: up to three of !#$%&+,-.;=?@^~",
        ),
    ] = "!"
    roll_wordings: Annotated[
        tuple[Text, ...],
        Meta(
            description="How your server prints a roll, if it is not read already, such as "
            '["{name} threw {value} on a d{sides}"]. `adjudicator check LOG` suggests one.'
        ),
    ] = ()
    line_shapes: Annotated[
        tuple[Text, ...],
        Meta(
            description="The lines of a log whose format is not known: speech, with a {name}, "
            'and the lines that rolls are on, as in ["{time} {name}> {text}", "{time} ** {text}"].'
        ),
    ] = ()
    dice_bots: Annotated[
        tuple[Text, ...],
        Meta(
            description="Other dice bots to trust: on IRC by nick, and on Discord or a forum by "
            'user id, as in ["Sopel", "123456789012345678"].'
        ),
    ] = ()
    dice_selectors: Annotated[
        tuple[Text, ...],
        Meta(
            description="What your forum's dice add-on puts a roll in, as CSS selectors such as "
            '["span.dice-roll"]. Name only markup that members cannot write themselves.'
        ),
    ] = ()
    dice_wordings: Annotated[
        tuple[Text, ...],
        Meta(
            description="How such a bot or add-on words a roll, if it does not name the roller "
            'or only mentions them, as in ["Rolled {dice}: {value}"].'
        ),
    ] = ()
    party_dice: Annotated[
        bool,
        Meta(description="Whether Final Fantasy XIV's /dice counts. A player can type the same."),
    ] = False
    dice: Annotated[
        str,
        Meta(
            description='G2. The one kind of roll that counts. With "first", each race keeps to '
            "the kind of its first roll. `adjudicator check LOG` names the kinds in a log."
        ),
    ] = "first"


SECTIONS: dict[str, tuple[type[Struct], ...]] = {
    "Hosts and chat": (Reading,),
    "Rules of every game": (Switches,),
    **{game.title: (game.switches, game.catalogue) for game in GAMES.values()},
}


class Settings:
    def __init__(self, values: dict[str, Any] | None = None) -> None:
        self.values = values or {}
        self._of_games: dict[str, tuple[Any, Any]] = {}
        self.reading = msgspec.convert(self.values, Reading)
        self.switches = msgspec.convert(self.values, Switches)
        wordings = tuple(Wording(OWN, template) for template in self.reading.roll_wordings)
        reading = self.reading
        self.conventions = Conventions(
            wordings, reading.dice_bots, reading.party_dice, reading.dice_wordings, reading.me
        )

    @cached_property
    def own_format(self) -> Format | None:
        if not self.reading.line_shapes:
            return None
        from parsers.formats.own import own_format

        return own_format(self.reading.line_shapes)

    def of_game(self, name: str) -> tuple[Any, Any]:
        """A game's own switches, and its catalogue."""
        if name not in self._of_games:
            kinds = SECTIONS[GAMES[name].title]
            switches, catalogue = (msgspec.convert(self.values, kind) for kind in kinds)
            self._of_games[name] = switches, catalogue
        return self._of_games[name]

    def __or__(self, changes: dict[str, Any]) -> "Settings":
        return Settings(self.values | changes)

    def with_hosts(self, hosts: tuple[str, ...]) -> "Settings":
        known = {host.casefold(): host for host in self.reading.hosts + hosts}
        return self | {"hosts": list(known.values())}

    def switches_for(self, game: str) -> dict[str, Any]:
        """All that a race of this game is run under, defaults included, to be stored with it."""
        own, _ = self.of_game(game)
        switches = msgspec.to_builtins(self.switches) | msgspec.to_builtins(own)
        return {"dice": self.reading.dice, **switches}
