"""The one grammar for chat commands and spoken calls."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import islice
from typing import NamedTuple

import pyparsing as pp

from parsers.chat import cues
from parsers.chat.calls import CallReader
from parsers.chat.race_setup import states_a_rule
from parsers.chat.terms import Problem, is_slip
from parsers.commands import Command, Dialect, all_commands, registered_game, why_no_game
from parsers.declarations import Declaration, Malformed
from parsers.text import NAME_LIMIT

COMMAND_LIMIT, REASON_LIMIT = 2000, 200
_LONGEST_NAME_IN_WORDS = 6

_WRAPPED = re.compile(r'["“](.*)["”“][.!]?')
_OUT_OF_CHARACTER = re.compile(
    r"(?i)(?://|l?ooc:|[(\[]++l?ooc[)\]]++) ?(.*)|[(\[]++ ?(?:l?ooc\b:? ?)?(.*[^ )\]]) ?[)\]]++"
)
# An aside may also open a message, or follow its last sentence.
_ASIDE = r" ?\(\( ?(?i:l?ooc\b:? ?)?([^()]++)\)\) ?"
_BESIDE_PROSE = re.compile(rf'{_ASIDE}(.+)|.*[.!?…*"”]{_ASIDE}')
# Forums turn straight quotes into those of their own language. Beside one, they are a name's.
_QUOTES = str.maketrans(dict.fromkeys("„‟«»「」『』", '"'))
_IN_RACE = re.compile(
    r"(?i)(?:(^)|,? )\(?in race #?(?P<race>[1-9][0-9]{0,8})\b\)?"
    r"(?(1)[,:]?|(?=$|,? (?:because|after)\b))"
)
_NEARLY_IN_RACE = re.compile(r"(?i)\bin race\b|^race #?[0-9]")
_BECAUSE = re.compile(r"(?i)(?:^|,? )because\b:? ?")
# Each is one letter from a command of ours, and far more likely to be meant for another bot.
_OTHER_WORDS = (
    "always bank black blow brace cast center coin credit east face fact feast fish fist flow glow "
    "grace hack last pack past rage rank rare rate reason rice river roller say ship show skin "
    "slay slot smart snow star stat state stats statue text trace uno avoid results stroke "
    "hell heal held love movie mode more rule roles"
).split()


class Parsed(NamedTuple):
    command: Command
    declaration: Declaration
    race: int = 0
    """The number of the race that it names, if any."""
    reason: str = ""
    on_behalf: str = ""
    """The player for whom a host gives it."""
    is_padded: bool = False


class Grammar:
    def __init__(self, dialects: Sequence[Dialect], prefix: str = "!") -> None:
        self._prefix, self._dialects = prefix, dialects
        self._command = re.compile(rf"{re.escape(prefix)}([A-Za-z]+)(?![\w'-]) ?(.*)")
        self._inside = re.compile(rf"""(?<![\w/=?&])["“(]*+(?={re.escape(prefix)}[A-Za-z]{{2}})""")
        self.commands: dict[str, list[Command]] = defaultdict(list)
        for command in all_commands(dialects):
            self.commands[command.word].append(command)

        # pyparsing is slow and players repeat themselves.
        self.command = lru_cache(4096)(self._parse_command)
        self._meant = lru_cache(4096)(self._word_meant)
        self.calls = {dialect.game: CallReader(dialect.speech) for dialect in dialects}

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
        words = _unwrapped(text if '"' in text else text.translate(_QUOTES))
        aside = _OUT_OF_CHARACTER.fullmatch(words)
        found = self._command.fullmatch(_unwrapped(aside[1] or aside[2] or "") if aside else words)
        word = found and self._meant(found[1].lower())
        if not found or not word:
            return self._beside_prose(words) if "((" in words else None
        forms, arguments = self.commands[word], found[2]
        if word != found[1].lower():
            return _malformed(forms[0], f"Is !{found[1]} meant to be !{word}?")
        if len(text) > COMMAND_LIMIT:
            return _malformed(forms[0], f"A command has at most {COMMAND_LIMIT} characters.")
        if word == "for":
            return self._for_player(forms[0], arguments)
        return self._parse_arguments(forms, arguments)

    def _beside_prose(self, words: str) -> Parsed | None:
        """As in "Evening all! ((!join))", where the prose is padding."""
        found = _BESIDE_PROSE.fullmatch(words)
        parsed = found and self.command(found[1] or found[3])
        if not (found and parsed) or _HEDGE.match(found[2] or ""):
            return None
        form, parsed = parsed.command, parsed._replace(is_padded=True)
        return parsed if form.takes_padding else _malformed(form, f"Say !{form.word} on its own.")

    def _for_player(self, form: Command, arguments: str) -> Parsed:
        """The name ends at the first word with which one of a player's commands can begin."""
        masked, nearest = _with_quotes_masked(arguments), None
        for space in islice(re.finditer(" ", masked), _LONGEST_NAME_IN_WORDS):
            name, rest = arguments[: space.start()].strip('"“”,: '), arguments[space.end() :]
            parsed = self.command(self._prefix + rest.removeprefix(self._prefix))
            if parsed and not parsed.command.host_only and 0 < len(name) <= NAME_LIMIT:
                if type(parsed.declaration) is not Malformed:
                    return parsed._replace(on_behalf=name)
                nearest = nearest or parsed
        return nearest or _malformed(form, "!for takes a name, and then a player's command.")

    def _parse_arguments(self, forms: Sequence[Command], arguments: str) -> Parsed:
        try:
            arguments, race = _race_in(arguments) if forms[0].takes_race else (arguments, 0)
            arguments, reason = _reason_in(arguments, forms[0])
        except Problem as problem:
            return _malformed(forms[0], problem.msg)
        failures: list[tuple[Command, pp.ParseBaseException]] = []
        for form in forms:
            bare = without_padding(arguments, form.usage) if form.takes_padding else arguments
            if bare is None:
                failures.append((form, pp.ParseException(arguments, 0)))
                continue
            for each in dict.fromkeys((bare, arguments)):
                try:
                    found = _arguments(form).parse_string(each, parse_all=True).as_dict()
                    reason = found.pop("because", reason)
                    return Parsed(
                        form, form.build(**found), race, reason, is_padded=each != arguments
                    )
                except pp.ParseBaseException as error:
                    failures.append((form, error))
        form, failure = _nearest(failures, arguments)
        if form.word == "register" and (game := registered_game(arguments.split(), forms)):
            why = why_no_game(game, self._dialects) or f"{game} has no stats of its own to set."
            return Parsed(form, Malformed(form.word, why, "!register NAME GAME STAT NUMBER"))
        if isinstance(failure, Problem):
            return _malformed(form, failure.msg)
        rest = arguments[failure.loc :].split()
        is_at_game = form.word == "race" and rest and not failure.loc
        if is_at_game and (why := why_no_game(rest[0], self._dialects)):
            return _malformed(form, why)
        is_a_name = form.game and not form.usage and arguments[:1].isupper()
        advice = f" To give it for a racer, a host says !for NAME {form.word}." * bool(is_a_name)
        where = f' at "{rest[0][:20]}"' if rest else ": something is missing"
        return _malformed(form, f"!{form.word} cannot be read{where}.{advice}")

    def _word_meant(self, typed: str) -> str | None:
        if typed in self.commands:
            return typed
        if typed in _OTHER_WORDS:
            return None
        for word, (form, *_) in self.commands.items():
            if is_slip(typed, word, shortest=7 if form.common_word else 4):
                return word
        return None


