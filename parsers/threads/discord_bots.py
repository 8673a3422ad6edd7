"""What Discord's dice bots say. Each prints some of a player's own text around the roll.

A bot's reader gives nothing for a wording that it does not know, which a league may then add.
So it gives UNSURE for whatever else could be a player's text.
"""

import re
from collections.abc import Callable, Sequence

from parsers.messages import Author, Imitation, Roll
from parsers.threads.dice import UNSURE, faces_in, for_whom, natural, seems_a_roll
from parsers.threads.posts import Answering, ThreadPost

AVRAE, DICE_MAIDEN, ROLLEM = "avrae", "dice-maiden", "rollem"
IDS = {
    "261302296103747584": AVRAE,
    "572301609305112596": DICE_MAIDEN,
    "240732567744151553": ROLLEM,
    "840409146738475028": ROLLEM,
}
NAMES = ("Avrae", "Dice Maiden", "rollem", "rollem-next")

Rolls = Sequence[Roll | Imitation]

_TOTAL = r"(?P<total>-?\d{1,9})"


def answer(post: ThreadPost, answering: Answering) -> Rolls:
    """The rolls in a bot's post. One that the league has named may be a copy of any of these."""
    own = IDS.get(post.author.id)
    for kind, read in _READERS.items():
        if own in (None, kind) and (rolls := read(post, answering)):
            return rolls
    return ()


def _theirs(rolls: Rolls, post: ThreadPost, roller: Author | None) -> Rolls:
    return [for_whom(roller, post.author, roll) for roll in rolls]


def _as_asked(answering: Answering) -> str | None:
    """The text of the message that is replied to, if it is still as the bot saw it."""
    request = answering.replied_to
    return request.content if request and not request.edited else None


# Avrae

# The comment comes first and may hold anything, so only the last expression is the bot's own.
_AVRAE = re.compile(
    r"<@(?P<roller>\d+)>  ?(?::game_die:|🎲)\n\*\*(?P<comment>(?s:.*))(?:\*\*:|:\*\*) "
    rf"(?P<expression>.+)\n\*\*Total(?:\*\*:|:\*\*) {_TOTAL}"
)
_REPEATS = re.compile(
    r"<@(?P<roller>\d+)>\n(?s:.*: )?Rolling (?P<count>\d{1,3}) iterations(?:, DC -?\d+)?\.\.\.\n"
    r"(?P<lines>(?:.*`\n)+)(?:\d+ successes, )?-?\d+ total\."
)
_REPEATED = re.compile(rf"(?P<expression>.+) = `{_TOTAL}`")
# An annotation with a bracket or a star in it could hide the start of the bot's own text.
_INLINE_ROLL = (
    r"(?P<expression>(?:[\w +*/%<>=!.-]|\[[^][()*`]*\]|(?<=\w )\([-\d*~,!> ]*\))++(?<= = ))"
    rf"`{_TOTAL}`"
)
_INLINE = re.compile(rf"(?P<before>.*?)\({_INLINE_ROLL}\)(?P<after>.*)")
_COMMENTED_INLINE = re.compile(rf"\*\*(?P<before>[^*]+)\*\*: {_INLINE_ROLL}(?P<after>)")
_AVRAES_MARKS = re.compile(r"\)\n\*\*Total\*\*: |\) = `\d")
_ECHO = re.compile(r".{1,32}:\s")
_AVRAES_FACES = re.compile(r" \(([^()]*)\)")
_ANNOTATION = re.compile(r" ?\[[^][]*\]")


def _avrae(post: ThreadPost, answering: Answering) -> Rolls:
    text = post.content.strip()
    if found := _AVRAE.fullmatch(text):
        # With a star in the comment, an annotation could hold the whole expression.
        rolls: Rolls = [_avraes_roll(found, trusts_annotations="**" not in found["comment"])]
    elif found := _REPEATS.fullmatch(text):
        lines = [_REPEATED.fullmatch(line) for line in found["lines"].split("\n")[:-1]]
        is_whole = all(lines) and len(lines) == int(found["count"])
        rolls = [_avraes_roll(line) for line in lines if line] if is_whole else [UNSURE]
    else:
        rolls = _inline(post, answering) or [UNSURE] * _could_be_an_echo(post, answering)
        return _theirs(rolls, post, answering.author)
    return _theirs(rolls, post, next((u for u in post.mentions if u.id == found["roller"]), None))


