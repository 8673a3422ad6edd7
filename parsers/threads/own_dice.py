"""A league's own dice bots and add-ons: their wordings, and the settings that one would need."""

import re
from collections.abc import Iterable, Iterator, Sequence

from parsers.context import Conventions
from parsers.formats.catalogue import OWN
from parsers.messages import Author, Roll
from parsers.near_rolls import roll_template, setting
from parsers.text import plain
from parsers.threads.posts import Platform
from parsers.wordings import NAME, Wording, Wordings

_MOST_SUGGESTED = 5
_EMPHASIS = re.compile(r"[*`]|\|\|")


def dice_wording(template: str) -> Wording:
    """A bot or an add-on may name the roller by a mention, or not at all."""
    return Wording(OWN, template, implied={"name": ""}, name=rf"<@\d+>|{NAME}")


class OwnDice:
    """Reads rolls in the league's wordings, and keeps what it would take to count any others."""

    def __init__(self, platform: Platform, conventions: Conventions) -> None:
        self._conventions = conventions
        templates = (*conventions.dice_wordings, *(w.template for w in conventions.wordings))
        self.wordings = Wordings(map(dice_wording, templates))
        self._trusted_names = set(map(_letters, platform.bot_names))
        self._strangers: dict[str, Author] = {}
        self._suggested: dict[str, Wording] = {}
        self._sources: dict[str, None] = {}
        self._hopeless: dict[str, str] = {}

    def read(self, text: str) -> Roll | None:
        """A bot may put only some numbers in bold, so a wording need not have any emphasis."""
        return self.wordings.read(plain(text)) or self.wordings.read(_bare(text))

    def is_impostor(self, bot: Author) -> bool:
        """Whether a bot that is not trusted has the name of one that is."""
        return not self._trusted_names.isdisjoint(map(_letters, (bot.account, bot.nickname)))

    def note_stranger(self, bot: Author) -> None:
        self._strangers[bot.id] = bot

    def note_wording(self, source: str, text: str, names: Iterable[str], is_owned: bool) -> bool:
        """Takes a roll that no wording reads, and says whether one could.

        `names` are those that it may give its roller, and `is_owned` that it need give none.
        """
        source, text = plain(source), _bare(text)
        if any(wording.read(text) for wording in self._suggested.values()):
            return True
        template = roll_template(text, map(_bare, names), dice_wording)
        wording = dice_wording(template) if template else None
        if not wording:
            self._hopeless[source] = "show one die and its number in a few words"
        elif not (is_owned or "{name}" in wording.template):
            self._hopeless[source] = "say whose it is"
        else:
            if len(self._suggested) < _MOST_SUGGESTED:
                self._suggested[wording.template] = wording
                self._sources[source] = None
            return True
        return False

    def advice(self) -> Iterator[str]:
        """Each setting ends its note, and keeps what the league has."""
        impostors = [bot for bot in self._strangers.values() if self.is_impostor(bot)]
        others = [bot for bot in self._strangers.values() if bot not in impostors]
        bots = [*self._conventions.dice_bots, *(bot.id for bot in others)]
        if others:
            names = " and ".join(plain(bot.account) for bot in others)
            yield (
                f"A bot called {names} seems to roll dice that do not count. If it is your dice "
                f"bot, and players cannot make it repeat their words, {_put('dice_bots', bots)}"
            )
        for bot in impostors:
            yield (
                f"A bot called {plain(bot.account)} has a trusted dice bot's name but not its id, "
                "so it may be an impostor, and its rolls do not count. Only if it is your own "
                f"copy, {_put('dice_bots', [*bots, bot.id])}"
            )
        if self._suggested:
            templates = [*self._conventions.dice_wordings, *self._suggested]
            yield (
                f"Rolls from {' and '.join(self._sources)} are in a wording that is not known. "
                f"If {{value}} is where the result is, {_put('dice_wordings', templates)}"
            )
        for source, lack in self._hopeless.items():
            yield (
                f"What seems a roll from {source} does not {lack}, so no setting can make it "
                "count. Roll in another way, or have a host enter it with !rolled."
            )


def _put(key: str, values: Sequence[str]) -> str:
    return f"put this in league.toml: {setting(key, values)}"


def _letters(name: str) -> str:
    return "".join(filter(str.isalpha, name.casefold()))


def _bare(text: str) -> str:
    return plain(_EMPHASIS.sub("", text))
