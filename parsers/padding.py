"""The courtesies and prose that players put after a command, as forums' least lengths make them."""

import re

_ALL = r"every(?:one|body)|folks|guys|y'?all"
_COURTESIES = (
    r"please|pl[sz]|thanks|thank you|thx|ty|cheers|sorry|(?:good|best of|wish me) luck|gl(?:hf)?"
    r"|have fun|if (?:i (?:may|can|could)|possible|there's room|you don't mind)|with pleasure"
    r"|lol|haha|brb|let'?s|may the|count me in|(?:here|off) we go|can't wait"
    rf"|(?:hi|hello|hey|gg|yay|kindly|asap)(?=\W*$|,| (?:all|there|{_ALL})\b)"
)
_FACES = r"[☺❤🎉👋-👐😀-🙏🤐-🤯🥰-🥺]\S*"
_EMOTICON = (
    r">?[:;=]['-]?[)(\]dpos3*/\\|]+|\(-?[:;]|x-?d+|<3|\^[_.-]?\^|[to>;-][_.][to<;-]|[uo]w[uo]"
    rf"|\\?o[/7]|:\w+:|[-.!_=~*]{{3,}}|\)+|{_FACES}"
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
    masked = _QUOTED.sub(lambda quoted: '"' + "_" * (len(quoted[0]) - 2) + '"', arguments)
    masked = masked.replace("’", "'")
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
    return bool(usage) and bool(
        '"' in padding
        or keywords.intersection(words)
        or (takes_numbers and re.search(r"(?<![:<o])\d", padding))
        or ('"' in usage and "MOUNT" not in usage and re.fullmatch(r"(?: [A-Z]\w+){2,}", padding))
    )