def _inline(post: ThreadPost, answering: Answering) -> Rolls:
    """Avrae's only replies are to `[[1d20]]`: a line for each, with the words around it.

    Each line has the bot's own roll or complaint, in brackets or after a comment. So a roll is
    the bot's if the line has no other brackets, or if the player typed no backtick.
    """
    asked = _as_asked(answering)
    if not _could_be_inline(post, asked):
        return ()
    is_innocent = asked is not None and "`" not in asked
    rolls = []
    for line in (line for line in post.content.split("\n") if " = `" in line):
        found = _COMMENTED_INLINE.fullmatch(line) or _INLINE.fullmatch(line)
        # All or none, or an edit could pick the one that counts.
        if not found or found["before"].rfind("[") > found["before"].rfind("]"):
            return ()
        if not is_innocent and re.search(r"[()`]", found["before"] + found["after"]):
            return ()
        rolls.append(_avraes_roll(found))
    return rolls


def _could_be_inline(post: ThreadPost, asked: str | None) -> bool:
    return bool(post.reply_to) if asked is None else "[[" in asked


def _avraes_roll(found: re.Match[str], *, trusts_annotations: bool = True) -> Roll:
    expression = found["expression"].removesuffix(" = ")
    expression = _ANNOTATION.sub("", expression) if trusts_annotations else expression
    faces = faces_in(" ".join(_AVRAES_FACES.findall(expression)))
    written = _AVRAES_FACES.sub("", expression)
    return natural(AVRAE, written, faces, int(found["total"]), in_order=True)


def _could_be_an_echo(post: ThreadPost, answering: Answering) -> bool:
    """Whether what seems a roll could be a player's: `!echo` puts only their name before it."""
    is_avraes = IDS.get(post.author.id) == AVRAE or _AVRAES_MARKS.search(post.content)
    is_theirs = (
        post.embeds or _ECHO.match(post.content) or _could_be_inline(post, _as_asked(answering))
    )
    return bool(is_avraes and is_theirs and seems_a_roll(post.text))


# Dice Maiden

# A nickname comes first, and has room for a request or a short roll.
_ONE_REQUEST = r"(?!(?:.{0,50}Request: `){2})"
_MAIDENS_NAME = r"(?:🎲 |:game_die: )?(?P<name>[^`\n]{1,36}?)"
_REQUEST = r"Request: `\[?(?P<expression>[^`\n]+?)\]?`"
_RESULT = (
    r"(?:(?:Roll: )?`\[(?P<faces>[^`\n]*)\]`[-+*/\d\[\]`~, ]{0,100}? )?"
    rf"(?:= \*\*|Result: `){_TOTAL}(?:\*\*|`)"
)
_MAIDENS_ROLL = re.compile(
    rf"{_ONE_REQUEST}(?:{_MAIDENS_NAME} )?{_REQUEST} "
    # A label comes before the roll, and could hold one of its own.
    r"(?:\*\*[^`*\n]*\*\*: (?!(?s:.*)\*\*: ))?"
    rf"{_RESULT}(?:\n\*Note: .*)*(?:(?P<reason> Reason: (?s:.*))|\n|\Z)"
)
_MAIDENS_SET = re.compile(
    rf"{_MAIDENS_NAME} {_REQUEST}(?: Rolls:)?\n(?P<lines>(?s:.*?))\n"
    r"(?:\*\*Total: -?\d+\*\*|Results Total: `-?\d+`)(?:\sReason: (?s:.*))?"
)
_IN_A_SET = re.compile(rf"(?:\*\*Set \d+\*\*: )?{_RESULT}")
_MAIDEN_OF_2020 = re.compile(rf"{_MAIDENS_NAME} Roll:? {_RESULT} {_REQUEST}")
# It has a label or a reason, a name with a request in it, or the 2020 wording without its die.
_MAIDEN_WITH_NO_PROOF = re.compile(
    r"(?s)(?>.*?Request: `).*(?:Reason: `|\*\*: |Request: `).*"
    r"|.{1,32} Roll:? (?:`\[[^`]*\]` )?Result: `-?\d+`(?: Reason: .*)?"
)
_FLAGS = re.compile(r"(?:(?:s|ul) +)*")
_SET_SIZE = re.compile(rf"({_FLAGS.pattern})\d+ +")


