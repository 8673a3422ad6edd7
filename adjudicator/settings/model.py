"""Every setting, with its default and the words that explain it in league.toml."""

import os
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal
from zlib import crc32

import msgspec
from msgspec import Meta, Struct

from adjudicator.games.catalogue import GAMES, GameFiles, dialects_with, games_with
from adjudicator.games.game import Game
from parsers.chat.grammar import Grammar
from parsers.chat.speech import Conventions
from parsers.chat.wordings import RollWording
from parsers.logs.catalogue import OWN
from parsers.logs.format import Format
from parsers.logs.shapes import own_format
from parsers.text import NAME_LIMIT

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
            description='Who may give host commands, such as ["Host_1", "Host_2"]. '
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
            description="Lines of a log that are not read already: speech, with a {name}, "
            'and the lines that rolls are on, as in ["{time} {name}> {text}", "{time} ** {text}"].'
        ),
    ] = ()
    chat_shapes: Annotated[
        tuple[Text, ...],
        Meta(
            description="How your Minecraft server shows chat, if it is not read already, such as "
            '["{rank} {name}: {text}"]. `adjudicator check LOG` suggests one.'
        ),
    ] = ()
    private_tags: Annotated[
        tuple[Text, ...],
        Meta(
            description="The tags of other Minecraft channels that have members only, such as "
            '["Council"]. Nothing under them is read.'
        ),
    ] = ()
    roll_tags: Annotated[
        tuple[Text, ...],
        Meta(
            description="Tags that your Minecraft server puts on a roll, though not on the "
            'roller\'s chat, such as ["Red"]. Never name an operator here.'
        ),
    ] = ()
    nicknames: Annotated[
        bool,
        Meta(
            description="Whether your Minecraft server shows a nickname after a rank, and not "
            "the account. Hosts must then give their commands out of character."
        ),
    ] = False
    encoding: Annotated[
        str,
        Meta(
            max_length=40,
            description='The code page of text that is not UTF-8, such as "cp1251". Left blank, '
            "it is this computer's.",
        ),
    ] = ""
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


class Publishing(Struct, frozen=True):
    """The league's web site."""

    name: Annotated[
        str,
        Meta(
            max_length=NAME_LIMIT,
            description='What the league is called on its site, such as "The Karosgrad Cup". Left '
            "blank, it is named after its game.",
        ),
    ] = ""
    site: Annotated[
        str,
        Meta(
            max_length=1000,
            description="A folder in which `adjudicator watch` keeps the site up to date, after "
            'each race and correction. "site" is one inside the league\'s own folder.',
        ),
    ] = ""

    def folder_for(self, league: Path) -> Path | None:
        return league / os.path.expanduser(self.site) if self.site else None  # noqa: PTH111


_NOT_KEPT = ("logs", "raced", *Publishing.__struct_fields__)
"""What bears on no ruling, and so is not stored with an entry."""

SECTIONS: dict[str, tuple[type[Struct], ...]] = {
    "Hosts and chat": (Reading,),
    "The site": (Publishing,),
    "Rules of every game": (Switches,),
    **{game.title: (game.switches, game.catalogue) for game in GAMES.values()},
}


def _tags(written: tuple[str, ...]) -> frozenset[str]:
    return frozenset(tag.strip("[]() ").casefold() for tag in written)


@lru_cache(32)
def grammar_for(prefix: str, files: GameFiles = (), raced: GameFiles = ()) -> Grammar:
    return Grammar(dialects_with(files, raced), prefix)


