"""Roll wordings, written as plain templates such as `{name} threw {value} on a d{sides}`."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property, lru_cache

from parsers.declarations import dice_in
from parsers.messages import YOU, Roll
from parsers.text import NAME_LIMIT, plain

ACCOUNT = r"[.*]?[A-Za-z0-9_]{1,16}"
# No marker of typed text fits in a name, so nothing typed after one can pass for a roll.
NAME = rf'(?![\s"“(])[^:：<>\[\]*»›➤➢►▶▸→➜]{{1,{NAME_LIMIT}}}?(?<!\s)'

_PLACEHOLDERS = {
    "name": NAME,
    "account": r"[^\s/()]{1,32}",
    "bracket": r"[^:)]{0,100}?",
    "value": r"-?[0-9]{1,10}",
    "low": r"-?[0-9]{1,10}",
    "sides": r"-?[0-9]{1,10}",
    "dice": r"[0-9]{0,4}[dD][0-9]{1,10}[-+*!0-9A-Za-z ]{0,20}?",
    "faces": r"[-+*(),0-9\[\] ]{1,200}?",
    "any": r"[^:]{0,100}?",
}
PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
_ONE_DIE = re.compile(r"1?d([0-9]+)", re.IGNORECASE)
_WILDCARD_LIMIT = 2
_LONGEST_COPY = 400
has_digit = re.compile(r"[0-9]").search
# Quotes, emphasis and a chat plugin's full stop, and any tags or log heading that were copied too.
_DRESSING = re.compile(
    r'[“"*_`]*+(?P<tags>(?:[\[<][^\]>]{0,60}+[\]>]:? ?)*+)'
    r'(?P<words>.*?)(?:[.”"*_`]|[\[<]/\w+[\]>])*'
)
_TAGS = re.compile(r" ?\[[^\]]{0,60}+\]")
_PARTICLES = frozenset("af al bin da de del der di du el la le of the van von y".split())
_NO_NAMES = frozenset(
    "i you he she we they it who someone somebody nobody everyone and but so if when why how "
    "because then now also just wow lol omg haha oh ugh ok okay hey wait look yes no yesterday "
    "apparently".split()
)


class TemplateError(ValueError):
    """A template that cannot describe a roll or a line."""


class RollWording:
    """One way in which a game or a plugin prints a roll."""

    def __init__(
        self,
        kind: str,
        template: str,
        *,
        verified: bool = False,
        implied: Mapping[str, str] | None = None,
        name: str = NAME,
        in_order: bool | None = None,
    ) -> None:
        """`implied` gives the name or the dice, for a template that leaves them out.

        `in_order` says whether the source shows several dice as they fell, if that is known.
        """
        self._in_order = in_order
        self._placeholders = _PLACEHOLDERS | {"name": name}
        self._implied = dict(implied or {})
        self.kind = kind
        self.template = template
        self._verified = verified
        self._parts = PLACEHOLDER.split(plain(template).removesuffix("."))
        needed = [("name",), ("value",), ("sides", "dice")]
        check_fields([*self._parts[1::2], *self._implied], _PLACEHOLDERS, needed)
        self.keyword = _keyword(" ".join(self._parts[::2]).lower())
        """A word that every such roll holds, to search a log's bytes by."""
        self._phrases = tuple(filter(None, self._parts[::2]))

    def read(self, text: str) -> Roll | None:
        """The roll, if the whole text is one."""
        for phrase in self._phrases:
            if phrase not in text:
                return None
        found = self._whole.fullmatch(text)
        return self._roll(found) if found else None

    def find(self, text: str) -> Roll | None:
        """The roll, if the whole text is one, however it is capitalised."""
        folded = text.lower()
        for phrase in self._phrases:
            if phrase.lower() not in folded:
                return None
        found = self._in_any_case.fullmatch(text)
        return self._roll(found) if found else None

    def unverified(self) -> "RollWording":
        """The same wording, for a source in which a player might be able to print it."""
        other = copy(self)
        other._verified = False
        return other

    @cached_property
    def _whole(self) -> re.Pattern[str]:
        return re.compile(self._pattern() + r"\.?")

    @cached_property
    def _in_any_case(self) -> re.Pattern[str]:
        return re.compile(self._whole.pattern, re.IGNORECASE)

    def _pattern(self) -> str:
        pattern = re.escape(self._parts[0])
        for field, literal in zip(self._parts[1::2], self._parts[2::2], strict=True):
            if field == "any":
                # Past its closing bracket it could take in the mark before what a player typed.
                pattern += r"[^:)]{0,100}?" if literal[:1] == ")" else self._placeholders[field]
            elif f"(?P<{field}>" in pattern:
                pattern += f"(?P={field})"
            else:
                pattern += f"(?P<{field}>{self._placeholders[field]})"
            pattern += re.escape(literal)
        return pattern

    def _roll(self, found: re.Match[str]) -> Roll:
        fields = self._implied | found.groupdict()
        name = fields["name"]
        verified = self._verified and is_account(name)
        value, dice, faces = int(fields["value"]), _dice(fields), _faces(fields)
        if not (1 < len(faces) == dice_in(dice)[0] and sum(faces) == value):
            faces = ()
        # A source that sorts its dice could not have shown them so.
        is_mixed = list(faces) not in (sorted(faces), sorted(faces, reverse=True))
        in_order = bool(faces) and (is_mixed if self._in_order is None else self._in_order)
        return Roll(
            *(name, value, dice, self.kind, verified, fields.get("account", "")),
            faces=faces,
            in_order=in_order,
            bracket=fields.get("bracket", ""),
        )


