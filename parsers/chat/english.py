"""The English that surrounds a spoken call, as lists of words. A game's own are in its folder.

To teach the reader a word, add it to a list. Commas part the entries, and `/` parts the words that
can fill one place. Verbs that are followed by `~` may end in -s or -ing. `@` stands for the call.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import product


class Words:
    """A class of words and phrases. It is looked for in text with a space around every word."""

    def __init__(self, *lists: str) -> None:
        self._entries = ",".join(lists).split(",")

    @cached_property
    def phrases(self) -> frozenset[str]:
        entries = (map(forms, entry.split()) for entry in self._entries if entry)
        return frozenset(" ".join(words) for places in entries for words in product(*places))

    @cached_property
    def spaced(self) -> tuple[str, ...]:
        return tuple(f" {each} " for each in sorted(self.phrases, key=lambda p: (-len(p), p)))

    def are_in(self, text: str) -> bool:
        return any(map(text.__contains__, self.spaced))

    def replace(self, text: str, new: str = " ") -> str:
        for phrase in self.spaced:
            text = text.replace(phrase, new)
        return text


def forms(place: str) -> Iterator[str]:
    """The words that can fill a place. "run~" gives run, runs, running, and harmless non-words."""
    for word in place.removesuffix("~").split("/"):
        yield word
        if place.endswith("~"):
            yield from (f"{word}s", f"{word[:-1]}ies" if word.endswith("y") else f"{word}es")
            for stem in (word.removesuffix("e"), word + word[-1]):
                yield from (f"{stem}ing", f"{stem}in")


# Standard English, and the dialect, shorthand or idiom that it replaces, in this order
_STANDARD = {
    "i": "ea, oi", "i am": "im, i/ah 'm, ah am", "i will": "ill, ima, imma, ah 'll/will",
    "will": "'ll, vill", "would": "'d", "are": "'re", "it is": "it 's", "we": "ve",
    "my": "mea, mah, muh, moi", "you": "u, ye, ya, vy", "your": "ur, yer, vyr",
    "the": "de, ze, teh, th, yon", "and": "an', n", "for": "fer", "to": "tae, ter",
    "into": "intae, inta, in to", "through": "thru", "down": "doon", "take": "tak, tek",
    "going to": "gonna, gona, gunna, wanna, goin/goign to, would like/love to",
    "will take": "will have/hae, would like, will be having/avin", "give me": "gimme",
    "let us": "lets go, let 's/me, lemme, might as well", "let us do": "lets do/take",
    "please": "pls, plz, ty, thx, ta, thanks, thank you, if you please/would, if nobody minds",
    "not": "n't, dont, didnt, wont, cant, aint, isnt, havent, cannot, nae, dinnae, cannae",
    "yes": "why not, not afraid/scared, not going to lie, not/don mind/moind if i do, no doubt",
    "choose": "not resist, not say no to", "just": "go ahead and, does/do/did not hesitate to",
    "let us @": "lets @", "nicely": "nice and",
}  # fmt: skip
STANDARD = {f" {standard} ": Words(others) for standard, others in _STANDARD.items()}

# Parts of speech
SPEAKER = Words("i, we")
OTHERS = Words("she, he, they")
OBJECTS = Words("it, this, me, us, mine, her, him, them, er, one")
ARTICLES = Words("the, a, an, that")
DETERMINERS = Words("the, a, an, that, this, my, our, her, his, their, its, one, some, more, 1")
ADJECTIVES = Words("quick, little, muddy, narrow, dark, treacherous, mandatory, steady, good, old")
AUXILIARIES = Words(
    "will, shall, would, must, am, are, is, be, 's, let us, going/about/time to,"
    "want/decide/opt/choose/elect/proceed~ to"
)
VERBS = Words("take/choose/pick/go/use/do/make/want/opt/call/declare/select/stick/try/give/ask~")
MANNER = Words("straight, left, hard, off, over, on, in, back, down, away, round, real, all in")
FILLERS = Words(
    "ok, okay, k, kk, alright, aight, right, well, oh, ooh, ah, och, uh, uhh, um, hm, hmm, hmmm,"
    "aye, da, yeah, yea, yes, yep, yup, sure, fine, now, here, just, also, again, anyway, then,"
    "too, for now/sure, of course, ofc, at once/last, ooc, looc, btw, lol, lmao, xd, haha, yolo,"
    "nah, guess, i think/guess/reckon/mean, this time/turn/round/lap/one, screw it, hell yeah,"
    "lads, folks, guys, baby, obviously, naturally, definitely, actually, finally, nicely"
)
FLOURISHES = Words("with, without, for, like, through, into, on, this very")  # "...with a grin"
SENTENCE_ENDS = frozenset('.!?…"*[]')
CLAUSE_ENDS = frozenset(", ; : ( ) - and but as while because since before so then".split())

# Signs that a call is not meant
NEGATIONS = Words("not, never, no way/intention, like hell, am no")
REFUSALS = Words(
    "no/nor/than/past/over @, instead/clear/out of @, away from @, pass on @, than take @,"
    "avoid/skip/ignore/refuse/decline/forget/pass~ @"
)
RETRACTIONS = Words(
    "jk, kidding, joking, nvm, nevermind, never mind, scratch/belay/cancel/forget that,"
    "second thought/thoughts, think~ better, change~ my/her/his/their mind, i think not"
)
NO = Words("no, nah, nope, not, never, no way, wait no, no wait, absolutely/perhaps not")
QUESTIONS = Words(
    "how/whats/when/where/why/who/which/does/is/did/anyone, should/do/are i/we,"
    "what is/'s/are/do/does/did/happens"
)
PAST = Words("already, was, were, did, took, went, have taken/gone, shouldve, used to")
OTHER_TIMES = Words("later/eventually/tomorrow/someday/ago, next/last time/lap/race/week/round")
CONDITIONS = Words("if, unless, whether, between @, or @, @ or")
LISTENER = Words("you, your")
COMMENTS = Words("@ is/was/are/has/had/did/looks/seems, such/has/have/got @, like/love/hate~ @")
ONLOOKING = Words(
    "watch/see/eye/look/glance/peer/stare/gaze/admire/notice/hear/overhear/read/feel/shout~,"
    "glare/explain/wonder/remember/recall/imagine/pretend/dream/regret/dare/bet/consider~,"
    "ask~ what/where/how/about, point~ out"
)
DOUBTS = Words(
    "?, if, unless, when, whenever, until, once, after, maybe, perhaps, probably, might, could,"
    "should, or, but, almost, nearly, always, usually, normally, often, sometimes, every, later,"
    "soon, next, tomorrow, says, said, told, thinks i, you think, plan/hope/wish/suppose~, other,"
    "think~ about/of, too @, am/is/are/'s/not/why so @, i would, between"
)
SAYING = Words("say/announce/cry/shout/yell/bellow/call/declare/mutter/whisper~, said")
QUOTING = Words('say/type "')

# Signs that it is meant after all
FIRST_PERSON = Words("i, we, me, us, my, mine, our")
RESOLVE = Words("please, it is, time for, time, for me/us, i/we go, let us, instead")
REQUESTS = Words("can/could/may i/we, can/could/would/will you, you can")
GOING_AHEAD = Words(
    "i/we am/are/will/go, they go, let us, here goes, do/put/write/mark it, yes, yeah, please,"
    "onward, forward, charge, i/we come, the way, straight in"
)
FOLLOWING = Words("follow~, after him/her/them, so do/does/am/will, me too")