@cache
def _arguments(form: Command) -> pp.ParserElement:
    return form.arguments()


_HELP = re.compile(
    r"(?i)[\W_]*(?:(?:so|ok|um+|wait|sorry|l?ooc)\W+)*(?:(?:what|which)(?: die| dice)? "
    r"(?:do|should|shall|am) i (?:need to |have to |supposed to )?roll(?:ing)?|is it my turn)"
    r"(?: now| next| again| yet)?[\W_]*"
)
HELP_CUES = tuple(map(cues.word, ("i roll", "to roll", "my turn")))


def asks_for_help(text: str) -> bool:
    return _HELP.fullmatch(text) is not None


def _race_in(arguments: str) -> tuple[str, int]:
    """What follows a command's word less any `in race NUMBER`, and that number."""
    masked = _with_quotes_masked(arguments)
    named = list(_IN_RACE.finditer(masked))
    if len(named) == 1:
        rest = f"{arguments[: named[0].start()]} {arguments[named[0].end() :]}"
        return rest.strip(), int(named[0]["race"])
    if _NEARLY_IN_RACE.search(masked):  # To guess would be to correct the wrong race.
        raise Problem(arguments, 0, "To name a race, end with: in race NUMBER.")
    return arguments, 0


def _reason_in(arguments: str, form: Command) -> tuple[str, str]:
    """What follows a command's word less any `because REASON`, and that reason."""
    found = _BECAUSE.search(_with_quotes_masked(arguments)) if form.reason else None
    start, end = found.span() if found else (len(arguments),) * 2
    if form.reason == "all" and start:
        start = end = 0
    rest, reason = arguments[:start], arguments[end:]
    if len(reason) > REASON_LIMIT:
        raise Problem(arguments, 0, f"A reason has at most {REASON_LIMIT} characters.")
    if form.reason in ("needed", "all") and not re.search(r"[^\W\d]", reason):
        raise Problem(arguments, 0, f"!{form.word} needs a reason.")
    return rest, reason