def _dice_maiden(post: ThreadPost, answering: Answering) -> Rolls:
    text = post.content.strip()
    found = _MAIDENS_SET.fullmatch(text)
    if found and (size := _SET_SIZE.match(found["expression"])):
        expression = size[1] + found["expression"][size.end() :]
        lines = [_IN_A_SET.fullmatch(line) for line in found["lines"].split("\n")]
        rolls: Rolls = [_maidens_roll(expression, line) for line in lines if line]
        rolls = rolls if all(lines) else [UNSURE]
    elif found := _MAIDEN_OF_2020.fullmatch(text):
        rolls = [_maidens_roll(found["expression"], found)]
    elif found := _MAIDENS_ROLL.match(text):
        rolls = _one_after_another(found)
    else:
        is_maidens = bool(_MAIDEN_WITH_NO_PROOF.fullmatch(text))
        return _theirs([UNSURE] * is_maidens, post, answering.author)
    roller = answering.author or _who_typed(found, post.author, answering.earlier())
    return _theirs(rolls if roller else [UNSURE], post, roller)


def _one_after_another(first: re.Match[str]) -> Rolls:
    """The rolls of `1d20; 1d20`, as far as the first reason, which could hold the others."""
    found, text = first, first.string
    rolls = [_maidens_roll(found["expression"], found)]
    while found.end() < len(text):
        if not (following := _MAIDENS_ROLL.match(text, found.end())):
            return [UNSURE]
        found = following
        rolls.append(_maidens_roll(found["expression"], found))
    return [*rolls, *[UNSURE] * bool(re.search(r"\n.*Request: `", found["reason"] or ""))]


def _maidens_roll(expression: str, found: re.Match[str]) -> Roll:
    flags = _FLAGS.match(expression)
    assert flags
    faces = None if found["faces"] is None else faces_in(found["faces"])
    # It sorts the dice. Told not to, today's bot leaves them be, and the older one shuffled them.
    in_order = "ul" in flags[0] and "= **" in found[0]
    written = expression[flags.end() :]
    return natural(DICE_MAIDEN, written, faces, int(found["total"]), in_order=in_order)


def _who_typed(roll: re.Match[str], bot: Author, earlier: Sequence[ThreadPost]) -> Author | None:
    """Who asked with `!roll`: the one person of that name whose request is still unanswered."""
    name, waiting = roll["name"], list[ThreadPost]()
    for post in earlier:
        author = post.author
        if author.id == bot.id and post.content.startswith(f"{name} "):
            del waiting[:1]
        elif name in (author.nickname, author.account) and post.content[:6].lower() == "!roll ":
            waiting += [] if author.is_bot else [post]
    dice = roll["expression"].lower().removeprefix("1")
    is_asked = any(dice in post.content.lower() for post in waiting)
    return waiting[0].author if is_asked and len({p.author.id for p in waiting}) == 1 else None


# Rollem

_ROLLEM = re.compile(
    rf"(?:\|\|)?(?P<label>'(?s:.*)', )?` {_TOTAL} ` ⟵ (?P<expression>[^`'|\n]+)(?:\|\|)?"
)
_ROLLEMS_FACES = re.compile(r"\[([^][]*)\]")
_SEVERAL = re.compile(r"\d#|\][^][]*\[")


def _rollem(post: ThreadPost, answering: Answering) -> Rolls:
    """A label could look like a line with a roll, so the request must show that it does not."""
    text, asked = post.content.strip(), _as_asked(answering)
    lines = [_ROLLEM.fullmatch(line) for line in text.split("\n")]
    sure = list(filter(None, lines))
    has_label = "', " in text
    asks_for_several = asked and _SEVERAL.search(asked) and "⟵" not in asked
    if not all(lines) or (has_label and len(lines) > 1 and not asks_for_several):
        last = None if asked is None and post.reply_to else _ROLLEM.fullmatch(text)
        sure = [last] if last else []
    rolls = list(map(_rollems_roll, sure))
    return _theirs(rolls or [UNSURE] * (has_label and "⟵" in text), post, answering.author)


def _rollems_roll(found: re.Match[str]) -> Roll:
    faces = faces_in(" ".join(_ROLLEMS_FACES.findall(found["expression"])))
    written = _ROLLEMS_FACES.sub("", found["expression"])
    return natural(ROLLEM, written, faces, int(found["total"]), in_order=False)


_READERS: dict[str, Callable[[ThreadPost, Answering], Rolls]] = {
    AVRAE: _avrae,
    DICE_MAIDEN: _dice_maiden,
    ROLLEM: _rollem,
}
