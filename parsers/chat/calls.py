"""Reads a call out of roleplay, such as "She would steer Mochi into the shortcut".

A game's words are found first, and then the clause around each is read, with `@` in its place.
It is no call if it is plainly about something else, sure if it fits the grammar and nothing near
it casts doubt, and otherwise a matter for the host.
"""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cache, cached_property, partial
from itertools import product
from typing import NamedTuple
from zlib import crc32

import pyparsing as pp

from parsers.chat import cues
from parsers.commands import CallWords, Vocabulary
from parsers.declarations import Declaration

# These bound the work, however long a post is.
_MOST_MENTIONS, _CONTEXT, _LONGEST_CLAUSE = 6, 160, 120

# English, as regexes that match whole words in any letter case.

_PLAIN_WORDS = {
    "I": "ea|oi|ah(?='| am| will)", "I am": "im", "I will": "ill|imma", "my": "mea|mah|muh|ma",
    "the": r"d[ae](?= [\w@])|ze|teh|th'|t'", "you": "u|ye|ya|vy", "your": "ur|yer|vyr",
    "for": "fer", "to": "tae|ter", "into": "intae|inta|in to", "through": "thru", "down": "doon",
    "and": "an'", "we": "ve", "just": "go ahead and", "having": "'avin[g']?", "take": "tak|tek", "going to": "gonna", "want to": "wanna", "give me": "gimme",
    "let us": "let'?s|lemme|let me", "please": "pl[sz]+|ty|thx|thanks|thank (?:you|ye)",
    "yes": r"why not|what else but|(?:is ?)?n[o']?t (?:afraid|scared)|don'?t mind if \w+ do|no (?:doubt|question|contest|regrets|brainer)",
    "choose": "can(?:no|')?t (?:resist|say no to)", "will": r"vill|\S+ hesitate to",
    "not": "(?:do|does|did|wo|ca|ai|is|are|have|has|[wc]ould)n'?t|cannot|(?:din|can|wil|no)?nae",
}  # fmt: skip
_DIALECT = (
    r"(?<![\w'])(?=[\w'])(?:" + "|".join(f"(?:{w})()" for w in _PLAIN_WORDS.values()) + r")(?!\w)"
)
_CONTRACTIONS = {"'ll": " will", "'m": " am", "'re": " are", "'d": " would"}
_FILLER = (
    "o+k(?:ay)?|(?:all? ?)?right|well|o+h|a+h|u+[hm]+|h+m+|eh|aye|yea?h?|ye[sp]|yup|da|sure|fine"
    "|so|ofc|now|here|just|also|again|anyway|then|for (?:now|sure)|of course|at once|l?ooc|lol|lmao|haha"
    r"|xd|yolo|I (?:think|guess|reckon)|this (?:time|turn|round|lap|one)|obviously"
    "|definitely|actually|finally|(?!near|slow)(?-i:[a-z]{4,}ly)"
)
_RESOLVE = r"please|it is|time (?:to|for)|time$|for (?:me|us|my \w+)|(?:I|we|let us) go+$|instead"
_AUXILIARY = (
    r"will(?! \w+[^s]s\b)|shall|would|must|am|are|(?:is|be|'s)(?= (?:\w+ )?(?:[\w@]+in[g']?|about)\b)|let us"
    "|(?:going|about|like|love|(?:want|decide|opt|choose|elect|proceed)s?) to"
)
_VERBS = "take choose pick go use do make want opt call declare select stick try".split()
_DETERMINER = r"the|an?|this|that|my|our|her|his|their|its|one|some|more|another|\+?1"
_MANNER = "straight|hard|sharp|left|off|over|on|in|back|down|headlong|away|a?round|nice and"
_NO_NAME = f"{_DETERMINER}|{_AUXILIARY}|{_FILLER}|{_RESOLVE}|I|we|s?he|they|it|me|us|no|nah|wait"
_CAPITALISED = rf"(?!(?:{_NO_NAME})\b)(?-i:[^\Wa-z\d_])[\w-]*+"
_PROPER_NAME = rf"{_CAPITALISED}(?: (?-i:[^\Wa-z\d_])[\w-]*+){{0,3}}"
_NAME = rf"(?:{_PROPER_NAME}|(?!(?:{_NO_NAME})\b)\w++)"
_OURS = r"\b(?:I|we|me|us|my|mine|our)\b"
_GAP = "[ ,!-]{1,3}"

