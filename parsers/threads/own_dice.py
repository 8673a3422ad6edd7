"""A league's own dice bots and add-ons: their wordings, and the settings that one would need."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from parsers.context import Conventions
from parsers.formats.catalogue import OWN
from parsers.messages import Author, Roll
from parsers.text import plain
from parsers.threads.posts import Platform
from parsers.wordings import NAME, TemplateError, Wording, Wordings

_MOST_SUGGESTED, _LONGEST = 5, 300
_EMPHASIS = re.compile(r"[*`]|\|\|")
_NUMBER = r"-?[0-9]{1,9}"
_PIECE = (
    r"(?P<dice>(?<!\w)(?P<count>[0-9]{0,4})[dD](?P<faces_each>[0-9]{1,9})"
    r"(?P<flat>(?: ?[-+] ?[0-9]{1,9}){0,2})(?!\w))"
    r"|(?P<range>(?<!\w)1 ?(?:-|–|to|and|\.\.) ?|out of |(?<=[0-9])/)(?P<sides>[0-9]{1,9})"
    r"|(?P<sided>[0-9]{1,9})(?=-sided)"
    rf"|(?P<numbers>(?<![\w-]){_NUMBER}(?:(?:, ?| \+ ){_NUMBER})*(?!\w))"
    r"|(?P<brace>[{}])"
)
_BEFORE_A_RESULT = re.compile(r"(?i)(?:=|→|->|total|result|got|rolled|rolls)\W{0,3}(?:an? )?$")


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
        wording = _wording_for(text, names) if len(text) <= _LONGEST else None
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
    return f"put this in league.toml: {key} = {json.dumps(values, ensure_ascii=False)}"


def _letters(name: str) -> str:
    return "".join(filter(str.isalpha, name.casefold()))


def _bare(text: str) -> str:
    return plain(_EMPHASIS.sub("", text))


def _wording_for(text: str, names: Iterable[str]) -> Wording | None:
    """A wording that reads this roll, and is likely to read the bot's others."""
    known = sorted(filter(None, set(map(_bare, names))), key=len, reverse=True)
    name = "|".join([r"<@\d+>", *(rf"(?<!\w){re.escape(each)}(?!\w)" for each in known)])
    pieces = list(re.finditer(f"(?P<name>{name})|{_PIECE}", text))
    die = next((p for p in pieces if p["dice"]), None)
    die = die or next((p for p in pieces if p["sides"] or p["sided"]), None)
    if not (die and (result := _result_among(pieces, die))):
        return None
    roller = next((piece[0] for piece in pieces if piece["name"]), None)
    has_faces, template, done = not die["dice"], "", 0
    for piece in pieces:
        if piece["name"] or piece["brace"]:
            field = "{name}" if piece[0] == roller else "{any}"
        elif piece[0] == die[0] and not piece["numbers"]:
            field = "{dice}" if die["dice"] else (die["range"] or "") + "{sides}"
        elif not piece["numbers"]:
            field = piece[0]
        elif piece is not result and not has_faces and _adds_up(piece, die, result):
            field, has_faces = "{faces}", True
        else:
            field = "{value}" if piece[0] == result[0] else "{any}"
        template, done = template + text[done : piece.start()] + field, piece.end()
    # A date or an id is several numbers in a row, and a wording may have few wildcards.
    template = re.sub(r"\{any\}(?:[^:{]{0,40}\{any\})+", "{any}", template + text[done:])
    try:
        wording = dice_wording(template)
    except TemplateError:
        return None
    return wording if wording.read(text) else None


def _result_among(pieces: Sequence[re.Match[str]], die: re.Match[str]) -> re.Match[str] | None:
    """The number that the dice could show, and that is most like a result."""
    count, flat = int(die["count"] or 1), _sum(die["flat"] or "")
    sides = int(die["faces_each"] or die["sides"] or die["sided"])
    single = [p for p in pieces if p["numbers"] and re.fullmatch(_NUMBER, p[0])]
    possible = [p for p in single if count <= int(p[0]) - flat <= count * sides]
    uses = Counter(piece[0] for piece in possible)

    def likeness(piece: re.Match[str]) -> tuple[int, ...]:
        before = piece.string[: piece.start()]
        is_announced = bool(_BEFORE_A_RESULT.search(before))
        distance = 0 if is_announced else abs(piece.start() - die.end())
        return not before.endswith("#"), uses[piece[0]], is_announced, -distance, piece.start()

    return max(possible, key=likeness, default=None)


def _adds_up(faces: re.Match[str], die: re.Match[str], result: re.Match[str]) -> bool:
    return int(result[0]) - _sum(faces[0]) in (0, _sum(die["flat"] or ""))


def _sum(numbers: str) -> int:
    return sum(map(int, re.findall(_NUMBER, numbers.replace("- ", "-"))))
