"""What the watcher hears and no ruling tells of: who is in chat, and what questions are about."""

from collections import deque
from collections.abc import Iterable, Sequence

from adjudicator.journal.entries import Entry
from adjudicator.league.league import League
from adjudicator.output.views import Asked, Heard
from adjudicator.race.acts import Throw
from adjudicator.race.race import Race
from adjudicator.referee.asking import open_questions
from adjudicator.settings.model import Settings
from adjudicator.sources.unread import Unread
from parsers import declarations as d
from parsers.logs.format import Format
from parsers.messages import YOU, Message, Speech

_MOST_TESTERS = 3
_MOST_HEARD = 200
_QUOTE_LIMIT = 140


class Listening(Unread):
    """A watched log's near misses, and the names of those who speak in it."""

    def __init__(self, log_format: Format, settings: Settings) -> None:
        super().__init__(log_format, settings)
        self._speakers: deque[str] = deque(maxlen=_MOST_HEARD)

    def note(self, number: int, message: Message) -> None:
        super().note(number, message)
        if type(message) is Speech and message.manner != "broadcast" and message.name != YOU:
            self._speakers.append(message.name)

    def take_speakers(self) -> list[str]:
        return [self._speakers.popleft() for _ in range(len(self._speakers))]


def in_chat(speakers: Iterable[str], entries: Sequence[Entry], league: League) -> list[Heard]:
    """Those who have just spoken or rolled, by the names that the league shows."""
    heard = [Heard(league.players.main_name(name)) for name in speakers]
    for entry in (it for it in entries[-_MOST_HEARD:] if it.via == "chat" and it.speaker.name):
        who, act = league.players.who(entry.speaker, league.settings, None), entry.act
        heard.append(Heard(who.name, f"{act.value} on a {act.dice}" if type(act) is Throw else ""))
    return league.names.shown(heard)


class TestRolls:
    """Acknowledges the first rolls that are for no race, until a race shows that dice are read."""

    def __init__(self) -> None:
        self._rollers: set[str] = set()
        self._is_over = False

    def notice(self, entries: Sequence[Entry], league: League, *, are_live: bool) -> str:
        """Blank if there is nothing to say. Rolls from before the watcher began use nothing up."""
        rolls = (entry for entry in entries[::-1] if type(entry.act) is Throw)
        if self._is_over or not (roll := next(rolls, None)):
            return ""
        race = league.race_in(roll.channel)
        if roll.verdict or (race and race.status == "running"):
            self._is_over = are_live
            return ""
        who = league.players.who(roll.speaker, league.settings, None)
        if who.name in self._rollers or (len(self._rollers) >= _MOST_TESTERS and not who.is_host):
            return ""
        self._rollers |= {who.name} if are_live else set()
        assert isinstance(roll.act, Throw)
        name, die = league.names.shown(who.name, "player"), roll.act
        return f"Heard {name} roll {die.value} on a {die.dice}, so rolls are being read."


class Sentences:
    """The speech that questions are about. It is kept nowhere else."""

    def __init__(self) -> None:
        self._by_line: dict[tuple[int, int], str] = {}

    def note(self, entries: Iterable[Entry]) -> None:
        self._by_line |= {(it.id, it.line): it.sentence for it in entries if it.sentence}

    def questions(self, league: League, races: Sequence[Race | None]) -> list[Asked]:
        """Those that are open. Speech that these races never asked about is let go."""
        asked = (q for race in races for q in league.questions.of(race.number if race else 0))
        lines = {(question.origin.entry, question.origin.line) for question in asked}
        self._by_line = {line: self._by_line[line] for line in lines & self._by_line.keys()}
        found = []
        for race in dict.fromkeys(races):
            for each in open_questions(league, race):
                question, origin = each.question, each.question.origin
                quote = _quote(self._by_line.get((origin.entry, origin.line), ""), question.act)
                which = f" in race {race.number}" if race and len(races) > 1 else ""
                message = league.names.shown(each.message)
                found.append(Asked(question, message, quote, which, each.guess))
        return found


def _quote(sentence: str, act: d.Declaration) -> str:
    """Of a long post, the part around the word that it was heard for."""
    word = act.word if isinstance(act, d.Call) else ""
    word = act.in_words.rpartition(" ")[2] if isinstance(act, d.GameAct) and sentence else word
    middle = sentence.lower().find(word.lower()[:5])
    start = max(0, min(middle - _QUOTE_LIMIT // 2, len(sentence) - _QUOTE_LIMIT))
    end = start + _QUOTE_LIMIT
    return f"{'..' * bool(start)}{sentence[start:end]}{'..' * (end < len(sentence))}"