_SENTENCE_END = r"""[.!…]++(?!\w)|\b_|_\b|\.\.++|(?<=\?)(?!\?)|["“”*\[\]\n…]|\(\(|\)\)|//"""
_CLAUSE_END = r"[,;:()—–!?]| - |(?<!nice )\b(?:and|but|as|while|because|since)\b|(?= so | then )"
_DOER = (
    r"(?:^|[^\w\s] ?|\b(?:and|but|as|while|so|then) )"
    rf"(I|we|s?he|they|it|(?:my|our|her|his|the)(?: \w+){{1,2}}?|{_PROPER_NAME})"
    r"(?:'s(?: \w+)?)? (?:\w+ly )?(?:(?-i:[a-z]+(?:s|ed))|will|would|could|am|are|went|took|put)\b"
)
_ADDRESSED = rf"(?:^|, )({_PROPER_NAME})(?:,|[^\w@]*$)"
_NOTHING_MORE = rf"^(?:[\W_]|(?:{_FILLER}|{_RESOLVE}|[dp3])\b|(?:action|speed|point):)*+$"
_OWN_REMARK = rf"^(?=[^?:\"]{{,50}}$)(?!.*\b(?:you|not|was|is)\b).*\b(?:I|me|we)\b"
_QUOTED_FROM = rf"""^[^"“”.]*[,!]["”] ({_PROPER_NAME}) \w+(?:s|ed|aid)\b"""
_INSISTED = r"@, please\b|\b(?:wait|actually|nah|jk|no|scratch that),? @(?:,|$)"
_TOPIC = r"@(?! it is)(?: \w+)? (?:is|was|are|has|looks|seems)\b"
_DENIED = (
    r"\b(?:(?:not|never|no way|no intention|like hell)(?: \S+){0,4}|(?:no|nor|than|instead of|away from|over|past|pass on|(?:avoid|skip|ignor|refus"
    rf"|declin|forget)\w*)(?: to \w+| take| \w+in[g']?)?(?: (?:{_DETERMINER}))?) @"
)
_ELSEWHERE = (
    r"^(?:how|whats?|when|where|why|who|which|does|(?:should|do|is|are) (?:I|we|the|it|a))\b"
    r"|\b(?:if(?!.* (?:I|we) (?:will|am|are))|unless|whether|already|was|were|did|I took|I went|your|(?<!can )(?<!could )you)\b.*@"
    r"|\b(?:later|tomorrow|eventually|yesterday|earlier|ago|(?:next|last) (?:time|lap|race|week))\b"
    r"|\b(?:(?<!would )(?:lik|lov|hat)es?|has|had|(?<!will )have|or) (?:the |\d )?@|@ or (?!bust|no)"
)
_GOING_AHEAD = (
    r"\b(?:I am|I will|we are|we will|we go|let us|here goes|do it|yes|again|put it|the way)\b"
)
_FOLLOWING = r"\b(?:follow\w*|after (?:him|her|them)|so (?:do|does|am|will)|me too)\b"
_DOUBT = (
    r"\?|\b(?:if|unless|when\w*|until|(?<!at )once|after|maybe|perhaps|probably|might|could|should"
    r"|or|almost|always|usually|normally|often|sometimes|every|later|soon|next|tomorrow"
    r"|(?:plan|pretend|imagin|dream|hope|suppos)\w*|wish(?! me)|says|said|told|I would(?! like| love))\b"
    r"|@.*\bbut\b|\b(?:so|too) @(?! please)|\b(?:doubt|bets?|thinks?|reckons?) (?:I|we) a"
)
# What follows one of these may be what somebody else does, with no subject to show it.
_REPORTING = r"\b(?:watch|see|notic|hear|tell|dar|advis|consider|think|remember)(?:e?s|e|ing)?\b.*@"
_RETRACTED = (
    r"\b(?:jk|kidding|joking|nvm|never ?mind|(?:scratch|belay|cancel|forget) that|second thoughts?"
    r"|as if|sike|thinks? better|chang\w+ \w+ mind|(?:wait|actually)\W+(?:no|nah)|no\W+wait)\b"
    r"|^(?:\W++|\W*+[^?]*[^\w\s?] ?)(?:\w+ )?(?:no|nah|nope|not|never|no way|no please)\W*$| /s$"
)


class Hearing(NamedTuple):
    """A declaration that was heard in speech."""

    declaration: Declaration
    is_sure: bool
    """False if only the host can say whether it was meant."""
    subject: str = ""
    """The name that the sentence gives as the doer. Blank if it is the speaker."""


