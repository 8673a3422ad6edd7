"""The one grammar for chat commands and spoken calls."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import islice
from typing import NamedTuple

import pyparsing as pp

from parsers import cues
from parsers.commands import Command, Dialect, Phrase, SpokenCall, all_commands
from parsers.declarations import Declaration, Malformed
from parsers.padding import without_padding
from parsers.spelling import is_slip
from parsers.terms import Problem

COMMAND_LIMIT = 2000

_WRAPPED = re.compile(r'["“](.*)["”“][.!]?')
_OUT_OF_CHARACTER = re.compile(
    r"(?i)(?://|l?ooc:|[(\[]++l?ooc[)\]]++) ?(.*)|[(\[]++ ?(?:l?ooc\b:? ?)?(.*[^ )\]]) ?[)\]]++"
)
# Forums turn straight quotes into those of their own language.
_QUOTES = str.maketrans(dict.fromkeys("„‟«»「」『』", '"'))
_LONGEST_CALL = 60
# Each is one letter from a command of ours, and far more likely to be meant for another bot.
_OTHER_WORDS = (
    "always bank black blow brace cast center coin credit east face fact feast fish fist flow glow "
    "grace hack last pack past rage rank rare rate reason rice river roller say ship show skin "
    "slay slot smart snow star stat state stats statue text trace uno"
).split()


class Parsed(NamedTuple):
    command: Command
    declaration: Declaration


class Grammar:
    def __init__(self, dialects: Sequence[Dialect], prefix: str = "!") -> None:
        self._command = re.compile(rf"{re.escape(prefix)}([A-Za-z]+)(?![\w'-]) ?(.*)")
        self._inside = re.compile(rf"""(?<![\w/=?&])["“(]*+(?={re.escape(prefix)}[A-Za-z]{{2}})""")
        self.commands: dict[str, list[Command]] = defaultdict(list)
        for command in all_commands(dialects):
            self.commands[command.word].append(command)

        # pyparsing is slow and players repeat themselves.
        self.command = lru_cache(4096)(self._parse_command)
        self._meant = lru_cache(4096)(self._word_meant)
        self.calls = {dialect.game: Phrases(dialect.calls) for dialect in dialects}
        self.phrases = {dialect.game: Phrases(dialect.phrases) for dialect in dialects}

        self.command_cue = cues.pattern(
            f"{prefix}aa".encode(),
            re.escape(prefix).encode() + rb"[A-Za-z]{2,20}",
            lru_cache(4096)(lambda found: self._meant(found[len(prefix) :].decode().lower())),
        )

    def command_in(self, line: str) -> int | None:
        """Where a command starts that ends the line, and has something before it."""
        for found in islice(self._inside.finditer(line, 1), 3):
            parsed = self.command(line[found.start() :])
            if parsed and not (parsed.command.common_word or type(parsed.declaration) is Malformed):
                return found.start()
        return None

    def _parse_command(self, text: str) -> Parsed | None:
        """The command that the whole text is, or nearly is."""
        words = _unwrapped(text.translate(_QUOTES))
        aside = _OUT_OF_CHARACTER.fullmatch(words)
        found = self._command.fullmatch(_unwrapped(aside[1] or aside[2] or "") if aside else words)
        word = found and self._meant(found[1].lower())
        if not found or not word:
            return None
        forms, arguments = self.commands[word], found[2]
        if word != found[1].lower():
            return _malformed(forms[0], f"Is !{found[1]} meant to be !{word}?")
        if len(text) > COMMAND_LIMIT:
            return _malformed(forms[0], f"A command has at most {COMMAND_LIMIT} characters.")
        failures: list[tuple[Command, pp.ParseBaseException]] = []
        for form in forms:
            bare = without_padding(arguments, form.usage) if form.takes_padding else arguments
            if bare is None:
                failures.append((form, pp.ParseException(arguments, 0)))
                continue
            for each in dict.fromkeys((bare, arguments)):
                try:
                    parsed = _arguments(form).parse_string(each, parse_all=True)
                    return Parsed(form, form.build(**parsed.as_dict()))
                except pp.ParseBaseException as error:
                    failures.append((form, error))
        form, failure = _nearest(failures, arguments)
        if isinstance(failure, Problem):
            return _malformed(form, failure.msg)
        rest = arguments[failure.loc :].split()
        where = f' at "{rest[0][:20]}"' if rest else ": something is missing"
        return _malformed(form, f"!{word} cannot be read{where}.")

    def _word_meant(self, typed: str) -> str | None:
        if typed in self.commands:
            return typed
        if typed in _OTHER_WORDS:
            return None
        for word, (form, *_) in self.commands.items():
            if is_slip(typed, word, shortest=7 if form.common_word else 4):
                return word
        return None


class Phrases:
    """Reads what a whole message could declare. Whether it can be made now is not known here."""

    def __init__(self, phrases: Sequence[Phrase | SpokenCall]) -> None:
        self._phrases = phrases
        self._words = tuple(word for phrase in phrases for word in phrase.cues)
        self.cues = tuple(map(cues.closing_word, self._words))
        self.read = lru_cache(4096)(self._read)

    def _read(self, text: str) -> Declaration | None:
        folded = text.lower()
        if not any(word in folded for word in self._words):
            return None
        words = re.sub("[,!]", "", _unwrapped(text).strip("* ").rstrip(".").replace("’", "'"))
        for phrase in self._phrases if len(words) <= _LONGEST_CALL else ():
            try:
                return phrase.build(**_words(phrase).parse_string(words, parse_all=True).as_dict())
            except pp.ParseBaseException:
                continue
        return None


@cache
def _arguments(form: Command) -> pp.ParserElement:
    return form.arguments()


@cache
def _words(phrase: Phrase | SpokenCall) -> pp.ParserElement:
    return phrase.words()


def _nearest(
    failures: list[tuple[Command, pp.ParseBaseException]], arguments: str
) -> tuple[Command, pp.ParseBaseException]:
    """The form that shares the most words with what was typed, and then the one read furthest."""
    typed = set(arguments.lower().split())
    return max(failures, key=lambda pair: (len(typed & set(pair[0].usage.split())), pair[1].loc))


def _malformed(form: Command, problem: str) -> Parsed:
    return Parsed(form, Malformed(form.word, problem, f"!{form.word} {form.usage}".strip()))


def _unwrapped(text: str) -> str:
    """Without the quotes and the closing stop that a chat plugin adds."""
    wrapped = _WRAPPED.fullmatch(text)
    text = (wrapped[1] if wrapped else text).strip()
    return text[:-1].rstrip() if text.endswith((".", "!")) else text
