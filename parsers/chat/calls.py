"""Reads a call out of roleplay, such as "She'd steer Mochi intae the shortcut".

1. A game's words are found, and the text around them is put into standard English, with `@` in
   their place: "she would steer Mochi into the @".
2. It is no call if it shows a sign of being denied, taken back, asked, at another time or a remark.
3. It is sure if its clause fits the grammar and nothing casts doubt. Otherwise the host is asked.

The words are data: those of any game are in `english`, and a game's own are its `Vocabulary`.
"""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from itertools import pairwise, takewhile
from typing import NamedTuple
from zlib import crc32

import pyparsing as pp

from parsers.chat import cues
from parsers.chat import english as en
from parsers.chat.english import Words
from parsers.commands import CallWords, Vocabulary
from parsers.declarations import Declaration

_MOST_MENTIONS, _CONTEXT, _LONGEST_CLAUSE = 4, 160, 18  # These bound the work on a long post.
_MARKS = {"’": "'", "“": '"', "”": '"', "...": "…", "((": "[", "))": "]", "—": " - ", "\n": "."}
_WORD = r"""an'(?!\w)|\w+(?=n't)|n't|'(?:s|d|m|ll|re)\b|\w+(?:-\w+)*|[][@.!?…"*,;:()-]"""
_GAP = "[ ,!-]{1,3}"  # Between the words of a phrase, as in "box, box".
_NAME = r"[^\Wa-z\d][\w-]*(?: [^\Wa-z\d][\w-]*){0,3}"
_FINITE_VERB = r"(?:[a-z]+(?:s|ed)|will|would|am|are|said|went|took)\b"
_SUBJECT = rf"(i|we|s?he|they|the \w+|{_NAME})(?: 's(?: \w+)?)? {_FINITE_VERB}"

_Parts = dict[str, str]  # Of a clause that fits the grammar: its "subject", "verb" and so on.


class Hearing(NamedTuple):
    """A declaration that was heard in speech."""

    declaration: Declaration
    is_sure: bool
    """False if only the host can say whether it was meant."""
    subject: str = ""
    """The name that the sentence gives as the doer. Blank if it is the speaker."""


@lru_cache(1024)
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
        self._vocabulary = vocabulary

    @cached_property
    def cues(self) -> tuple[cues.Cue, ...]:
        """Searches of a log. One of them occurs in any line in which `read` hears something."""
        spellings = [_spelling(*term) for term in self._terms]
        return tuple(_cue(stem, [s for s in spellings if stem in s]) for stem in self._stems)

    def read(self, text: str, *, is_emote: bool = False) -> Hearing | None:
        """The call that a message makes. An emote's text is what follows the speaker's name."""
        folded = text.encode(errors="replace").lower().decode()  # As a cue sees it.
        if not any(map(folded.__contains__, self._stems)):
            return None
        heard: dict[tuple[bool, ...], Hearing] = {}
        contested: set[Declaration] = set()  # Later words may be a change of mind about these.
        for found, phrase, call in reversed(self._mentions(folded)):
            mention, is_hint = _Mention(text, found, self._grammar, is_emote), phrase in call.hints
            if mention.is_denied():
                contested.update(() if is_hint else [call.declaration])
            elif not mention.is_idle():
                parts = self._grammar.parse(mention.clause, found[0], phrase, call)
                subject = mention.whose(parts)
                is_sure = call.declaration not in contested and not mention.is_in_doubt(parts)
                if is_sure or call.is_asked:  # The surest wins, and then the last.
                    rank = (is_sure, not subject, bool(parts), not is_hint)
                    heard.setdefault(rank, Hearing(call.declaration, is_sure, subject))
                if parts and not subject:
                    contested.update(c.declaration for c in self._vocabulary.calls if c is not call)
        return heard[max(heard)] if heard else None

    def _mentions(self, folded: str) -> list[tuple[re.Match[str], str, CallWords]]:
        """The last few phrases in a text. None if it lists them: "slow, medium, fast"."""
        last = [*self._any_term.finditer(folded)][-_MOST_MENTIONS:]
        gaps = [folded[first.end() : second.start()] for first, second in pairwise(last)]
        if len({each[0] for each in last}) > 2 and all(len(gap) <= len(", and ") for gap in gaps):
            return []
        cued = [each for each in last if any(stem in each[0] for stem in self._stems)]
        return [(each, *self._terms[(each.lastindex or 0) - 1]) for each in cued]

    @cached_property
    def _terms(self) -> list[tuple[str, CallWords]]:
        terms = [(p, c) for c in self._vocabulary.calls for p in (*c.names, *c.phrases, *c.hints)]
        return sorted(terms, key=lambda term: -term[0].count(" "))  # "pit lane" before "pit"

    @cached_property
    def _any_term(self) -> re.Pattern[str]:
        each = "|".join(f"{_spelling(*term)}()" for term in self._terms)
        return re.compile(rf"(?<![^\W_])(?:{each})(?![^\W_]|-\w)")

    @cached_property
    def _stems(self) -> list[str]:
        stems = [*self._vocabulary.stems]
        for phrase in sorted(Words(*(phrase.lower() for phrase, _ in self._terms)).phrases):
            if not any(stem in phrase for stem in stems):
                stems.append(max(phrase.split(), key=len).removesuffix("e"))
        return stems

    @cached_property
    def _grammar(self) -> "_Grammar":
        return _Grammar(self._vocabulary)


