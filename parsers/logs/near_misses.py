"""Works out the roll wording or the line shape that would read a line which is not read."""

import json
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from parsers.chat import cues
from parsers.chat.wordings import RollWording, RollWordings, TemplateError
from parsers.declarations import dice_in
from parsers.logs import shapes
from parsers.logs.format import DATE, TIME_12_OR_24, unnamed

# Roll wordings

DICE_CUES = tuple(map(cues.word, ("roll", "threw", "throw", "dice", "d20")))
"""The cues that find most rolls in wordings that are not known."""

_LONGEST = 300
_USUAL_DICE = (3, 4, 6, 8, 10, 12, 20, 100)
_DICE_TALK = re.compile(
    r"(?i)\b(?:roll(?:s|ed|ing)?|thr[eo]ws?|toss(?:e[sd])?|casts?|dice|die|\w*würfel\w*|dados?"
    r"|dés?|кубик\w*|[0-9]*[dw][0-9]+)\b|🎲|\(1 ?(?:-|–|\.\.) ?\d{1,3}\)"
)
_FIRST_NAME = re.compile(r"(?:\[[^\]]*\]|\W)*?(?P<name>[.*~]?\w[\w'-]*(?: (?![a-z0-9])\w[\w'-]*)*)")
_ENDS_IN_20 = re.compile(r"\b20\W*$")
_NUMBER = r"-?[0-9]{1,9}"
_PIECE = (
    r"(?P<dice>(?<!\w)(?P<count>[0-9]{0,4})(?:[dD]|(?<!\d)[wW])(?P<faces_each>[0-9]{1,9})"
    r"(?P<flat>(?: ?[-+] ?[0-9]{1,9}){0,2})(?!\w))"
    r"|(?P<range>(?<!\w)1 ?(?:[-–~]|\.\.|(?!of)[^\W\d]{1,4}(?= )) ?(?=\d+(?!\d|[/-]))"
    r"|\b(?:out of|of|von|sur|de|из|max:?) |(?<=[0-9])/)(?P<sides>[0-9]{1,9})"
    r"|(?P<sided>[0-9]{1,9})(?=-sided)"
    rf"|(?P<numbers>(?<![\w-]){_NUMBER}(?:(?:, ?| \+ ){_NUMBER})*(?!\w))"
    r"|(?P<brace>[{}])"
)
_BEFORE_A_RESULT = re.compile(r"(?i)(?:=|→|->|total|result|got|rolled|rolls)\W{0,3}(?:an? )?$")


def setting(key: str, values: Sequence[str]) -> str:
    """A line for league.toml."""
    return f"{key} = {json.dumps(values, ensure_ascii=False)}"


def talks_of_dice(text: str) -> bool:
    return _DICE_TALK.search(text) is not None


def players_roll(text: str, known: Collection[str] = (), *, strictly: bool = False) -> str | None:
    """The template of a line of a log, if it looks like a roll and says whose it is.

    To be one `strictly`, it must be a known player's, and speak of dice or end in a 20.
    """
    is_dice_talk, wording = talks_of_dice(text), partial(RollWording, "")
    if len(text) > _LONGEST or (strictly and not (is_dice_talk or _ENDS_IN_20.search(text))):
        return None
    first = _FIRST_NAME.match(text) if is_dice_talk and not strictly else None
    template = roll_template(text, known, wording)
    template = template or (first and roll_template(text, [first["name"]], wording))
    if not (template and (roll := wording(template).read(text))):
        return None
    is_plain = is_dice_talk or "{any}" not in template
    return template if is_plain and dice_in(roll.dice)[1] in _USUAL_DICE else None


def lacks_its_die(text: str, known: Collection[str]) -> bool:
    """Whether a line looks like a player's roll with one number, which no wording could check."""
    is_theirs = any(text.startswith(f"{name} ") for name in known) and text.count(" ") < 8
    return is_theirs and talks_of_dice(text) and len(re.findall(r"(?<![\w])\d+", text)) == 1


def roll_template(
    text: str, names: Iterable[str], wording: Callable[[str], RollWording]
) -> str | None:
    """A template that reads this roll as a `wording`, and is likely to read others like it."""
    if len(text) > _LONGEST:
        return None
    known = sorted({name for name in names if name and name in text}, key=len, reverse=True)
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
            field = _die_field(die)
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
        return template if wording(template).read(text) else None
    except TemplateError:
        return None


def _die_field(die: re.Match[str]) -> str:
    if die["dice"]:
        return "{dice}" if die["count"] or die["flat"] else die[0][0] + "{sides}"
    return (die["range"] or "") + "{sides}"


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


# Works out the shape of a line which holds a command or a roll, and is not read. Each takes the
# names that are `known` to be players', since a name is otherwise only a guess.