class _Mention(NamedTuple):
    """Some of a game's words, and what is around them in standard English."""

    words: str
    clause: str
    sentence: str
    before: str
    after: str
    rest: str
    """What is before and after, less the clause."""


def checksums(name: str) -> tuple[int, ...]:
    """All that need be kept of a subject: a checksum of each of its words."""
    return tuple(crc32(word.encode()) for word in re.findall(r"[^\W_]+", name.casefold()))


def is_speakers(subject: Collection[int], own: Iterable[str], rivals: Iterable[str]) -> bool | None:
    """Whether a subject's `checksums` are of the speaker's names or a rival's. None if unknown."""
    ours, theirs = (
        max((len({*subject} & {*checksums(name)}) for name in names), default=0)
        for names in (own, rivals)
    )
    return None if subject and ours == theirs else ours >= theirs


class CallReader:
    """Reads one game's calls out of speech. Whether they can be made now is not known here."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._words = vocabulary
        terms = [(p, c) for c in vocabulary.calls for p in (*c.names, *c.phrases, *c.hints)]
        self._terms = sorted(terms, key=lambda term: -term[0].count(" "))
        self._stems: dict[str, set[str]] = {stem: set() for stem in vocabulary.stems}
        for phrase, call in terms:
            spelling = _spelling(phrase, call)
            for words in product(*(place.split("/") for place in phrase.lower().split())):
                held = [stem for stem in self._stems if stem in " ".join(words)]
                for stem in held or [max(words, key=len).removesuffix("e")]:
                    self._stems.setdefault(stem, set()).add(spelling)
        self.cues = tuple(_cue(stem, spellings) for stem, spellings in self._stems.items())

    def read(self, text: str, *, is_emote: bool = False) -> Hearing | None:
        """The call that a message makes. An emote's text is what follows the speaker's name."""
        folded = text.lower()
        if not any(stem in folded for stem in self._stems):
            return None
        text = text.replace("’", "'").replace("@", "").replace("İ", "I")  # İ is two in lower case.
        heard: dict[int, Hearing] = {}
        contested: set[Declaration] = set()
        for found in [*self._mentions.finditer(text.lower())][: -_MOST_MENTIONS - 1 : -1]:
            phrase, call = self._terms[(found.lastindex or 0) - 1]
            mention, is_hint = _mention(text, found), phrase in call.hints
            if _find(_DENIED, mention.clause):
                contested.update(() if is_hint else [call.declaration])
            elif any(stem in found[0] for stem in self._stems) and not _is_idle(mention):
                said = None if is_hint else self._parse(mention, phrase, call)
                is_sure, subject = _weigh(mention, said, call, is_emote)
                is_sure &= call.declaration not in contested
                if is_sure or call.is_asked:
                    # The surest wins, then the speaker's own, then the last.
                    rank = 4 * is_sure + (not subject) + (said is not None) + (not is_hint)
                    heard.setdefault(rank, Hearing(call.declaration, is_sure, subject))
                if said is not None and not subject:  # It may be a change of mind.
                    contested.update(c.declaration for c in self._words.calls if c is not call)
        return heard[max(heard)] if heard else None

    def _parse(self, mention: _Mention, phrase: str, call: CallWords) -> pp.ParseResults | None:
        as_verb, as_name = self._grammar
        ending = _find(r"^\S*?(s|in)[g']?(?: |$)", mention.words)
        forms = [(as_name, "@")] if phrase in (call.names or call.phrases) else []
        if any(_find(f"^{_spelling(each, call)}$", mention.words) for each in call.phrases):
            forms.insert(0, (as_verb, "@" + (ending[1] if ending else "")))
        for grammar, mark in forms if len(mention.clause) <= _LONGEST_CLAUSE else ():
            with suppress(pp.ParseException):
                return grammar.parse_string(mention.clause.replace("@", mark), parse_all=True)
        return None

    @cached_property
    def _mentions(self) -> re.Pattern[str]:
        each = "|".join(f"{_spelling(*term)}()" for term in self._terms)
        return re.compile(rf"(?<![^\W_])(?:{each})(?![^\W_]|-\w)")

    @cached_property
    def _grammar(self) -> tuple[pp.ParserElement, pp.ParserElement]:
        """A clause in which the game's words are the verb, and one in which they are a name."""
        words = self._words
        filler = _any(f"{_FILLER}|{_RESOLVE}", "*")
        way, determiner = _any(_either(words.ways)), _any(_DETERMINER, "*")
        owned = rf"(?:{_DETERMINER}|{_NAME} ?'s) (?:[\w-]+ ){{0,2}}?"
        thing = _any(f"(?:{owned})?(?:{_either(words.things)})")("thing")
        target = thing | _any(f"it|this|me|us|mine|her|him|them|{_PROPER_NAME}")("thing")
        verbs = "|".join(map(_inflected, (*_VERBS, *words.verbs)))
        verb = _any(f"{verbs}|having|(?<=will )have|(?<=would )like")("verb")

        preamble = pp.Regex(r"(?i)(?:[\w']+ ){1,5}?(?=(?:I|we) (?:am|are|will) )")
        subject = pp.Opt(preamble) + (_any("I|we|s?he|they") | thing | _any(_NAME))("subject")
        helpers = filler + pp.ZeroOrMore(_any(_AUXILIARY)("auxiliary") + filler)
        manner = _any(f"{_MANNER}|{_FILLER}", "*")
        described = determiner + pp.Opt(_any(r"(?<=the |her |his )\w+(?:y|ous|ed|ful|le|ow|rk)"))
        route = pp.Opt(manner + way | way) + described + "@" | manner + "@"
        owner = _any("for") + _any(_NAME)("owner") + filler + pp.StringEnd()
        details = (way | _any("on|in")) + (thing | _any("this one")) | owner
        remark = pp.Regex(
            r"(?i)(?:with|without|for|like|before|through|into|this very|at (?!some))\b.*"
        )
        tail = filler + pp.ZeroOrMore((details | _any(r"in|\+1")) + filler)

        def clause(predicate: pp.ParserElement) -> pp.ParserElement:
            done = helpers + predicate + tail + pp.Opt(remark)
            return done + pp.StringEnd() | filler + subject + done

        # "I'll steer Mochi into the @", "+1 to @", "my point goes in @", "@ please"
        taken = verb + (pp.Opt(way) + target + pp.Opt(way + target) + route | route)
        given = pp.Opt(~_any(f"{_NAME} ?'s") + thing + pp.Opt(_any("goes")) | _any(r"\+?1"))
        named = (
            filler
            + (
                given + way + determiner + "@"
                | pp.Opt(_any("more|nice and") | _any("the|a")("article")) + "@"
            )
            + tail
            + pp.StringEnd()
        )
        return clause(pp.Regex(r"@\w*")("verb")), named | clause(taken)


