"""Rolls in threads: what all bots and add-ons share, phpBB's add-on, and a league's own."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from msgspec.structs import replace

from parsers.chat.speech import Conventions
from parsers.chat.wordings import NAME, RollWording, RollWordings, one_die
from parsers.logs.catalogue import OWN
from parsers.logs.near_misses import roll_template, setting
from parsers.messages import ECHOED, NO_REQUEST, TAMPERED, Author, Imitation, Roll
from parsers.text import plain
from parsers.threads.posts import Platform

T = TypeVar("T", bound=Roll | Imitation)

WORDS = (
    ":game_die:",
    "🎲",
    "request:",
    "roll:",
    "⟵",
    " => ",
    " = `",
    "**total",
    "total:",
    "result",
)
"""What is typed to look like a known wording holds one of these."""
UNSURE = Imitation("", 0, "", ECHOED)
"""A roll in a known wording, which a player's own text could have put there."""

_FLATS = r"(?:[-+][0-9]{1,9})*"
_PLAIN = re.compile(
    r"(?P<before>(?:[-+]?[0-9]{1,9})?(?:[-+][0-9]{1,9})*\+)?"
    rf"(?P<count>[0-9]{{0,4}})[dD](?P<sides>[0-9]{{1,9}})(?P<after>{_FLATS})"
)
_SIGNED = re.compile(r"[-+]?[0-9]+")
_FACES = re.compile(r"[0-9]{1,9}(?:, [0-9]{1,9})*")

_DIE = r"(?P<dice>\d{0,4}d\d{1,6})"
_FACE = r"\*{0,2}(?P<value>\d{1,6})\*{0,2}(?:, [\d*]{1,10}){0,20}"
_BONUS = r"(?: ?[-+] ?\d{1,9}){0,5}"
_TOTAL = r"[`*]{0,2} ?-?\d{1,9} ?[`*]{0,2}"
_MAIDENS_ASK = rf"Request: `?\[?{_DIE}{_BONUS}\]?`?"
_MAIDENS_ROLL = rf"Roll: `?\[{_FACE}\]`?{_BONUS} (?:=|Result:) {_TOTAL}"
_AROUND = r"""[\s*_|`"'“”„«»]{0,6}"""
_LOOKALIKES = tuple(
    re.compile(rf"{_AROUND}{shape}[.!]?{_AROUND}\.?", re.IGNORECASE)
    for shape in (
        rf"(?:(?:<?@.{{1,32}} (?::game_die:|🎲) )?(?:Result:|\*\*[^*]{{1,100}}(?:\*\*:|:\*\*)) )?"
        rf"{_DIE} \({_FACE}\){_BONUS}(?: = {_TOTAL}| \**Total\**:\** {_TOTAL})?",
        rf"\({_DIE} \({_FACE}\){_BONUS} = {_TOTAL}\)",
        rf"(?:.{{1,50}} )?{_MAIDENS_ASK} {_MAIDENS_ROLL}(?: Reason: .*)?",
        rf".{{1,32}} {_MAIDENS_ROLL} {_MAIDENS_ASK}",
        rf"(?:'.{{1,100}}', )?{_TOTAL} ⟵ \[{_FACE}\] ?{_DIE}{_BONUS}",
        rf"(?::game_die:|🎲) ?{_FACE}",
        rf"(?:\d+: )?{_DIE}{_BONUS} => {_FACE} => {_TOTAL}",
    )
)
_ROLL_WORD = re.compile(r"(?i)\b(?:roll(?:s|ed)?|thr[eo]ws?|result|total)\b|⟵|🎲|:game_die:")
_ANY_DIE = re.compile(r"(?i)\b\d*d\d+")
_RANGE = re.compile(r"\bout of \d+|\(1 ?(?:-|to) ?\d+\)|\b\d+-sided")
_MENTION = re.compile(r"<@\d+>")
_COMPLAINT = re.compile(r"(?i)\b(?:error|invalid|usage)\b")