class RollWordings:
    """The wordings in use, tried in order."""

    def __init__(self, wordings: Iterable[RollWording]) -> None:
        self._wordings = tuple(wordings)
        self.keywords = tuple(dict.fromkeys(wording.keyword for wording in self._wordings))
        self._has_keyword = re.compile("|".join(map(re.escape, self.keywords))).search
        self.read = lru_cache(4096)(self._read)  # A few racers roll the same few numbers.

    def _read(self, text: str) -> Roll | None:
        for wording in self._holding_keyword(text):
            if roll := wording.read(text):
                return roll
        return None

    def find(self, text: str, is_player: Callable[[str], bool] | None = None) -> Roll | None:
        """The roll that some typed text is nothing but. Talk about a roll is not one."""
        wordings = self._holding_keyword(text) if len(text) <= _LONGEST_COPY else ()
        if not (wordings and (dressed := _DRESSING.fullmatch(text))):
            return None
        words, last_tag = dressed["words"], "".join(dressed["tags"].rpartition("[")[1:])
        for bare in dict.fromkeys(
            (dressed["tags"] + words, words, last_tag + words, _TAGS.sub("", words))
        ):
            for wording in wordings:
                roll = wording.find(bare)
                if roll and (roll.name == YOU or _is_only_a_name(roll.name, is_player)):
                    return roll
        return None

    def _holding_keyword(self, text: str) -> Sequence[RollWording]:
        if not (has_digit(text) and self._has_keyword(folded := text.lower())):
            return ()
        return [wording for wording in self._wordings if wording.keyword in folded]


def _is_only_a_name(name: str, is_player: Callable[[str], bool] | None) -> bool:
    """False for "wow, Ann" and "I think Ann", which a wording's {name} would take whole."""
    words = name.split()
    if not words or (is_player and is_player(name)):
        return True
    if "," in name or words[0].casefold() in _NO_NAMES:
        return False
    if is_player and any(is_player(" ".join(words[at:])) for at in range(1, len(words))):
        return False
    return len(words) == 1 or all(word in _PARTICLES or not word.islower() for word in words)


@lru_cache(1024)
def is_account(name: str) -> bool:
    return re.fullmatch(ACCOUNT, name) is not None


def one_die(dice: str) -> str:
    """`d20` for any way of writing that. Anything else stays as written."""
    found = _ONE_DIE.fullmatch(dice)
    return f"d{int(found[1])}" if found else dice.replace("D", "d")


def _keyword(literals: str) -> str:
    """ASCII is best, since it is the same bytes in every encoding."""
    for kind in (r"[a-z]{3,}", r"[^\W\x00-\u024f]{2,}", r"[!-~]+"):
        if words := re.findall(kind, literals):
            return str(max(words, key=len))
    return ""


def check_fields(
    fields: list[str], known: Collection[str], needed: Iterable[tuple[str, ...]]
) -> None:
    if unknown := [field for field in fields if field not in known]:
        choices = ", ".join(f"{{{field}}}" for field in known)
        raise TemplateError(f"{{{unknown[0]}}} is not one of {choices}")
    for any_of in needed:
        if not any(field in fields for field in any_of):
            raise TemplateError(f"it has no {{{any_of[0]}}}")
    if fields.count("any") > _WILDCARD_LIMIT:
        raise TemplateError(f"it has {{any}} more than {_WILDCARD_LIMIT} times")


def _dice(fields: dict[str, str]) -> str:
    if "sides" in fields:
        low, sides = int(fields.get("low", 1)), int(fields["sides"])
        return f"d{sides}" if low == 1 else f"{low}-{sides}"
    return one_die(fields["dice"]) if _faces(fields) == (int(fields["value"]),) else fields["dice"]


def _faces(fields: dict[str, str]) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"-?[0-9]+", fields.get("faces", fields["value"]))))
