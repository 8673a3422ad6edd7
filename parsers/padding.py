"""The courtesies and prose that players put after a command, as forums' least lengths make them."""

import re

_COURTESIES = (
    r"please|pl[sz]|thanks|thank you|thx|ty|cheers|sorry|good luck|best of luck|gl(?:hf)?|have fun"
    r"|if i (?:may|can|could)|every(?:one|body)|folks|guys|y'?all|lol|haha|brb|let'?s|may the"
    r"|count me in|here we go|off we go"
)
_EMOTICON = r"[:;=]['-]?[)(dpo3*]+|x-?d+|<3|\^[_.-]?\^|\\?o[/7]|:\w+:|[-.!_=~*]{3,}"
_PICTURE = r"[\u2600-\u27bf\u2b50\U0001f300-\U0001faff]"
_SENTENCE = (
    r"and|i|i'[mdl]+|we|we'(?:re|ll)|he|she|it|they|my|our|this|that|as|so|because|for|to|hope"
    r"|looking|here|me|us"
)
_OBJECT = r"(?:in )?(?:the|this|a) (?:race|fun|next (?:one|round)|game)|in(?! \w)|round|now|too"
_MARK = r"(?:[,;.!…]+ | [-–—]+ | ?\()"

_ANYWHERE = re.compile(
    rf"(?:^|{_MARK}| )(?:and )?(?:{_COURTESIES})\b|(?:^|,? )(?:{_EMOTICON})(?!\S)"
    rf"|{_MARK}(?:{_SENTENCE})\b| and (?:{_SENTENCE}|may|off|good)\b|(?<=[\w\"]),? {_PICTURE}",
    re.IGNORECASE,
)
_AT_THE_START = re.compile(
    rf"[,;.!…(–—-]|(?:{_OBJECT})\b|me$|I[ ']"
    rf"|(?:(?:{_SENTENCE})\b|[a-z][\w']*+(?: \S++){{2}}) (?![A-Z][a-z])\S"
)
# "!start in five minutes" and "!pit is the command" ask for nothing now.
_HEDGE = re.compile(
    r"(?i)^\W*(?:is|was|means|or|if(?! i (?:may|can|could))|when\w*|once|after|before|at|next"
    r"|in (?!the|this))\b|\b(?:not|\w+n't|later|tomorrow|soon)\b.{0,20}$"
)
_QUOTED = re.compile(r'["“”][^"“”]*["“”]')


def without_padding(arguments: str, usage: str) -> str:
    """What follows a command's word, up to any padding. `usage` says what could follow it."""
    masked = _QUOTED.sub(lambda quoted: '"' + "_" * (len(quoted[0]) - 2) + '"', arguments)
    masked = masked.replace("’", "'")
    starts = [0] * bool(_AT_THE_START.match(masked))
    starts += (found.start() for found in _ANYWHERE.finditer(masked))
    keywords = set(re.findall(r"[a-z]{4,}", usage))
    for start in starts:
        padding = masked[start:]
        # What could be one more argument is never thrown away.
        is_argument = usage and (
            re.search(r'"|(?<![:<o])\d', padding) or keywords & {*padding.split()}
        )
        if not (is_argument or (start == 0 and _HEDGE.search(padding))):
            return arguments[:start].rstrip(" ,")
    return arguments