def _with_quotes_masked(text: str) -> str:
    return _QUOTED.sub(lambda quoted: '"' + "_" * (len(quoted[0]) - 2) + '"', text)


def _nearest(
    failures: list[tuple[Command, pp.ParseBaseException]], arguments: str
) -> tuple[Command, pp.ParseBaseException]:
    """The form whose game was typed, then with the most typed words, and then read furthest."""
    typed = set(arguments.lower().split())
    failures = [pair for pair in failures if pair[1].loc] or failures

    def nearness(pair: tuple[Command, pp.ParseBaseException]) -> tuple[int, ...]:
        form, failure = pair
        return form.game in typed, len(typed & set(form.usage.split())), failure.loc

    return max(failures, key=nearness)


def _malformed(form: Command, problem: str) -> Parsed:
    return Parsed(form, Malformed(form.word, problem, f"!{form.word} {form.usage}".strip()))


def _unwrapped(text: str) -> str:
    """Without the quotes and the closing stop that a chat plugin adds."""
    wrapped = _WRAPPED.fullmatch(text)
    text = (wrapped[1] if wrapped else text).strip()
    return text[:-1].rstrip() if text.endswith((".", "!")) else text


# Padding: the courtesies and prose that players put after a command

_ALL = r"every(?:one|body)|folks|guys|y'?all"
_COURTESIES = (
    r"(?:(?:pretty|yes|me) )?(?:ple+a+s+e+|ple*[sz]+e?|plo?x|pl0x|pwease)|than(?:ks|x)"
    r"|thank ?(?:you|u|ya)|many thanks|th?n?x|ty(?:sm|vm)?|cheers|sorry|sry|gl(?:hf)?"
    r"|(?:good|best of|wish me) luck|good (?:morning|afternoon|evening)"
    r"|have fun|if (?:i (?:may|can|could)|possible|there's room"
    r"|you (?:don't mind|please|would)|(?:that's )?ok(?:ay)?)|with pleasure"
    r"|lol+|lmao|(?:ha|he){2,}h?|brb|let'?s|may the|count me in|(?:here|off) we go|can't wait"
    r"|(?:hi|hiya|hello|hey|gg|yay+|woo+(?:hoo+)?|ok(?:ay)?|yes|yeah|yep|sure|ta|kindly|asap"
    r"|here|finally|at last)"
    rf"(?=\W*$|,| (?:all|there|{_ALL})\b)"
)
_FACES = r"[☺❤🎉👋-👐😀-🙏🤐-🤯🥰-🥺]\S*"
_EMOTICON = (
    r">?[:;=]['-]?[)(\][dpos3*/\\|><}$xvcb]+|\(-?[:;]|x-?[d3]+|(?:<3+)+|\^[_.wo-]*\^;?|[to>;-][_.][to<;-]|[uo]w[uo]"
    rf"|\\?o[/7]|<?a?:\w+:(?:[0-9]+>)?|d:|>[.w]?<|~+|\S*\([^\s)]*[_^ツω‿▽◕][^\s)]*\)\S*"
    rf"|[-.!_=~*]{{3,}}|\)+|{_FACES}"
)
_PICTURE = r"[\u2600-\u27bf\u2b50\U0001f300-\U0001faff]"
_SENTENCE = (
    r"and|i|i'[mdl]+|we|we'(?:re|ll)|he|she|it|they|my|our|this|that|as|so|because|for|to|hope"
    r"|looking|here|me|us"
)
_OBJECT = (
    r"(?:in )?(?:the|this|a) (?:\w+ )?(?:race|fun|one|round|game)|in(?! \w)|round|now|too|again"
)
_MARK = r"(?:[,;.!…]++ | [-–—]++ | ?\()"
# Three words, or two in brackets, with no name among them. "Dr. Slime of old" is one name.
_PROSE = (
    r"(?-i:(?<!\b[A-Z])(?<!\b[A-Z][a-z])"
    rf"(?:{_MARK}[\w']++ [a-z][\w']*+| ?\([\w']++) [a-z][\w']*+(?! [A-Z][a-z]))"
)

