"""Finds the IRC lines that can change a log's memory. Most joins, quits and new nicks cannot."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from string import digits

from parsers import cues, hidden
from parsers.context import Context, Memory
from parsers.formats import irc_bots, irc_events, irc_nicks
from parsers.formats.irc_lines import STYLE, Client, unstyled

_MOST_FOLLOWED = 100
"""With more changed nicks than this, a search for each is slower than reading every line."""

# Spaces, and any codes between them. A few codes end in a letter.
_GAP = rb"(?:[^a-z\n]|(?<=[\xa7\x7f])[a-z]|(?<=[\d;\[])[a-ce-z]){1,100}?"
_NOT_TEXT = bytes((*range(ord("!")), *range(0x7F, 0x100)))
_AROUND_D = cues.classes(
    {b"d": b"dD", b" ": _NOT_TEXT + irc_bots.PREFIXES.encode(), b"0": digits.encode()}
)
_DIE = _GAP + rb"d[\d\x80-\xff]"
_REQUESTS = (
    cues.word_in("roll", rb"roll" + _DIE),
    cues.word_in("dice", rb"dice(?:\]|%b)" % _DIE),  # Or Sopel's answer, if a player types it.
    *(cues.classed(_AROUND_D, needle, rb"(?i).d" + _DIE) for needle in (b" d ", b"0d ")),
)
ALWAYS = (*hidden.SPLIT_WORDS, *_REQUESTS)

_THREE_STARS = (cues.word(" *** "),)
_ONE_STAR = (
    *map(cues.line_start, ("Session ", "\x03")),
    *(cues.word(f" * {event}: ") for event in ("Joins", "Parts", "Quits")),
)
# As a nick, which follows a mark or a code, and not as a word in a sentence.
_MARKS = bytes((*range(9), *range(0x0E, 0x20))) + b"<*-:~&@%+" + digits.encode()
_AROUND_YOU = cues.classes({b"*": _MARKS, b" ": b" \t", b"y": b"yY", b"o": b"oO", b"u": b"uU"})
_YOU = tuple(
    cues.classed(_AROUND_YOU, needle, rb"(?i).\s?your?(?:%b)*+[>:/\s]" % STYLE.encode())
    for needle in (b"*you", b"* you")
)


def phrase(words: str) -> cues.Cue:
    """Occurs where these words do, in any styles. It searches for the first, so make that rare."""
    return cues.word_in(words.split()[0], _GAP.join(map(re.escape, words.encode().split())))


def first_needed(
    client: Client, haystack: cues.Haystack, start: int, end: int, context: Context
) -> int:
    memory = context.memory
    # Any speech may answer a request, or show that its minute is up.
    if memory.requests or len(memory.players) > _MOST_FOLLOWED:
        return start
    end = min(end, haystack.find(_cues(client, memory), start))
    if haystack.find(_renames(client.renaming), start) >= end:
        return end
    return _first_rename_to_follow(client, haystack, start, end, context)


def _cues(client: Client, memory: Memory) -> Iterator[cues.Cue]:
    if client.stars == "one or three":
        yield from _THREE_STARS if memory.event_stars != 3 else ()
        yield from _ONE_STAR if memory.event_stars != 1 else ()
    if client.lets_actions_pose(memory) and not memory.you_is_a_nick:
        yield from _YOU
    yield from map(_naming, _given_up(memory))
    yield from map(_coming_or_going, _held(memory))


def _given_up(memory: Memory) -> set[str]:
    return {claim.old for claim in memory.claims if claim.old_is_vacant}


def _held(memory: Memory) -> set[str]:
    claimed = (claim.new for claim in memory.claims if claim.new_is_present)
    return {*memory.players, *claimed, memory.owner.casefold()} - {""}


@lru_cache(4 * _MOST_FOLLOWED)
def _naming(key: str) -> cues.Cue:
    part = irc_nicks.searchable(key)
    if part != key:
        return cues.word(part) if part else cues.every_line
    return cues.word_in(key, rb"(?<![a-z])%b(?![\w|])" % re.escape(key.encode()))


@lru_cache(4 * _MOST_FOLLOWED)
def _coming_or_going(key: str) -> cues.Cue:
    """In an event, a space follows the nick. In speech, a bracket or a tab does."""
    if not (part := irc_nicks.searchable(key)):
        return cues.every_line
    return cues.word_in(part, re.escape(part.encode()) + rb"\S{0,200}+(?<!>) ")


@cache
def _renames(renaming: str) -> tuple[cues.Cue]:
    """The verb is left out, since the log's owner gets another."""
    return (cues.word(max(renaming.split()[1:], key=len)),)


def _first_rename_to_follow(
    client: Client, haystack: cues.Haystack, start: int, end: int, context: Context
) -> int:
    """One that could be the owner's, or of a nick that has some standing."""
    memory, takes_part, data = context.memory, context.takes_part, haystack.data
    known = {*irc_nicks.bots(context), *irc_events.OWNERS_WORDS, *_given_up(memory), *_held(memory)}
    usual_verb, _, words = client.renaming.partition(" ")
    while (at := haystack.find(_renames(client.renaming), start)) < end:
        start = data.find(b"\n", at) + 1 or end
        line = data[data.rfind(b"\n", 0, at) + 1 : start]
        if not (takes_part and line.isascii()):
            return at
        before, is_rename, new = unstyled(line.decode()).rpartition(f" {words} ")
        if is_rename:
            *_, old, verb = "", "", *before.rsplit(None, 2)
            old = old.lstrip("~&@%+")
            is_known = verb != usual_verb or old.lower() in known or new.lower() in known
            if is_known or takes_part(old) or takes_part(new):
                return at
    return end
