"""Reads a call out of roleplay, such as "She would steer Mochi into the shortcut".

A game's words are found first, and then the clause around each is read, with `@` in their place.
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

_MOST_MENTIONS, _CONTEXT, _LONGEST_CLAUSE = 6, 160, 120  # These bound the work on a long post.
_Parts = dict[str, str]  # Of a clause that fits the grammar: its "subject", "verb" and so on.
_GAP = "[ ,!-]{1,3}"
_regex, _bytes_regex = cache(partial(re.compile, flags=re.IGNORECASE)), cache(re.compile)

# Standard English, and the dialect or idiom that it replaces
_STANDARD = {
    "I": "ea|oi|ah(?='| am| will)", "I am": "im", "I will": "ill|imma", "my": "mea|mah|muh|ma",
    "the": r"d[ae](?= [\w@])|ze|teh|th'|t'", "you": "u|ye|ya|vy", "your": "ur|yer|vyr", "we": "ve",
    "for": "fer", "to": "tae|ter", "into": "intae|inta|in to", "through": "thru", "down": "doon",
    "and": "an'", "having": "'avin[g']?", "take": "tak|tek", "going to": "gonna|wanna",
    "let us": "let'?s|lemme|let me|might as well", "please": "pl[sz]+|ty|thx|thanks|thank you",
    "give me": "gimme", "it is": "it's", "just": "go ahead and", "will": r"vill|[\w']+ hesitate to",
    "yes": r"why not|(?:isn't|not) (?:afraid|scared)|don'?t mind if \w+ do|no (?:doubt|question)",
    "choose": "can(?:no|')?t (?:resist|say no to)",
    "not": "(?:do|does|did|wo|ca|ai|is|are|have|has|[wc]ould)n'?t|cannot|(?:din|can|wil|no)?nae",
}  # fmt: skip
_DIALECT = rf"(?<![\w'])(?=[\w'])(?:({')|('.join(_STANDARD.values())}))(?!\w)"
_CONTRACTIONS = {"'ll": " will", "'m": " am", "'re": " are", "'d": " would"}

# Parts of speech
_FILLER = (
    "o+k(?:ay)?|(?:all? ?)?right|well|o+h|a+h|u+[hm]+|h+m+|eh|aye|yea?h?|ye[sp]|yup|da|sure|fine|so"
    "|now|here|just|also|again|anyway|then|for (?:now|sure)|of course|ofc|at once|l?ooc|lol|lmao|xd"
    "|haha|yolo|I (?:think|guess|reckon)|this (?:time|turn|round|lap|one)|obviously|definitely"
    r"|actually|finally|nah|screw it|lads|folks|guys|\d?d\d+|(?!near|slow)(?-i:[a-z]{4,}ly)"
)
_RESOLVE = r"please|it is|time (?:to|for)|time$|for (?:me|us|my \w+)|(?:I|we|let us) go+$|instead"
_AUXILIARY = (
    r"will(?! \w+[^s]s\b)|shall|would|must|am|are|(?:is|be|'s)(?= (?:\w+ )?(?:[\w@]+ing?|about)\b)"
    "|let us|(?:going|about|like|love|(?:want|decide|opt|choose|elect|proceed)s?) to"
)
_VERBS = "take choose pick go use do make want opt call declare select stick try".split()
_DETERMINER = r"the|an?|this|that|my|our|her|his|their|its|one|some|more|another|\+?1"
_MANNER = "straight|hard|sharp|left|off|over|on|in|back|down|headlong|away|a?round|real|nice and"
_NO_NAME = f"{_DETERMINER}|{_AUXILIARY}|{_FILLER}|{_RESOLVE}|I|we|s?he|they|it|me|us|no|wait"
_PROPER_NAME = rf"(?: ?(?=(?-i:[^\Wa-z\d_]))(?!(?:{_NO_NAME})\b)[\w-]++){{1,4}}"
_NAME = rf"(?:{_PROPER_NAME}|(?!(?:{_NO_NAME})\b)\w++)"
_SENTENCE_END = r"""[.!…]++(?!\w)|\b_|_\b|\.\.++|(?<=\?)(?!\?)|["“”*\[\]\n…]|\(\(|\)\)|//"""
_CLAUSE_END = r"[,;:()—–!?]| - |(?<!nice )\b(?:and|but|as|while|because|since)\b|(?= so | then )"

# Signs of who does it
_OURS = r"\b(?:I|we|me|us|my|mine|our)\b"
_DOER = (
    r"(?:^|[^\w\s] ?|\b(?:and|but|as|while|so|then) )"
    rf"(I|we|s?he|they|it|(?:my|our|her|his|the)(?: \w+){{1,2}}?|{_PROPER_NAME})"
    r"(?:'s(?: \w+)?)? (?:\w+ly )?(?:(?-i:[a-z]+(?:s|ed))|will|[wc]ould|am|are|went|took|put)\b"
)
_ADDRESSED = rf"(?:^|, )({_PROPER_NAME})(?:,|[^\w@]*$)"
_QUOTED_FROM = rf"""^[^"“”.]*[,!]["”] ({_PROPER_NAME}) \w+(?:s|ed|aid)\b"""
_REPORTING = r"\b(?:watch|see|notic|hear|tell|dar|advis|consider|think|remember)(?:e?s|e|ing)?\b.*@"
_FOLLOWING = r"\b(?:follow\w*|after (?:him|her|them)|so (?:do|does|am|will)|me too)\b"

# Signs of whether it is meant
_DENIED = (
    r"\b(?:(?:not|never|no way|no intention|like hell)(?: \S+){0,4}|(?:no|nor|than|instead of|over"
    r"|past|away from|clear of|pass on|(?:avoid|skip|ignor|refus|declin|forget)\w*)"
    rf"(?: to \w+| take| \w+in[g']?)?(?: (?:{_DETERMINER}))?) @"
)
_RETRACTED = (
    r"\b(?:jk|kidding|joking|nvm|never ?mind|(?:scratch|belay|cancel|forget) that|second thoughts?"
    r"|as if|sike|thinks? better|chang\w+ \w+ mind|(?:wait|actually)\W+(?:no|nah)|no\W+wait)\b"
    r"|^(?:\W++|\W*+[^?]*[^\w\s?] ?)(?:\w+ )?(?:no|nah|nope|not|never|no way|no please)\W*$| /s$"
)
_QUESTION = r"^(?:how|whats?|when|where|why|who|which|does|is|(?:should|do|are) (?:I|we))\b[^,]*@"
_SUPPOSED = r"\b(?:if(?!.* (?:I|we) (?:will|am|are))|unless|whether|your?)\b.*@|\bor @|@ or "
_ANOTHER_TIME = (
    r"\b(?:already|was|were|did|I took|I went|have (?:taken|gone))\b.*@"
    r"|\b(?:later|tomorrow|someday|yesterday|earlier|ago|(?:next|last) (?:time|lap|race|week))\b"
)
_OPINION = r"\b(?:(?<!would )(?:lik|lov|hat)es?|has|had|(?<!will )have) (?:the |\d )?@"
_TOPIC = r"@(?! it is)(?: \w+)? (?:is|was|are|has|looks|seems)\b"
_GOING_AHEAD = r"\b(?:(?:I|we) (?:am|are|will|go)|let us|here goes|(?:do|put) it|yes|the way)\b"
_DOUBT = (
    r"\?|\b(?:if|unless|when\w*|until|(?<!at )once|after|maybe|perhaps|probably|might|could|should"
    r"|or|almost|always|usually|normally|often|sometimes|every|later|soon|next|tomorrow|says|said"
    r"|told|(?:plan|pretend|imagin|dream|hope|suppos)\w*|wish(?! me)|I would(?! like| love))\b"
    r"|@.*\bbut\b|\b(?:so|too) @(?! please)|\b(?:doubt|bets?|thinks?|reckons?) (?:I|we) a"
)
_INSISTED = r"@, please\b|\b(?:wait|actually|nah|jk|no|scratch that),? @(?:,|$)"
_NOTHING_MORE = rf"^(?:[\W_]|(?:{_FILLER}|{_RESOLVE}|[dp3])\b|(?:action|speed|point):)*+$"
_SUMMED_UP = (
    r'^(?!.*(?:\b(?:you|he|they|or)\b|(?-i:[a-z,] [A-Z][a-z])|[?"“])).* .*\w[,.] @[\s.)\]]*$'
)


class Hearing(NamedTuple):
    """A declaration that was heard in speech."""

    declaration: Declaration
    is_sure: bool
    """False if only the host can say whether it was meant."""
    subject: str = ""
    """The name that the sentence gives as the doer. Blank if it is the speaker."""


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
            for words in product(*(place.split("/") for place in phrase.lower().split())):
                held = [stem for stem in self._stems if stem in " ".join(words)]
                for stem in held or [max(words, key=len).removesuffix("e")]:
                    self._stems.setdefault(stem, set()).add(_spelling(phrase, call))
        self.cues = tuple(_cue(stem, spellings) for stem, spellings in self._stems.items())

    def read(self, text: str, *, is_emote: bool = False) -> Hearing | None:
        """The call that a message makes. An emote's text is what follows the speaker's name."""
        if not any(map(text.lower().__contains__, self._stems)):
            return None
        text = text.replace("’", "'").replace("@", " ")
        folded = text.replace("İ", "ı").lower()  # Or İ would become two, and shift what follows.
        heard: dict[int, Hearing] = {}
        contested: set[Declaration] = set()  # Later words may be a change of mind about these.
        for found in reversed([*self._mentions.finditer(folded)][-_MOST_MENTIONS:]):
            phrase, call = self._terms[(found.lastindex or 0) - 1]
            mention, is_hint = _Mention(text, found, is_emote), phrase in call.hints
            if _find(_DENIED, mention.clause):
                contested.update(() if is_hint else [call.declaration])
            elif any(stem in found[0] for stem in self._stems) and not mention.is_idle():
                said = None if is_hint else self._parse(mention.clause, found[0], phrase, call)
                is_sure, subject = mention.weigh(said, call)
                is_sure &= call.declaration not in contested
                if is_sure or call.is_asked:  # The surest wins, and then the last.
                    rank = 4 * is_sure + (not subject) + (said is not None) + (not is_hint)
                    heard.setdefault(rank, Hearing(call.declaration, is_sure, subject))
                if said is not None and not subject:
                    contested.update(c.declaration for c in self._words.calls if c is not call)
        return heard[max(heard)] if heard else None

    def _parse(self, text: str, typed: str, phrase: str, call: CallWords) -> _Parts | None:
        as_verb, as_name = self._grammar
        forms = [(as_name, "@")] if phrase in (call.names or call.phrases) else []
        if any(_find(f"^{_spelling(each, call)}$", typed) for each in call.phrases):
            forms.insert(0, (as_verb, "@" + "".join(re.findall(r"^\w+?(s|ing?)\b", typed))))
        for grammar, mark in forms if len(text) <= _LONGEST_CLAUSE else ():
            with suppress(pp.ParseException):
                return grammar.parse_string(text.replace("@", mark), parse_all=True).as_dict()
        return None

    @cached_property
    def _mentions(self) -> re.Pattern[str]:
        each = "|".join(f"{_spelling(*term)}()" for term in self._terms)
        return re.compile(rf"(?<![^\W_])(?:{each})(?![^\W_]|-\w)")

    @cached_property
    def _grammar(self) -> tuple[pp.ParserElement, pp.ParserElement]:
        """A clause in which the game's words are the verb, and one in which they are a name."""
        words, end = self._words, pp.FollowedBy(pp.StringEnd())
        filler, manner = _any(f"{_FILLER}|{_RESOLVE}", "*"), _any(f"{_MANNER}|{_FILLER}", "*")
        way, determiner = _any(_either(words.ways)), _any(_DETERMINER, "*")
        adjective = _any(r"quick|(?<=the |her |his )\w+(?:y|ous|ed|ful|le|ow|rk)")
        whose = rf"(?:{_DETERMINER}|{_NAME}'s) (?:[\w-]+ ){{0,2}}?"
        thing = _any(f"(?:{whose})?(?:{_either(words.things)})")("thing")
        target = thing | _any(f"it|this|me|us|mine|her|him|them|{_PROPER_NAME}")("thing")
        verbs = "|".join(map(_inflected, (*_VERBS, *words.verbs)))
        verb = _any(f"{verbs}|having|(?<=will )have|(?<=would )like")("verb")

        # "screw it I am", "Mochi would", "going to"
        preamble = pp.Regex(
            r"(?i)(?:[\w']+ ){1,5}?(?=(?:I|we) (?:am|are|will) )|with .*? (?=s?he )"
        )
        subject = pp.Opt(preamble) + (_any("I|we|s?he|they") | thing | _any(_NAME))("subject")
        tense = filler + (_any(_AUXILIARY)("auxiliary") + filler) * (0, 4)
        # "steer her snail hard into the muddy @", "take it @"
        route = pp.Opt(manner + way | way) + determiner + pp.Opt(adjective) + "@" | manner + "@"
        taken = verb + (pp.Opt(way) + target + pp.Opt(way + target) + route | route)
        # After any other verb, it is the call of whoever is moved: "wrenches Mochi into the @"
        any_verb = _any(rf"(?!watch|see|(?:{_NO_NAME})\b)\w+")("verb")
        moved = any_verb + (_any(_PROPER_NAME)("owner") | thing) + manner
        taken |= moved + pp.FollowedBy(_any("into|through|at")) + route
        # "on this corner", "for Mochi", "with a grin"
        owner = _any("for") + pp.Opt(_any(f"{_NAME}(?: {_NAME}){{0,2}}")("owner")) + filler + end
        detail = (way | _any("on|in")) + (thing | _any("this one")) | owner | _any(r"in|\+1")
        tail = filler + (detail + filler) * (0, 3)
        remark = _any("(?:with|without|for|like|before|through|into|this very|at(?! some)) .*")
        # With no verb: "my point goes in @", "+1 to @", "the @ please"
        given = ~_any(f"{_NAME}'s") + thing + pp.Opt(_any("goes")) | _any(r"\+?1")
        article = _any(r"more|nice and|\+1") | _any("the|a")("article")
        bare = filler + (pp.Opt(given) + way + determiner + "@" | pp.Opt(article) + "@") + tail

        def clause(predicate: pp.ParserElement) -> pp.ParserElement:
            deed = tense + predicate + tail + pp.Opt(remark) + end
            return deed | filler + subject + deed

        return clause(pp.Regex(r"@\w*")("verb")), bare + end | clause(taken)


class _Mention:
    """What surrounds some of a game's words, in standard English."""

    def __init__(self, text: str, found: re.Match[str], is_emote: bool) -> None:
        (start, end), standard = found.span(), list(_STANDARD)
        near = f"{text[max(start - _CONTEXT, 0) : start]}@{text[end : end + _CONTEXT]}"
        near = _regex(_DIALECT).sub(lambda word: standard[(word.lastindex or 0) - 1], near)
        near = _regex(r"'(?:ll|m|re|d)\b").sub(lambda end: _CONTRACTIONS[end[0].lower()], near)
        self.before, self.after = _regex('(?<=for )["“]([^"”@]+)["”]').sub(r"\1", near).split("@")
        sentences, clauses = _regex(_SENTENCE_END).split, _regex(_CLAUSE_END).split
        opening, closing = sentences(self.before)[-1].lstrip(), sentences(self.after)[0]
        lead, tail = clauses(opening)[-1], clauses(closing)[0]
        self.sentence, self.clause = f"{opening}@{closing}".strip(), f"{lead}@{tail}".strip()
        self.rest = f"{self.before.removesuffix(lead)} {self.after.removeprefix(tail)}"
        self.earlier, self.is_emote = opening.removesuffix(lead), is_emote

    def is_idle(self) -> bool:
        """True of questions, plans, the past, advice, opinions, and what is taken back."""
        if _find(_RETRACTED, self.after):
            return True
        if _find(r"\b(?:can|could|may|would) (?:I|we|you)\b", self.sentence):  # A polite request.
            return False
        is_elsewhere = _find(f"{_SUPPOSED}|{_ANOTHER_TIME}|{_OPINION}", self.clause)
        is_topic = _find(_TOPIC, self.clause) and not _find(_OURS, self.clause + self.rest)
        is_open = _find(_QUESTION, self.sentence) or _find(r"^[\w ']*\?\W*$", self.after)
        return bool(is_elsewhere or is_topic or is_open) and not _find(_GOING_AHEAD, self.after)

    def weigh(self, said: _Parts | None, call: CallWords) -> tuple[bool, str]:
        """Whether it is surely a call, and whose. `said` is the clause, if it fits the grammar."""
        is_sure, doer = self._doer(said)
        addressed = not _find(_OURS, self.sentence) and _find(_ADDRESSED, self.sentence)
        hearer = addressed[1] if addressed else doer
        if doer and _find(_FOLLOWING, self.after):
            return False, ""
        if said is None:
            return False, "" if _find(_OURS, self.clause + self.rest) else hearer.strip()
        last_thought = _regex(r"(?:\bbut|, so) (?=.+@)").split(self.sentence)[-1]
        is_sure &= not (_find(_DOUBT, last_thought) or _find('(?:say|type) "', self.before))
        if "subject" not in said:
            is_sure &= not _find(_REPORTING, self.sentence)
            if "auxiliary" not in said and not _find(r"(?:[^s]s|ing?)\W*$", said.get("verb", "")):
                is_sure, doer = is_sure and self._is_resolved(said, call, hearer), hearer
        return is_sure, said.get("owner", doer).strip()

    def _doer(self, said: _Parts | None) -> tuple[bool, str]:
        """Whether it is clear who acts, and their name. A subject holds until the next one."""
        unread = self.sentence.partition("@")[0] if said is None else self.earlier
        doer = (said or {}).get("subject") or ["", *_regex(_DOER).findall(unread)][-1]
        if _find(r"^(?:I|we|my|our)\b", doer):
            return True, quoted[1] if (quoted := _find(_QUOTED_FROM, self.after)) else ""
        if _find(r"^(?:s?he|they|it|her|his|their|its|the)\b", doer):
            names = [d for d in _regex(_DOER).findall(self.before) if _find(f"^{_PROPER_NAME}$", d)]
            return bool(names or self.is_emote) and not _find("^the ", doer), ["", *names][-1]
        return True, doer

    def _is_resolved(self, said: _Parts, call: CallWords, hearer: str) -> bool:
        """Whether an order or a bare word is more than a cheer or a musing."""
        if _find(rf"\b(?:{_RESOLVE}|me|my|mine)\b", self.clause) or _find(_INSISTED, self.sentence):
            return True
        is_order = "verb" in said
        if is_order and _find(r"\b(?:will|would|going to) .* and $", self.earlier + " "):
            return True  # It shares an earlier "would".
        is_loose = "thing" not in said and self.after.startswith("!" if is_order else "..")
        if "article" in said or (is_loose and (call.is_asked or _find(r"^\w+ @$", self.clause))):
            return False
        is_alone = _find(_NOTHING_MORE, self.rest.replace(hearer, "", 1))
        return bool(is_alone or _find(_SUMMED_UP, f"{self.before}@{self.after}"))


def _spelling(phrase: str, call: CallWords) -> str:
    """A regex for a phrase in lower case, with a verb's endings, or one slip in a long name."""
    first, *others = (place.split("/") for place in phrase.lower().split())
    forms = [_inflected(word) if phrase in call.phrases else re.escape(word) for word in first]
    for word in first if phrase not in call.hints and not others else ():
        for at in range(1, len(word)) if len(word) > 5 and word.isalpha() else ():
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
    is_inner = re.search(f"[a-z]{re.escape(stem)}", regex)  # If not, "capital" is soon passed over.
    at_stem = cues.word_in(stem, b"" if is_inner else b"(?<![a-z][a-z])")

    def search(haystack: cues.Haystack, start: int) -> int:
        while (start := at_stem(haystack, start)) >= 0:
            folded = haystack.in_classes(cues.LOWER_CASE)
            if _bytes_regex(whole).search(folded, max(start - 48, 0), start + 48):
                break
            start += 1
        return start

    return search


def _either(phrases: Iterable[str]) -> str:
    return "|".join(re.escape(word) for phrase in phrases for word in phrase.split("/")) or "(?!)"


def _any(words: str, repeat: str = "") -> pp.ParserElement:
    return pp.Regex(rf"(?:(?:{words})(?![\w-]) *){repeat}", re.IGNORECASE)


def _find(regex: str, text: str) -> re.Match[str] | None:
    return _regex(regex).search(text)
