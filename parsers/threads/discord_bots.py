"""What Discord's dice bots say. Each prints some of a player's own text around the roll."""

import re
from collections.abc import Iterator, Sequence

from parsers.messages import Imitation, Roll
from parsers.threads.dice import for_whom, natural
from parsers.threads.posts import Answering, Post

IDS = {
    "261302296103747584": "avrae",
    "572301609305112596": "dice-maiden",
    "240732567744151553": "rollem",
}

_TOTAL = r"(?P<total>-?\d{1,9})"
_FACE = r"\*{0,2}(\d{1,9})\*{0,2}"
# The comment comes first and may hold anything, so only the last expression is the bot's own.
_AVRAE = re.compile(
    r"<@(?P<roller>\d+)>  ?(?::game_die:|🎲)\n\*\*(?P<comment>(?s:.*))(?:\*\*:|:\*\*) "
    rf"(?P<expression>.+)\n\*\*Total(?:\*\*:|:\*\*) {_TOTAL}"
)
_AVRAES_FACES = re.compile(r" \(([^()]*)\)")
_ANNOTATION = re.compile(r" ?\[[^\]]*\]")
# A name is too short to hold a whole roll, and a reason comes last. A label could hold one.
_DICE_MAIDEN = re.compile(
    r"(?:🎲 |:game_die: )?.{1,36}? Request: `\[?(?P<expression>[^`\n]+?)\]?` "
    r"(?:\*\*[^`*\n]*\*\*: (?!(?s:.*Roll:){2}))?"
    r"Roll: `\[(?P<faces>[^`\n]*)\]`(?: [-+] \d+)* (?:= \*\*|Result: `)"
    rf"{_TOTAL}(?:\*\*|`)(?s:(?: Reason: |\n\*Note: ).*)?"
)
_ROLLEM = re.compile(rf"` {_TOTAL} ` ⟵ (?P<expression>[^`'\n]+)")
_LABELLED = re.compile(rf"'(?s:.*)', {_ROLLEM.pattern}")
_ROLLEMS_FACES = re.compile(r"\[([^\]]*)\]")


def answer(post: Post, answering: Answering) -> Sequence[Roll | Imitation]:
    """A bot that the league has named may be a copy of any of the three."""
    own, text = IDS.get(post.author.id), post.content.strip()
    if own in (None, "avrae") and (found := _AVRAE.fullmatch(text)):
        roller = next((user for user in post.mentions if user.id == found["roller"]), None)
        return [for_whom(roller, post.author, _avrae(found))]
    rolls: list[Roll] = []
    if own in (None, "dice-maiden") and (found := _DICE_MAIDEN.fullmatch(text)):
        rolls.append(_roll("dice-maiden", found["expression"], [found["faces"]], found["total"]))
    elif own in (None, "rollem"):
        rolls += _rollem(text)
    return [for_whom(answering.author, post.author, roll) for roll in rolls]


def _avrae(found: re.Match[str]) -> Roll:
    expression = found["expression"]
    if "**" not in found["comment"]:  # Or else an annotation could hold the whole expression.
        expression = _ANNOTATION.sub("", expression)
    faces = _AVRAES_FACES.findall(expression)
    return _roll("avrae", _AVRAES_FACES.sub("", expression), faces, found["total"])


def _rollem(text: str) -> Iterator[Roll]:
    """A label may run over several lines, so after one only the last roll is sure."""
    lines = [_ROLLEM.fullmatch(line) for line in text.split("\n")]
    for found in filter(None, lines if all(lines) else [_LABELLED.fullmatch(text)]):
        expression = found["expression"]
        faces = _ROLLEMS_FACES.findall(expression)
        yield _roll("rollem", _ROLLEMS_FACES.sub("", expression), faces, found["total"])


def _roll(kind: str, expression: str, faces: list[str], total: str) -> Roll:
    face = re.fullmatch(_FACE, " ".join(faces))
    return natural(kind, expression, int(face[1]) if face else None, int(total))
