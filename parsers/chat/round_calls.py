"""A host calling out the start or a round."""

import re
from functools import lru_cache

from parsers.chat import cues
from parsers.declarations import Declaration

NEXT = -1
"""The number of a round that is called without one."""


class RoundCall(Declaration, frozen=True):
    number: int


class StartCall(Declaration, frozen=True):
    is_plain: bool
    """False for a "Go!", which may as well be a cheer."""


_UNITS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
).split()
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
).split()
_TENS = {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50}
_VALUES = _TENS | {word: at for words in (_UNITS, _ORDINALS) for at, word in enumerate(words, 1)}

_SPELT = rf"(?:{'|'.join(_VALUES)})(?: (?:{'|'.join(_UNITS[:9] + _ORDINALS[:9])}))?"
_ALL = "all|everyone|everybody|racers|folks|guys|people"
_LEAD_IN = (
    rf"(?:(?:ok|okay|k|alright|all right|right|so|and|now|then|{_ALL}|on to|onto|time for|begin"
    r"|start|starting|this is|it's|here's|roll for|rolls for|go for|ready for|the) )*"
)
_URGING = rf"(?: (?:{_ALL}|go|let's go|begins?|starts?|now|please|pls|then|roll\b.*))*"
# What comes before a round that is only being talked about.
_ABOUT = "in|of|after|before|since|until|till|from|by|during|at|was|that|won|lost|missed|his|her|my"

_NUMBERED = re.compile(
    rf"(?:(?P<before>\S+(?: the| a)?) )?(?:(?:round|rnd|rd|r|turn(?! 1\b| one)) ?(?:number |no )?"
    rf"(?P<after>\d{{1,3}}|{_SPELT})|(?P<ordinal>{_SPELT}|\d{{1,3}}(?:st|nd|rd|th)) round)"
    rf"{_URGING}$"
)
_TALK = re.compile(rf"(?:{_ABOUT}|bursts?|pits?)\b|\S+ a$")
_UNNUMBERED = re.compile(
    rf"{_LEAD_IN}(?:(?:next|new|another|last|final) (?:round|turn|rolls?)|next|roll(?: again)?)"
    rf"(?: (?:{_ALL}|go|roll|now|please|pls))*"
)
_START = re.compile(
    rf"{_LEAD_IN}(?:(?:ready|get|set|steady|on your marks|[321]|three|two|one) )*"
    r"(?:(?P<plain>(?:they|we|you)(?:'?re| are) off|(?:off|away) (?:they|we|you) go|lights out"
    r"|(?:let )?the race (?:is on|begins?|starts)|start rolling)"
    r"\b(?! (?:to|for|the)\b).*|go+(?: go+)*)"
)
_SENTENCE = re.compile(r"([^.!?]+)([.!?]*)")
_BREAK = re.compile(r'[,;"“”…—–()\[\]|]|:(?! ?\d)| - (?!\d)')
_WORD = re.compile(r"[\w']+")

NAMES_A_ROUND = re.compile(r"(?i)\bround|\br[0-9]")
ROUND_CUES = (
    cues.word("round"),
    cues.classed(cues.classes({b"r": b"Rr", b"0": b"0123456789"}), b"r0", b"."),
)
"""Where there are commands, only a call that has one of these is listened for."""
CUES = (
    *map(cues.word, ("roll", "turn", "next", "race", "lights out")),
    *map(cues.closing_word, ("go", "off")),
    *(cues.word_in(short, rb"\w+ ?\d") for short in ("rd", "rnd")),
    *ROUND_CUES,
)


@lru_cache(4096)
def read_call(text: str) -> RoundCall | StartCall | None:
    """A call may stand among other words, as in "Wren leads on two! Next round, all"."""
    statements = (said for said, end in _SENTENCE.findall(text[-500:]) if "?" not in end)
    clauses = [
        " ".join(_WORD.findall(clause.lower().replace("’", "'"))).strip("'")
        for said in statements
        for clause in _BREAK.split(said)
    ]
    if numbers := list(filter(None, map(_number_in, clauses))):
        return RoundCall(numbers[-1])
    starts = list(filter(None, map(_START.fullmatch, clauses)))
    if any(start["plain"] for start in starts):
        return StartCall(is_plain=True)
    if any(map(_UNNUMBERED.fullmatch, clauses)):
        return RoundCall(NEXT)
    return StartCall(is_plain=False) if starts and _START.fullmatch(clauses[-1] or "go") else None


def _number_in(clause: str) -> int:
    starts = (word.start() for word in _WORD.finditer(clause))
    found = next(filter(None, (_NUMBERED.match(clause, at) for at in starts)), None)
    if not found or _TALK.match(found["before"] or ""):
        return 0
    number = found["after"] or found["ordinal"]
    digits = re.match(r"\d+", number)
    return int(digits[0]) if digits else sum(_VALUES[word] for word in number.split())
