"""What the watcher hears and no ruling tells of: test rolls, and the speech behind questions."""

from collections.abc import Iterable, Sequence

from adjudicator.journal.entries import Entry
from adjudicator.league.league import League
from adjudicator.output.views import Asked
from adjudicator.race.acts import Throw
from adjudicator.race.race import Race
from adjudicator.referee.asking import open_questions
from parsers import declarations as d

_MOST_TESTERS = 3
_QUOTE_LIMIT = 140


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
                found.append(Asked(question, league.names.shown(each.message), quote, which))
        return found


def _quote(sentence: str, act: d.Declaration) -> str:
    """Of a long post, the part around the word that it was heard for."""
    word = act.word if isinstance(act, d.Call) else ""
    word = act.in_words.rpartition(" ")[2] if isinstance(act, d.GameAct) and sentence else word
    middle = sentence.lower().find(word.lower()[:5])
    start = max(0, min(middle - _QUOTE_LIMIT // 2, len(sentence) - _QUOTE_LIMIT))
    end = start + _QUOTE_LIMIT
    return f"{'..' * bool(start)}{sentence[start:end]}{'..' * (end < len(sentence))}"