_ANYWHERE = re.compile(
    rf"(?:^|{_MARK}| )(?:and )?(?:{_COURTESIES})\b|(?:^|,? )(?:{_EMOTICON})(?!\S)|{_PROSE}"
    rf"|{_MARK}(?:{_SENTENCE}|{_ALL})\b| (?:{_ALL}) is\b| and (?:{_SENTENCE}|may|off|good)\b"
    rf"|(?<=[\w\"]),? {_PICTURE}",
    re.IGNORECASE,
)
_AT_THE_START = re.compile(
    rf"[,;.!…(–—-]|(?:{_OBJECT}|{_ALL})\b|me$|I'|I (?![A-Z][a-z])"
    rf"|(?:(?:{_SENTENCE})\b|[a-z][\w']*+(?: \S++){{2}}) (?![A-Z][a-z])\S"
)
_BEFORE_AN_ARGUMENT = re.compile(
    rf'(?:^|,? )(?:{_COURTESIES}|{_OBJECT}),?(?= team | with (?:my \w+ )?[A-Z"])'
)
# "!start the race in five minutes" and "!pit is the command" ask for nothing now.
_HEDGE = re.compile(
    r"(?:is|was|will|would|means|not|\w+n't|time(?! to| for))\b"
    rf"|(?:[ ,(–—-]|(?:{_COURTESIES})\b\??|(?:{_OBJECT}|but)\b)*+"
    r"(?:\?|(?:or|if|unless|when\w*|once|after|before|as soon|at(?! last| once)|in|next|no$"
    r"|maybe|perhaps|later|tomorrow|tonight|soon)\b)"
    r"|.*\b(?:not (?:yet|now|really)|kidding|jk)\b",
    re.IGNORECASE,
)
_QUOTED = re.compile(r'["“”][^"“”]*["“”]')


def without_padding(arguments: str, usage: str) -> str | None:
    """What follows a command's word, less any padding, or None if that makes it no request.

    `usage` says what could follow the word.
    """
    masked = _with_quotes_masked(arguments).replace("’", "'")
    if "MOUNT" in usage and (found := _BEFORE_AN_ARGUMENT.search(masked)):
        arguments, masked = (
            (text[: found.start()] + text[found.end() :]).lstrip() for text in (arguments, masked)
        )
    could_be_a_name = masked.isalpha() or masked[:1].isupper()
    if usage.startswith("[") and not could_be_a_name and _HEDGE.match(masked):
        return None
    starts = [0] if _AT_THE_START.match(masked) else []
    for start in (*starts, *(found.start() for found in _ANYWHERE.finditer(masked))):
        if not _could_be_an_argument(masked[start:], usage):
            return None if _HEDGE.match(masked, start) else arguments[:start].rstrip(" ,")
    return arguments


def _could_be_an_argument(padding: str, usage: str) -> bool:
    keywords = set(re.findall(r"\b[a-z]{2,}", usage))
    # A short keyword is also a word of prose, unless a name follows.
    words = re.findall(r"[a-z]{4,}", padding.lower()) + re.findall(r"\w+(?= [A-Z])", padding)
    takes_numbers = re.search(r"\d|NUMBER", usage)
    is_titled = '"' in usage and "MOUNT" not in usage
    return bool(usage) and bool(
        '"' in padding
        or keywords.intersection(words)
        or (takes_numbers and re.search(r"(?<![:<o])\d", padding))
        or (is_titled and re.fullmatch(r"(?: [A-Z]\w+){2,}", padding))
        or (is_titled and states_a_rule(padding))
    )