class Settings:
    """A league's settings and game files, with whatever the command line adds to them."""

    def __init__(self, values: dict[str, Any] | None = None) -> None:
        self.values = values or {}
        self.game_files: GameFiles = tuple(sorted(self.values.get("games", {}).items()))
        self._raced: GameFiles = self.values.get("raced", ())
        self._sections: dict[type[Struct], Any] = {}
        self._in_full: dict[type[Struct], dict[str, Any]] = {}
        self.reading = msgspec.convert(self.values, Reading)
        self.switches = msgspec.convert(self.values, Switches)
        self.season: str = self.values.get("season", "")
        """The one that `--season` puts races in, whatever is current."""
        self.given_hosts: Sequence[str] = self.values.get("given_hosts", ())
        """The hosts who were named along with the source that is being read."""
        reading = self.reading
        self.conventions = Conventions(
            wordings=tuple(RollWording(OWN, template) for template in reading.roll_wordings),
            dice_bots=reading.dice_bots,
            party_dice=reading.party_dice,
            dice_wordings=reading.dice_wordings,
            me=reading.me,
            prefix=reading.prefix,
            encoding=reading.encoding,
            line_shapes=reading.line_shapes,
            chat_shapes=reading.chat_shapes,
            private_tags=_tags(reading.private_tags),
            roll_tags=_tags(reading.roll_tags),
            nicknames=reading.nicknames,
        )

    @cached_property
    def games(self) -> Mapping[str, Game]:
        """Those in which a race can be opened."""
        return games_with(self.game_files)

    @cached_property
    def publishing(self) -> Publishing:
        return msgspec.convert(self.values, Publishing)

    @cached_property
    def grammar(self) -> Grammar:
        return grammar_for(self.reading.prefix, self.game_files, self._raced)

    @cached_property
    def own_format(self) -> Format | None:
        return own_format(self.reading.line_shapes) if self.reading.line_shapes else None

    @cached_property
    def reading_checksum(self) -> int:
        """A checksum of the settings that could change what is read on a line."""
        conventions = msgspec.structs.replace(self.reading, logs=(), hosts=(), dice="")
        return crc32(msgspec.json.encode(conventions))

    @cached_property
    def snapshot(self) -> str:
        """JSON with every switch spelt out, so that no later default changes what it means."""
        each = map(self.switches_for, GAMES.values())
        switches = {key: it for own in each for key, it in own.items()}
        values = self.values | switches
        values = {key: it for key, it in values.items() if key not in _NOT_KEPT}
        return msgspec.json.encode(values, order="sorted").decode()

    def of_game(self, game: Game) -> tuple[Any, Any]:
        """A game's own switches, and its catalogue."""
        for kind in (game.switches, game.catalogue):
            if kind not in self._sections:
                self._sections[kind] = msgspec.convert(self.values, kind)
        return self._sections[game.switches], self._sections[game.catalogue]

    def __or__(self, changes: dict[str, Any]) -> "Settings":
        return Settings(self.values | changes)

    def with_raced(self, files: GameFiles) -> "Settings":
        """Settings whose grammar also has the calls of the game files that races have kept."""
        raced = tuple(file for file in files if file not in self.game_files)
        return self if raced == self._raced else self | {"raced": raced}

    def with_hosts(self, hosts: tuple[str, ...]) -> "Settings":
        known = {host.casefold(): host for host in self.reading.hosts + hosts}
        return self | {"hosts": list(known.values())}

    def given(self, hosts: tuple[str, ...], **others: str) -> "Settings":
        """With the hosts, and any other values, that were given along with a source."""
        changes = {"given_hosts": hosts, **others}
        return self.with_hosts(hosts) | {key: it for key, it in changes.items() if it}

    def with_hosts_of(self, other: "Settings") -> "Settings":
        """These very settings, unless the others name a host that these lack."""
        hosts = dict.fromkeys((*self.reading.hosts, *other.reading.hosts))
        given = dict.fromkeys((*self.given_hosts, *other.given_hosts))
        if hosts.keys() == set(self.reading.hosts) and given.keys() == set(self.given_hosts):
            return self
        return self | {"hosts": list(hosts), "given_hosts": list(given)}

    def switches_for(self, game: Game) -> dict[str, Any]:
        """All that a race of this game is run under, defaults included, to be stored with it."""
        if game.switches not in self._in_full:
            own, _ = self.of_game(game)
            switches = msgspec.to_builtins(self.switches) | msgspec.to_builtins(own)
            self._in_full[game.switches] = {"dice": self.reading.dice, **switches}
        return dict(self._in_full[game.switches])
