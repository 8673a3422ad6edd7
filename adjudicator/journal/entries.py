"""An entry of the journal, the log that it is from, and which messages make one."""

import re
from collections.abc import Container, Sequence
from datetime import datetime
from functools import lru_cache, partial
from typing import Literal
from zlib import crc32

from msgspec import Struct, field
from msgspec.structs import replace

from adjudicator.race.acts import Act, Forgery, Origin, Throw, Via, Waited
from adjudicator.race.rulings import Reason
from adjudicator.settings.model import Settings
from parsers import declarations as d
from parsers.chat import round_calls
from parsers.chat.calls import Hearing, checksums
from parsers.chat.grammar import Grammar, Parsed, asks_for_help
from parsers.chat.speech import Memory
from parsers.messages import YOU, Author, Imitation, Message, Narration, Pasted, Roll, Speech
from parsers.threads.posts import AskingPost, Thread, ThreadPost

MAIN = "main"
"""The channel of a league's first game log, and of what is said at the terminal before that."""
AT_THE_END = 1.0
"""The least floor. The journal raises an entry's floor to its own end, when it takes it."""

_MENTION = re.compile(r'["“]?(<@\d+>)["”]?')
_LONGEST_NAME_IN_WORDS = 6


class Speaker(Struct, frozen=True, cache_hash=True, omit_defaults=True, gc=False):
    """Whom an act is from, as its source wrote it."""

    name: str
    place: str = ""
    """The game that the name is from. Blank if a host typed it, or if there is an `author`."""
    by_account: bool = True
    world: str | None = None
    """Blank if this line shows none, and None if the game has none."""
    account: str = ""
    """Another name that a roll's wording gives its roller."""
    author: Author | None = None
    pasted_by: Author | None = None
    mentions: tuple[Author, ...] = ()
    is_host: bool = False
    """The league itself vouches for them, as at the terminal."""
    bracket: str = ""
    """A name that a roll's wording gives too, and that cannot be trusted."""


class Dismissal(Struct, frozen=True):
    """A refusal that stands for good, since the words that were refused are not kept."""

    reason: Reason
    rule: str
    message: str


class Entry(Struct, kw_only=True, gc=False):
    """One act that was seen in a log, or that a host decided."""

    id: int = 0
    log: int | None = None
    line: int = 0
    """Its own line or, if it is not from chat, the last line that was read before it."""
    post: int = 0
    at: datetime
    via: Via = "chat"
    speaker: Speaker
    act: Act
    settings: Settings
    """Those that held when it was read, and under which it is always ruled on."""
    key: int = 0
    """The same for this act in anybody's log."""
    digest: int = 0
    """A checksum of its line, by which a copy of its log is known."""
    link: str = ""
    is_spoken: bool = False
    """It is plain speech, which is only chatter unless it is a racer's or an owner's."""
    is_unsure: bool = False
    subject: tuple[int, ...] = ()
    """Checksums of the name that the speech gives as the doer, if that is not the speaker's."""
    sentence: str = ""
    """The speech, to show to a host who is asked about it. It is never stored."""
    is_confirmed_late: bool = False
    """While its race is ruled on again: a host has said that it was a call, after the roll."""
    on_behalf: str = ""
    """The player for whom a host gives it."""
    is_padded: bool = False
    """Its line has chatter beside the command."""
    is_for_hosts: bool = False
    needs_game: str = ""
    """Other bots use its word too, so it is ours only in a league that plays this game."""
    is_dated: bool = True
    is_imported: bool = False
    floor: float = 0
    """If it was heard as it happened, a moment that is after all that the journal had by then."""
    about: int = 0
    """The number of the race that a host named for it."""
    reason: str = ""
    """The host's, for a correction."""
    dismissal: Dismissal | None = None

    # What follows is worked out by lining up the logs and ruling on them.
    position: int = 0
    same_as: int = 0
    """The entry that is ruled on in its place, since another log has the same act."""
    moment: float = 0
    """Where it sorts, in seconds by the earliest of the clocks that saw its evening."""
    time: datetime = datetime.min
    """When it was, by the clock of the first log that the league had of its evening."""
    channel: str = ""
    unheard: tuple[int, ...] = ()
    """For a stand-in or answer in chat, the race's earlier acts that a log which has it lacks."""
    aims: tuple[int, ...] = ()
    """The entries that the number in it can mean, the likeliest first. An answer keeps its own."""
    ruling: int = 0
    """The id of the first ruling that is on it or after it."""
    verdict: Literal["", "counted", "refused"] = ""
    race: int | None = None
    """The race in which it is judged again, if that is corrected."""

    @property
    def has_counted(self) -> bool:
        return self.verdict == "counted"

    @property
    def origin(self) -> Origin:
        return Origin(self.via, self.time, self.log, self.line, self.link, self.id)

    @property
    def is_heard(self) -> bool:
        """Whether another person's log could have it too."""
        return self.via == "chat"

    def has_missed(self, earlier: int) -> bool:
        """Whether an earlier entry may have been unknown to whoever gave this one."""
        return earlier > self.id if self.via == "terminal" else earlier in self.unheard

    def came_without(self, earlier: int) -> bool:
        """Whether an earlier entry was missed, and only reached the league after this one."""
        return earlier > self.id and self.has_missed(earlier)