def natural(
    kind: str, expression: str, faces: Sequence[int] | None, total: int, *, in_order: bool
) -> Roll:
    """A roll of plain dice without its flat modifiers, or else of the dice as they were written.

    `faces` is None for a wording that shows only the total.
    """
    written = re.sub(r" ?([-+]) ?", r"\1", " ".join(expression.split()))
    found = _PLAIN.fullmatch(written)
    # To Dice Maiden, `+d20` is a roll with advantage, and only its faces would show that.
    if not found or (faces is None and found["before"]):
        return Roll("", total, written[:20], kind, verified=True)
    count, sides = int(found["count"] or 1), int(found["sides"])
    value = total - sum(map(int, _SIGNED.findall((found["before"] or "") + found["after"])))
    if faces is not None and (len(faces), sum(faces)) != (count, value):
        return Roll("", total, f"{written[:20]}?", kind, verified=True)
    roll = Roll("", value, one_die(f"{count}d{sides}"), kind, verified=True)
    return replace(roll, faces=tuple(faces), in_order=in_order) if faces and count > 1 else roll


def faces_in(shown: str) -> list[int]:
    """The numbers in a list such as `14, **20**, 3`. There are none if any is marked otherwise."""
    bare = shown.replace("*", "")
    return list(map(int, bare.split(", "))) if _FACES.fullmatch(bare) else []


def by(author: Author, roll: T) -> T:
    return replace(roll, name=author.nickname, author=author)


def for_whom(roller: Author | None, bot: Author, roll: Roll | Imitation) -> Roll | Imitation:
    """The roll as its roller's. If nobody is known to have asked for it, it cannot count."""
    if roller:
        return by(roller, roll)
    is_real = isinstance(roll, Roll)
    return by(bot, Imitation("", roll.value, roll.dice, NO_REQUEST) if is_real else roll)


def lookalike(text: str) -> Imitation | None:
    """The roll that a line imitates, if it is nothing but a bot's or an add-on's wording."""
    found = next(filter(None, (shape.fullmatch(text) for shape in _LOOKALIKES)), None)
    return found and Imitation("", int(found["value"]), one_die(found.groupdict().get("dice", "")))


def names_a_die(text: str) -> bool:
    return bool(_ANY_DIE.search(text) or _RANGE.search(text))


def seems_a_roll(text: str) -> bool:
    """Whether a bot's words give a number for a die or a roll, in any wording."""
    has_number = re.search(r"\d", _ANY_DIE.sub("", _MENTION.sub("", text)))
    is_about_dice = names_a_die(text) or _ROLL_WORD.search(text)
    return bool(is_about_dice and has_number and not _COMPLAINT.search(text))


# phpBB's dice add-on, which writes `1d20 => 14 => 14` in a box that no player can type.

FANCYDICE = "fancydice"
FANCYDICE_BOX = "div.dicebox"

_BOX = re.compile(
    r"(?:\d+: )?(?P<expression>[-+*/\w ]{1,40}) => (?P<terms>[-+]?\d{1,9}(?:, [-+]?\d{1,9})*) "
    r"=> (?P<total>-?\d{1,9})(?P<verdict>\D.*)?"
)
_UP_TO_THE_DICE = re.compile(r"([^d]*?)(\d{0,4})d", re.IGNORECASE)


def read_fancydice(text: str) -> Roll | Imitation | None:
    if not (found := _BOX.fullmatch(text)):
        return UNSURE if " => " in text else None  # Its expression may hold any text.
    # It lists the dice as they were rolled, among the flat modifiers.
    terms, faces = list(map(int, found["terms"].split(", "))), []
    if dice := _UP_TO_THE_DICE.match(found["expression"]):
        faces = terms[len(re.findall(r"\d+", dice[1])) :][: int(dice[2] or 1)]
    roll = natural(FANCYDICE, found["expression"], faces, int(found["total"]), in_order=True)
    # The word for a roll that was tampered with is in the forum's own language.
    return Imitation("", roll.value, roll.dice, TAMPERED) if found["verdict"] else roll


# A league's own dice bots and add-ons: their wordings, and the settings that one would need.

_MOST_SUGGESTED = 5
_EMPHASIS = re.compile(r"[*`]|\|\|")


def dice_wording(template: str) -> RollWording:
    """A bot or an add-on may name the roller by a mention, or not at all."""
    return RollWording(OWN, template, implied={"name": ""}, name=rf"<@\d+>|{NAME}")


class OwnDice:
    """Reads rolls in the league's wordings, and keeps what it would take to count any others."""

    def __init__(self, platform: Platform, conventions: Conventions) -> None:
        self._conventions = conventions
        templates = (*conventions.dice_wordings, *(w.template for w in conventions.wordings))
        self.wordings = RollWordings(map(dice_wording, templates))
        self._trusted_names = set(map(_letters, platform.bot_names))
        self._strangers: dict[str, Author] = {}
        self._suggested: dict[str, RollWording] = {}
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