def _mention(text: str, found: re.Match[str]) -> _Mention:
    start, end = found.span()
    before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
    before, after = _plain(f"{before}@{after}").split("@")
    opening, closing = _split(_SENTENCE_END, before)[-1], _split(_SENTENCE_END, after)[0]
    lead, tail = _split(_CLAUSE_END, opening)[-1], _split(_CLAUSE_END, closing)[0]
    rest = f"{before.removesuffix(lead)} {after.removeprefix(tail)}"
    sentence, clause = f"{opening}@{closing}".strip(), f"{lead}@{tail}".strip()
    return _Mention(found[0], clause, sentence, before, after, rest)


def _is_idle(mention: _Mention) -> bool:
    """True of questions, plans, the past, advice, remarks about the thing, and what is unsaid."""
    is_request = _find(r"\b(?:can|could|may|would) (?:I|we|you)\b", mention.sentence)
    is_asked = _find(r"^[\w ']*\?\W*$", mention.after) and not is_request
    is_topic = _find(_TOPIC, mention.clause) and not _find(
        f"{_OURS}|{_GOING_AHEAD}", mention.clause + mention.rest
    )
    is_elsewhere = _find(_ELSEWHERE, mention.clause) and not _find(_GOING_AHEAD, mention.after)
    return any((is_asked, is_topic, is_elsewhere, _find(_RETRACTED, mention.after)))