class ThreadState(Struct, kw_only=True):
    """How far a thread is read."""

    thread: Thread
    last_post: int = -1
    unlisted: tuple[int, int] = (0, -1)
    """The first and last of the posts that were read by a release that kept no list of them."""
    page: int = 0
    """The page to be read next, where pages are numbered."""
    address: str = ""
    """Where a watcher looks for more."""
    outdated: list[tuple[int, int]] = []
    """The ranges of posts that were last read with other conventions."""
    requests: dict[int, AskingPost] = {}
    answers: dict[int, ThreadPost] = {}
    """The requests that await a bot's answer, and the answers that await their request."""


class Log(Struct, kw_only=True):
    """A file of chat under any of its names, or a thread."""

    id: int = 0
    name: str
    format: str
    place: str = ""
    """The game that it is from. Blank for a thread."""
    series: str = ""
    """Shared by the files that one game wrote one after another."""
    home: str = ""
    """Its channel, unless it turns out to be of the same evening as another log."""
    channel: str = ""
    first_digest: int = 0
    """A checksum of its file's first line, or 0 if it is a thread or a reconstructed race."""
    first_at: datetime | None = None
    last_at: datetime | None = None
    """The times of its first and last entries."""
    read_with: int = 0
    """A checksum of the conventions that it was last read with, or 0 if that is not known."""
    thread: ThreadState | None = None

    # How far it is read, which only saves a watcher the time of reading it again.
    offset: int = 0
    lines: int = 0
    seal: int = 0
    """A checksum of the first and last few KB before `offset`."""
    clock: datetime
    """The time on the last line read."""
    written_at: float = 0
    """When that line was written, by this computer's clock."""
    memory: Memory = field(default_factory=Memory)
    players: list[str] = []
    """The latest names to have rolled or to have been in a command."""


def entries_of(
    message: Message,
    at: datetime,
    place: str,
    settings: Settings,
    players: Container[str] | None = None,
) -> list[Entry]:
    """The entries that a message makes, whatever race may be on. Chatter makes none.

    `players` are the names that an emote may begin with. With None, its capitals are gone by.
    """
    pasted_by = None
    if type(message) is Pasted:
        message, pasted_by = message.chat, message.author
    act: Act
    if type(message) is Roll:
        speaker, act = _rolled(message, place, pasted_by)
    elif type(message) is Speech:
        return _said(message, at, place, pasted_by, settings)
    elif type(message) is Imitation:
        speaker = Speaker(message.name, place, False, message.world, "", message.author, pasted_by)
        act = Forgery("", message.value, message.dice, message.doubt)
    elif type(message) is Narration and (emote := _as_emote(message.text, players)):
        return _said(emote, at, place, None, settings, takes_commands=False)
    else:
        return []
    return [Entry(at=at, speaker=speaker, act=act, settings=settings)]


@lru_cache(4096)
def _rolled(roll: Roll, place: str, pasted_by: Author | None) -> tuple[Speaker, Throw]:
    faces = roll.faces if roll.in_order or len(set(roll.faces)) == 1 else ()
    speaker = Speaker(roll.name, place, True, roll.world, roll.account, roll.author, pasted_by)
    speaker = replace(speaker, bracket=roll.bracket) if roll.bracket != roll.name else speaker
    return speaker, Throw("", roll.value, roll.dice, roll.kind, roll.verified, "", faces)