class _Grammar:
    """The clauses in which one game's calls are made."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        verbs = Words(*(f"{verb}~" for verb in vocabulary.verbs))
        things, ways = Words("one", *vocabulary.things), Words(*vocabulary.ways)
        names = Words(*(name for call in vocabulary.calls for name in call.names))
        classes = [verbs, things, ways, names, *en.STANDARD.values(), *vars(en).values()]
        phrases = [phrase for each in classes if isinstance(each, Words) for phrase in each.phrases]
        self.known = {*" ".join(phrases).split(), *en.CLAUSE_ENDS}

        noun, way, determiner = _OneOf(things), _OneOf(ways), _OneOf(en.DETERMINERS)
        small = _OneOf(en.SPEAKER, en.OBJECTS, en.DETERMINERS, en.AUXILIARIES, en.FILLERS, ways)
        name, word = pp.Regex(_NAME), ~small + pp.Regex(r"\w[\w-]*")
        adverb = pp.Regex(r"[a-z]{3,}ly\b")
        filler = (_OneOf(en.FILLERS, en.RESOLVE) | adverb)[...]
        manner = (_OneOf(en.MANNER, en.FILLERS) | adverb)[...]

        # "her poor old snail", "Mochi's point", "it", "Mochi"
        whose = determiner | (name | word)("owner") + "'s"
        thing = whose + (~noun + word)[..., 2] + noun | noun
        target = (thing | _OneOf(en.OBJECTS))("target") | name("owner")
        # "the muddy @", "hard into the @", "round the bend"
        mark = pp.Opt(_OneOf(en.ADJECTIVES)) + pp.Literal("@")("call")
        call = determiner[...] + mark
        route, via = manner + way + call | way + call, (manner + way | way) + thing
        # "takes the @", "steers her snail into the @", "takes it @"
        ending = route | manner + call
        taken = _OneOf(en.VERBS, verbs)("verb") + (pp.Opt(target) + pp.Opt(via) + ending | ending)
        # Any other verb will do if it moves something: "wrenches Mochi through the @"
        moved = pp.Opt(target) + via + ending | target + route | pp.Regex("into|in for") + call
        deed = taken | ~_OneOf(en.ONLOOKING) + word("verb") + (moved | manner + moved)

        # "on this corner", "for Mochi", "with a grin"
        stranger = word[1, 3].add_condition(lambda words: not self.known.issuperset(words))
        owner = "for" + (name | stranger)("owner") + filler + pp.StringEnd()
        detail = (way | "on") + thing | owner | _OneOf(Words("in, 1, me"))
        flourish = _OneOf(en.FLOURISHES)("flourish") + pp.rest_of_line
        end = filler + (detail + filler)[...] + pp.Opt(flourish) + pp.StringEnd()

        # "screw it i am", "Mochi would", "with a sigh she is going to"
        preamble = pp.Regex(r"(?:\S+ ){1,5}?(?=(?:i|we) (?:am|are|will) )|with .*? (?=s?he )")
        subject = filler + pp.Opt(preamble) + (_OneOf(en.SPEAKER) | thing | name | word)("subject")
        tense = filler + (_OneOf(en.AUXILIARIES)("auxiliary") + filler)[...]

        # With no verb: "point in @", "on into the @", "the @ please", "more @"
        amount = _OneOf(en.ARTICLES)("article") | _OneOf(Words("more, one, 1"))
        bare = filler + (pp.Opt(thing | determiner) + route | pp.Opt(amount) + mark) + end
        as_verb, as_name = tense + pp.Regex(r"@\w*")("verb") + end, tense + deed + end
        self._as_verb = as_verb | subject + as_verb
        self._as_name = bare | as_name | subject + as_name

    def parse(self, clause: str, typed: str, phrase: str, call: CallWords) -> _Parts:
        """The parts of a clause, or none if it does not fit. As a verb, "pitting" is "@ing"."""
        readings = [(self._as_name, "@")] if phrase in (call.names or call.phrases) else []
        ending = "".join(re.findall(r"^\w+?(s|ing?)\b", typed))
        is_lone = clause == " @ " and typed.isalpha() and not ending  # "box" is only a noun.
        if not is_lone and any(re.fullmatch(_spelling(p, call), typed) for p in call.phrases):
            readings.insert(0, (self._as_verb, f"@{ending}"))
        for grammar, mark in readings if clause.count(" ") <= _LONGEST_CLAUSE else ():
            with suppress(pp.ParseException):
                parts = grammar.parse_string(clause.strip().replace("@", mark)).as_dict()
                return {k: v if isinstance(v, str) else " ".join(v) for k, v in parts.items()}
        return {}


class _OneOf(pp.Token):
    """Matches the longest phrase of some classes. Unlike `pp.one_of`, it compiles no regex."""

    def __init__(self, *classes: Words) -> None:
        super().__init__()
        self._phrases = frozenset().union(*(each.phrases for each in classes))

    def parseImpl(self, text: str, at: int, do_actions: bool = True) -> tuple[int, str]:  # noqa: N802
        words = text[at:].split(" ", 3)
        for count in (3, 2, 1):
            if (phrase := " ".join(words[:count])) in self._phrases:
                return at + len(phrase), phrase
        raise pp.ParseException(text, at)


class _Mention:
    """What surrounds one of a game's phrases, and the signs that it shows."""

    def __init__(self, text: str, found: re.Match[str], grammar: _Grammar, is_emote: bool) -> None:
        start, end = found.span()
        sides = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
        words = _standard(" @ ".join(side.replace("@", " ") for side in sides), grammar.known)
        at = words.index("@")
        before, after = words[:at], words[at + 1 :]
        opening, closing = _within(before, after, en.SENTENCE_ENDS)
        lead, tail = _within(opening, closing, en.CLAUSE_ENDS)
        # Each is a text with a space around every word, as `Words` needs:
        #     it rains . she grins and steers into the @ now , waving ! mud flies
        #     [ before                               ]   [ after                ]
        #                [ earlier   ] [ lead        ]       [ later            ]
        self.before, self.after, self.lead = _spaced(before), _spaced(after), _spaced(lead)
        self.earlier = _spaced(opening[: len(opening) - len(lead)])
        self.later, self.clause = _spaced(after[len(tail) :]), _spaced([*lead, "@", *tail])
        self.sentence = _spaced([*opening, "@", *after[: len(closing) + 1]])
        self.is_emote, self.is_personal = is_emote, en.FIRST_PERSON.are_in(_spaced(words))

    def is_idle(self) -> bool:
        """Whether it is no call. Talk may still lead to one: "Is that a shortcut? In we go"."""
        is_talk = self.is_asked() or self.is_another_time() or self.is_remark()
        is_meant = en.REQUESTS.are_in(self.sentence) or en.GOING_AHEAD.are_in(self.after)
        return self.is_taken_back() or (is_talk and not is_meant)

    def is_denied(self) -> bool:
        """As in "I won't take the shortcut" and "no shortcut for me"."""
        is_refused = en.REFUSALS.are_in(en.DETERMINERS.replace(self.clause))
        return is_refused or en.NEGATIONS.are_in(_spaced(self.lead.split()[-6:]))

    def is_taken_back(self) -> bool:
        """As in "I take the shortcut... actually no" and "Pit! Belay that"."""
        last = re.split(r" \W (?=\w)", self.later)[-1]
        is_no = " ".join(_gist(f" {last}")) in en.NO.phrases
        is_answer = " ? " in self.later[3:]  # To another question: "Will I regret it? No."
        return (is_no and not is_answer) or en.RETRACTIONS.are_in(self.after)

    def is_asked(self) -> bool:
        """As in "how does the shortcut work" and "shortcut?"."""
        is_open = self.later == " ? " and not en.FIRST_PERSON.are_in(self.clause)
        return is_open or (self.earlier == " " and self.lead.startswith(en.QUESTIONS.spaced))

    def is_another_time(self) -> bool:
        """As in "I took the shortcut", "I'll pit next lap" and "if I pit"."""
        is_supposed = en.CONDITIONS.are_in(self.clause) and " i will " not in self.lead
        return is_supposed or en.PAST.are_in(self.lead) or en.OTHER_TIMES.are_in(self.clause)

    def is_remark(self) -> bool:
        """As in "the shortcut is a death trap", "you should pit" and "eyes the shortcut"."""
        is_topic = en.COMMENTS.are_in(en.ARTICLES.replace(self.clause)) and not self.is_personal
        is_advice = en.LISTENER.are_in(self.lead) and not en.FIRST_PERSON.are_in(self.lead)
        is_seen = en.AUXILIARIES.replace(self.lead).startswith(en.ONLOOKING.spaced)
        return is_topic or is_advice or (is_seen and len(self.later.split()) < 3)

    def whose(self, parts: _Parts) -> str:
        """The name, if it may be somebody else's: "Tam takes the shortcut", "Pit, Tam!"."""
        if en.FOLLOWING.are_in(self.lead + self.after) or (self.is_personal and not parts):
            return ""
        name = doer = self._doer(parts)
        quoted = _last(rf'^[^".]*[,!] " (?:[a-z]+s )?({_NAME})', self.after)
        if quoted and en.SAYING.are_in(self.after):  # '"I pit," Tam says'
            name = quoted
        elif doer.partition(" ")[0] in en.FIRST_PERSON.phrases:
            name = ""
        elif _is_third_person(doer):  # An emote is about its speaker, until it names another.
            earlier = self.earlier if self.is_emote else self.before
            name = _last(rf" ({_NAME}) {_FINITE_VERB}", earlier)
        elif not doer and _is_order(parts) and not en.FIRST_PERSON.are_in(self.sentence):
            name = _last(rf"(?:^|,|@) ({_NAME})(?= ,|[^\w@]*$)", self.sentence)
        return parts.get("owner", name)

    def is_in_doubt(self, parts: _Parts) -> bool:
        """As in "maybe I'll pit", "he's pitting", and any clause that the grammar does not know."""
        thought = re.split(r" (?:but|, so)(?= .*@)", self.sentence)[-1]
        if not parts or en.DOUBTS.are_in(thought) or en.QUOTING.are_in(self.before):
            return True
        if en.FOLLOWING.are_in(self.lead + self.after):
            return True
        if _is_third_person(doer := self._doer(parts)):
            return not (self.whose(parts) or (self.is_emote and not doer.startswith("the ")))
        if not doer and en.ONLOOKING.are_in(self.earlier) and parts.get("verb", "s")[-1] != "s":
            return True  # "sees Tam slowing and heading into the pits"
        return _is_order(parts) and not self.is_resolved(parts) and self.is_cheer(parts)

    def is_resolved(self, parts: _Parts) -> bool:
        """As in "shortcut it is", "pit me", and "I'll be safe and go slow"."""
        is_future = "verb" in parts and (" will " in self.earlier or " would " in self.earlier)
        is_polite = self.later.startswith(" , please ")
        is_own = en.RESOLVE.are_in(self.clause) or en.FIRST_PERSON.are_in(self.clause)
        return is_future or is_polite or is_own

    def is_cheer(self, parts: _Parts) -> bool:
        """As in "Take the shortcut!", "Shortcut..." and "ugh, slow"."""
        is_urging = parts.get("verb", "@") != "@" and "target" not in parts
        mark = self.later[1:2]
        if parts.keys() & {"article", "flourish"} or mark == "…" or (is_urging and mark == "!"):
            return True
        hearer = self.whose(parts).split()
        before = _gist(self.before.removesuffix(self.lead[1:]), hearer)
        later = _gist(self.later, hearer)
        if is_urging or en.LISTENER.are_in(self.sentence) or " he " in self.sentence:
            return bool(before or later)
        if not before:
            return len(later) > 2
        # A bare word may sum up what came before it: "I'm last anyway, so shortcut".
        is_last = not later or (self.earlier == " " and mark == ".")
        return not (is_last and mark != "!" and (len(before) > 1 or " : " in self.earlier))

    def _doer(self, parts: _Parts) -> str:
        """The clause's subject, or else the one that it shares with an earlier clause."""
        if parts and not parts.keys() & {"verb", "subject"}:
            return ""
        unread = self.earlier if parts else self.earlier + self.lead[1:]
        opening = r"(?:^|[^\w ]|\b(?:and|but|as|while|when|so|then)) "
        return parts.get("subject") or _last(opening + _SUBJECT, unread)