_TIME = re.compile(rf"(?<!\d){unnamed(TIME_12_OR_24)}(?:\.\d+)?")
_DATE = re.compile(unnamed(DATE))
_WORD = re.compile(r"(?:(?<![^\s\]<])[.*~](?!\w+\*))?\w+(?:['-]\w+)*")
_TAG_OR_WORD = re.compile(rf"\[[^\[\]]*\]|\([^()]*\)|\{{[^{{}}]*\}}|{_WORD.pattern}")
_NOT_PUBLIC_CHAT = re.compile(
    r"(?i)\b(?:whisper\w*|tells?|pm|dm|msg|private|guild|officer|staff|notice|topic|command"
    r"|to|from|me|you|type|typing|use|using|say|try|with)\b|(?:->|→|➜) ?[\w\[]"
)
_MOST_WORDS = 4


def speech_shape(head: str, known: Collection[str], *, is_whole_line: bool = False) -> str | None:
    """The shape of a line in which `head` comes before what a player typed."""
    if len(head) > _LONGEST or _NOT_PUBLIC_CHAT.search(head):
        return None
    timeless = _without_time(head) if is_whole_line else head
    if not (span := _known_name(timeless, known) or _likely_name(timeless)):
        return None
    before, name, after = timeless[: span[0]], timeless[slice(*span)], timeless[span[1] :]
    # With no mark before it, a command after some words is the end of a sentence.
    if re.search(r"\w $", after) and len(after.split()) > (name in known):
        return None
    if is_whole_line:
        shape = f"{_with_time(before)}{{name}}{_with_time(after)}{{text}}"
    elif len(_TAG_OR_WORD.findall(before + " " + after)) <= _MOST_WORDS:
        # A word in lower case after the name is a verb, such as "says".
        after = _TAG_OR_WORD.sub(
            lambda piece: piece[0] if piece[0].islower() else _varied(piece), after
        )
        shape = f"{_TAG_OR_WORD.sub(_varied, before)}{{name}}{after}{{text}}"
    else:
        return None
    with suppress(TemplateError):
        found = shapes.Matcher((shape,)).match(f"{head}!")
        return shape if found and (found["name"], found["text"]) == (name, "!") else None
    return None


def speaker_in(head: str) -> str:
    """Who the start of a line may say that the rest is from."""
    span = _likely_name(timeless := _without_time(head))
    return timeless[slice(*span)] if span else ""


def roll_line(
    line: str, known: Collection[str], wordings: RollWordings
) -> tuple[str, str, str] | None:
    """For a whole line with a roll in it: what is before the roll, its shape, and any wording."""
    if len(line) > _LONGEST:
        return None
    timeless = _without_time(line)
    starts = [m.start() for m in re.finditer(r"(?<![^\s>|\0])[\w\[(.*]", timeless)]
    rolls = {at: roll for at in starts[:12] if (roll := wordings.read(timeless[at:]))}
    named = [at for at, roll in rolls.items() if roll.name in known]
    alone = [at for at in rolls if timeless[at] != "*" and wordings.find(timeless[at:])]
    for at, template in _cuts(timeless, named or alone, known):
        head = line[: len(line) - len(timeless[at:])]
        if "\0" not in timeless[at:] and not _NOT_PUBLIC_CHAT.search(head):
            return head, f"{_with_time(timeless[:at])}{{text}}", template
    return None


def _cuts(text: str, read_at: list[int], known: Collection[str]) -> Iterator[tuple[int, str]]:
    yield from ((at, "") for at in read_at)
    first = re.match(r"(?:\[[^\]]*\]|[\W\d])*", text)
    for at, _ in filter(None, (_known_name(text, known), first and (first.end(), 0))):
        if template := players_roll(text[at:], known):
            yield at, template


def _known_name(text: str, known: Collection[str]) -> tuple[int, int] | None:
    """Where the longest known name is."""
    for name in sorted((name for name in known if name in text), key=len, reverse=True):
        if found := re.search(rf"(?<![\w.~]){re.escape(name)}(?!\w)", text):
            return found.span()
    return None


def _likely_name(head: str) -> tuple[int, int] | None:
    """The last word that is no verb, and if possible is not in brackets."""
    words = [word for word in _WORD.finditer(head) if not word[0].isdigit()]
    outside = {piece.span() for piece in _TAG_OR_WORD.finditer(head)}
    best = max(
        reversed(words), key=lambda w: (w.span() in outside, not w[0].islower()), default=None
    )
    return best and best.span()


def _varied(piece: re.Match[str]) -> str:
    text = piece[0]
    return f"{text[0]}{{any}}{text[-1]}" if text[0] in "[({" else "{rank}"


def _without_time(text: str) -> str:
    """The text with a NUL for its time and two for its date, so that neither seems a word."""
    text, times = _TIME.subn("\0", text, 1)
    return _DATE.sub("\0\0", text, 1) if times else text


def _with_time(text: str) -> str:
    """A shape's text, with placeholders for its time, its date and any other number."""
    numbered = re.sub(r"\w[^\0]*\d(?=[^\0]*\0)|\d+(?:[/.,:+-]\d+)*", "{any}", text)
    return numbered.replace("\0\0", "{date}").replace("\0", "{time}")