def _said(
    speech: Speech,
    at: datetime,
    place: str,
    pasted_by: Author | None,
    settings: Settings,
    *,
    takes_commands: bool = True,
) -> list[Entry]:
    grammar, text = settings.grammar, speech.text
    named = _MENTION.sub(r'"\1"', text) if speech.mentions else text
    parsed = grammar.command(named) if takes_commands else None
    if not (parsed or (hearings := _heard(text, speech.manner == "emote", grammar))):
        return []
    mentions = tuple(user for user in speech.mentions if f"<@{user.id}>" in text)
    name, by_account, world, author = speech.name, speech.by_account, speech.world, speech.author
    speaker = Speaker(name, place, by_account, world, "", author, pasted_by, mentions)
    made = partial(Entry, at=at, speaker=speaker, settings=settings)
    if parsed:
        return [as_given(made(act=parsed.declaration), parsed)]
    own = set(checksums(name))
    return [
        made(act=act, is_spoken=True, is_unsure=not is_sure, subject=subject, sentence=text)
        for act, is_sure, doer in hearings
        for subject in [() if own.issuperset(checksums(doer)) else checksums(doer)]
    ]


def as_given(entry: Entry, parsed: Parsed) -> Entry:
    """Gives an entry what its command says besides the act."""
    command = parsed.command
    entry.about, entry.reason, entry.on_behalf = parsed.race, parsed.reason, parsed.on_behalf
    entry.is_padded = parsed.is_padded
    entry.is_for_hosts = command.host_only or bool(parsed.race or parsed.on_behalf)
    entry.needs_game = "" if parsed.on_behalf else command.game * command.common_word
    return entry


@lru_cache(1024)
def _heard(text: str, is_emote: bool, grammar: Grammar) -> Sequence[Hearing]:
    """What speech could be in each game, and as a host's call for a round."""
    if asks_for_help(text):
        return [Hearing(d.Ask("help"), is_sure=True)]
    each = (reader.read(text, is_emote=is_emote) for reader in grammar.calls.values())
    by_act: dict[Act, Hearing] = {}
    for hearing in filter(None, each):  # Games may share a call, which is still made only once.
        if hearing.declaration not in by_act or hearing.is_sure:
            by_act[hearing.declaration] = hearing
    heard = list(by_act.values())
    call = round_calls.read_call(text) if round_calls.NAMES_A_ROUND.search(text) else None
    return [*heard, Hearing(call, False)] if isinstance(call, round_calls.RoundCall) else heard


def _as_emote(text: str, players: Container[str] | None) -> Speech | None:
    """An emote has no mark after its name, and what it takes for one may be prose."""
    words = text.split(" ", _LONGEST_NAME_IN_WORDS)
    capitals = next((at for at, word in enumerate(words[1:-1], 1) if not word[:1].isupper()), 1)
    for count in range(len(words) - 1, 0, -1) if players is not None else [capitals]:
        name, rest = " ".join(words[:count]), " ".join(words[count:])
        if (owner := re.sub("['’]s$", "", name)) != name and name not in (players or ()):
            name, rest = owner, f"my {rest}"
        if players is None or name in players:
            return Speech(name, rest, False, "emote")
    return None


def waited(log: Log, until: datetime, settings: Settings) -> Entry:
    """The entry that says that a log has no more acts from before some time (G12)."""
    post = log.thread.last_post if log.thread else 0
    speaker = Speaker("deadline", is_host=True)
    return Entry(
        post=post,
        line=log.lines,
        at=until,
        via="deadline",
        speaker=speaker,
        act=Waited(),
        settings=settings,
    )


def key_of(entry: Entry) -> int:
    """A checksum of an act. It leaves out whatever two people's logs could show differently."""
    name = entry.on_behalf or entry.speaker.name
    if name == YOU and not entry.on_behalf:
        reading = entry.settings.reading
        name = reading.me or next(iter(reading.hosts), name)
    return key_of_act(name, entry.act) ^ entry.about


def key_of_act(name: str, act: Act) -> int:
    name = name.partition("@")[0].casefold()
    match act:
        case Throw():
            what = f"{act.value} {act.dice}"
        case d.Open():
            what = f"race {act.game} {act.name.casefold()}"
        case d.Call():
            what = act.word
        case d.Adjust(racer, points):
            what = f"{points} {racer.casefold()}"
        case d.AboutRacer(racer):
            what = f"{type(act).__name__} {racer.casefold().removeprefix(name)}"
        case _:
            what = repr(act).casefold()
    return crc32(f"{name} {what}".encode())