def _weigh(
    mention: _Mention, said: pp.ParseResults | None, call: CallWords, is_emote: bool
) -> tuple[bool, str]:
    """Whether a mention is surely a call, and whose. `said` is its clause, if that parsed."""
    doers = _regex(_DOER).findall(mention.sentence.partition("@")[0] + "@")
    doer = (said and said.get("subject")) or (doers[-1] if doers else "")
    is_sure = not _find(_DOUBT, mention.sentence) and not _find('(?:say|type) "', mention.rest)
    if _find(r"^(?:s?he|they|it|her|his|their|its|the)\b", doer):
        names = [d for d in _regex(_DOER).findall(mention.before) if _find(f"^{_PROPER_NAME}$", d)]
        is_sure &= bool(names or is_emote) and not doer.lower().startswith("the ")
        doer = names[-1] if names else ""
    if _find(r"^(?:I|we|my|our)\b", doer):
        doer = quoted[1] if (quoted := _find(_QUOTED_FROM, mention.after)) else ""
    addressed = not _find(_OURS, mention.sentence) and _find(_ADDRESSED, mention.sentence)
    if doer and _find(_FOLLOWING, mention.after):
        return False, ""
    if said is None:
        name = addressed[1] if addressed else doer
        return False, "" if _find(_OURS, mention.clause + mention.rest) else name
    if "subject" not in said:
        is_sure &= not _find(_REPORTING, mention.sentence)
        if "auxiliary" not in said and not _find(r"(?:[^s]s|in[g']?) ?$", said.get("verb", "")):
            # An order or a bare word may be a cheer or a musing, unless something shows resolve.
            doer = addressed[1] if addressed else doer
            is_alone = "article" not in said and (
                _find(_NOTHING_MORE, mention.rest.replace(doer, "", 1))
                or ("verb" not in said and _find(_OWN_REMARK, mention.rest))
            )
            is_loose = "thing" not in said and _find(
                "^!" if "verb" in said else r"^\.\.", mention.after
            )
            is_resolved = _find(rf"\b(?:{_RESOLVE}|me|my|mine)\b", mention.clause) or _find(
                _INSISTED, mention.sentence
            )
            is_sure &= bool(is_resolved or (is_alone and not (is_loose and call.is_asked)))
    return is_sure, said.get("owner", doer).strip()


def _spelling(phrase: str, call: CallWords) -> str:
    """A regex for a phrase in lower case, with a verb's endings, or one slip in a long name."""
    first, *others = (place.split("/") for place in phrase.lower().split())
    is_slippery = phrase in (call.names or call.phrases) and not others
    forms = [_inflected(word) if phrase in call.phrases else re.escape(word) for word in first]
    for word in (word for word in first if is_slippery and len(word) > 5 and word.isalpha()):
        for at in range(1, len(word)):
            head, letter, tail = word[:at], word[at], word[at + 1 :]
            forms += [f"{head}[a-z]?{letter}?{tail}", head + tail[:1] + letter + tail[1:]]
    return _GAP.join(f"(?:{each})" for each in ("|".join(forms), *map(_either, others)))


def _inflected(verb: str) -> str:
    stem, last = re.escape(verb[:-1]), re.escape(verb[-1])
    endings = {"e": "(?:es?|in[g']?)", "y": "(?:ys?|ies|yin[g']?)"}
    return stem + endings.get(last, f"{last}(?:e?s|{last}?in[g']?)?")


def _cue(stem: str, spellings: set[str]) -> cues.Cue:
    """Occurs at a stem that is part of one of these. A colour code may come before any word."""
    regex = "|".join(sorted(spellings)).replace(_GAP, ".{1,16}")
    whole = f"(?<![a-z][a-z])(?:{regex})(?![a-z])".encode()
    # Most words that merely hold a stem, such as "capital", are passed over at a glance.
    at_stem = cues.word_in(stem, b"" if re.search(f"[a-z]{stem}", regex) else b"(?<![a-z][a-z])")

    def search(haystack: cues.Haystack, start: int) -> int:
        while (start := at_stem(haystack, start)) >= 0:
            if _bytes_regex(whole).search(haystack.lower_case, max(start - 40, 0), start + 48):
                break
            start += 1
        return start

    return search


def _plain(text: str) -> str:
    """With dialect and idioms put into standard words, and contractions written out."""
    standard = list(_PLAIN_WORDS)
    text = _regex(_DIALECT).sub(lambda found: standard[(found.lastindex or 0) - 1], text)
    return _regex(r"'(?:ll|m|re|d)\b").sub(lambda found: _CONTRACTIONS[found[0].lower()], text)


def _either(phrases: Iterable[str]) -> str:
    return "|".join(re.escape(word) for phrase in phrases for word in phrase.split("/")) or "(?!)"


def _any(words: str, repeat: str = "") -> pp.ParserElement:
    return pp.Regex(rf"(?:(?:{words})(?![\w-]) *){repeat}", re.IGNORECASE)


def _find(regex: str, text: str) -> re.Match[str] | None:
    return _regex(regex).search(text)


def _split(regex: str, text: str) -> list[str]:
    return _regex(regex).split(text)


_regex = cache(partial(re.compile, flags=re.IGNORECASE))
_bytes_regex = cache(re.compile)