def _is_third_person(subject: str) -> bool:
    return subject.partition(" ")[0] in en.OTHERS.phrases | en.DETERMINERS.phrases - {"my", "our"}


def _is_order(parts: _Parts) -> bool:
    """Whether a clause has no subject or tense, as with "take the shortcut" or a bare "pit"."""
    is_inflected = re.search(r"(?:[^s]s|ing?)$", parts.get("verb", ""))
    return not (is_inflected or parts.keys() & {"subject", "auxiliary"})


def _standard(text: str, known: Collection[str]) -> list[str]:
    """A text's words and marks in standard English. Only what may be a name keeps its capital."""
    for typed, mark in _MARKS.items():
        text = text.replace(typed, mark)
    text = re.sub(r'(?<=for )"([^"@]+)"', r"\1", text)  # A name in quotes starts no speech.
    text = re.sub(r"\b_|_\b", "*", text)
    words = re.findall(_WORD, text, re.IGNORECASE)
    for at, (previous, word) in enumerate(pairwise([".", *words])):
        is_name = word.istitle() and len(word) > 2 and (previous.islower() or word == "Will")
        if not is_name and word.lower() in known:
            words[at] = word.lower()
    text = _spaced(words)
    for standard, others in en.STANDARD.items():
        text = others.replace(text, standard)
    return text.split()


