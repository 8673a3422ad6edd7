"""The one grammar for chat commands and spoken calls."""

import re
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache

import pyparsing as pp

from parsers import cues
from parsers.commands import Dialect, all_commands
from parsers.declarations import Call, Declaration, Malformed
from parsers.spelling import is_slip
from parsers.terms import Problem

COMMAND_LIMIT = 2000

_WRAPPED = re.compile(r'["“](.*)["”][.!]?')
_LONGEST_CALL = 60
# Each is one letter from a command of ours, and far more likely to be meant for another bot.
_OTHER_WORDS = (
    "always bank black brace center coin face fish hack grace pack rage rank rare rate reason "
    "rice roller say ship skin slay smart star stat state stats statue text trace uno"
).split()


class Grammar:
    def __init__(self, dialects: Iterable[Dialect], prefix: str = "!") -> None:
        self._dialects = tuple(dialects)
        self._prefix = prefix
        self._command = re.compile(rf"{re.escape(prefix)}([A-Za-z]+)(?![\w'-]) ?(.*)")
        self._calls = [call for dialect in self._dialects for call in dialect.calls]
        self.commands = {command.word: command for command in all_commands(self._dialects)}

        # pyparsing is slow and players repeat themselves.
        self.command = lru_cache(4096)(self._parse_command)
        self.spoken_call = lru_cache(4096)(self._parse_spoken_call)
        self._meant = lru_cache(4096)(self._word_meant)
        self._arguments = cache(lambda word: self.commands[word].arguments())

        self.command_cue = cues.pattern(
            re.escape(prefix).encode() + rb"[A-Za-z]{2,20}",
            lru_cache(4096)(lambda found: self._meant(found[len(prefix) :].decode().lower())),
        )

    def _parse_command(self, text: str) -> tuple[str, Declaration] | None:
        """The word of the command that the whole text is, and what it declares."""
        found = self._command.fullmatch(_unwrapped(text))
        word = found and self._meant(found[1].lower())
        if not found or not word:
            return None
        try:
            if word != found[1].lower():
                raise Problem(text, 0, f"Is !{found[1]} meant to be !{word}?")
            if len(text) > COMMAND_LIMIT:
                raise Problem(text, 0, f"A command has at most {COMMAND_LIMIT} characters.")
            parsed = self._arguments(word).parse_string(found[2], parse_all=True)
        except Problem as problem:
            return word, self._malformed(word, problem.msg, found[2])
        except pp.ParseBaseException as error:
            rest = found[2][error.loc :].split()
            where = f' at "{rest[0][:20]}"' if rest else ": something is missing"
            return word, self._malformed(word, f"!{word} cannot be read{where}.", found[2])
        return word, self.commands[word].build(**parsed.as_dict())

    def _parse_spoken_call(self, text: str) -> Call | None:
        """The call that the whole text could be. Whether it can be made now is not known here."""
        words = _unwrapped(text).strip("* ").rstrip(".!").lower().replace("’", "'")
        if len(words) > _LONGEST_CALL or not any(cue in words for cue in self._call_cues):
            return None
        try:
            parsed = self._spoken.parse_string(re.sub("[,!]", "", words), parse_all=True)
        except pp.ParseException:
            return None
        return Call(word=parsed[0], spoken=True)

    @cached_property
    def _call_cues(self) -> tuple[str, ...]:
        return tuple(cue for call in self._calls for cue in call.cues)

    @cached_property
    def _spoken(self) -> pp.ParserElement:
        return pp.MatchFirst(
            (call.phrases() + pp.StringEnd()).set_parse_action(pp.replace_with(call.word))
            for call in self._calls
        )

    def _word_meant(self, typed: str) -> str | None:
        if typed in self.commands:
            return typed
        if typed in _OTHER_WORDS:
            return None
        return next((word for word in self.commands if is_slip(typed, word)), None)

    def _malformed(self, word: str, problem: str, typed: str) -> Malformed:
        """Shows the form that shares a keyword with what was typed, or else the first."""
        words = set(typed.lower().split())
        usage = max(self.commands[word].usages, key=lambda form: len(words & set(form.split())))
        return Malformed(word, problem, f"!{word} {usage}".strip())


def _unwrapped(text: str) -> str:
    """Without the quotes and the closing stop that a chat plugin adds."""
    wrapped = _WRAPPED.fullmatch(text)
    text = (wrapped[1] if wrapped else text).strip()
    return text[:-1].rstrip() if text.endswith((".", "!")) else text