def _gist(text: str, names: Collection[str] = ()) -> list[str]:
    """The words of a text that say something, and are not among these names."""
    words = en.RESOLVE.replace(en.FILLERS.replace(text)).split()
    return [word for word in words if word.isalpha() and len(word) > 1 and word not in names]


def _within(
    before: list[str], after: list[str], ends: Collection[str]
) -> tuple[list[str], list[str]]:
    """The words on each side of a mention, as far as the nearest of these ends."""
    back, forth = ([*takewhile(lambda w: w not in ends, side)] for side in (before[::-1], after))
    return back[::-1], forth


def _spaced(words: Iterable[str]) -> str:
    return " ".join(("", *words, ""))


def _last(regex: str, text: str) -> str:
    return str(["", *re.findall(regex, text)][-1])


def _spelling(phrase: str, call: CallWords) -> str:
    """A regex for a phrase in lower case, with a verb's endings, or one slip in a long name."""
    first, *others = phrase.lower().split()
    forms = [*map(re.escape, en.forms(f"{first}~" if phrase in call.phrases else first))]
    for word in first.split("/") if phrase in (call.names or call.phrases) and not others else ():
        for at in range(1, len(word)) if len(word) > 5 and word.isalpha() else ():
            head, letter, tail = word[:at], word[at], word[at + 1 :]
            forms += [f"{head}[a-z]?{letter}?{tail}", head + tail[:1] + letter + tail[1:]]
    places = [forms, *([*map(re.escape, en.forms(place))] for place in others)]
    return _GAP.join(f"(?:{'|'.join(place)})" for place in places)


def _cue(stem: str, spellings: list[str]) -> cues.Cue:
    """Occurs at a stem that is part of one of these. A colour code may come before any word."""
    regex = "|".join(spellings).replace(_GAP, ".{1,16}")
    whole = cache(lambda: re.compile(f"(?<![a-z][a-z])(?:{regex})(?![a-z])".encode()))
    is_inner = re.search(f"[a-z]{re.escape(stem)}", regex)  # If not, "capital" is soon passed over.
    at_stem = cues.word_in(stem, b"" if is_inner else b"(?<![a-z][a-z])")

    def search(haystack: cues.Haystack, start: int) -> int:
        while (start := at_stem(haystack, start)) >= 0:
            text = haystack.in_classes(cues.LOWER_CASE)
            if whole().match(text, start) or whole().search(text, max(start - 48, 0), start + 48):
                break
            start += 1
        return start

    return search
