"""The questions that the referee has put to the host. They are no rulings, and hold no speech."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from adjudicator.race.acts import Act, Origin

Kind = Literal["call", "name", "double", "round"]
State = Literal["asked", "answered", "dropped"]


class Question(Struct, frozen=True, kw_only=True):
    """Something that only a host can know, about one line."""

    kind: Kind
    origin: Origin
    who: str
    act: Act = Act()
    """What the line was or may have been, where that matters."""
    round: int = 0
    racers: tuple[str, ...] = ()
    """Those who owed a roll, or whom a stranger may be."""
    since: int = 0
    """The id of the first ruling after it or, for a career, the number of the first deed."""
    race: int = 0
    """The latest in its channel, or 0 if there has been none."""
    number: int = 0
    state: State = "asked"


class Questions:
    """Each race's questions, numbered from 1 in the order that they were first asked."""

    def __init__(self, stored: Callable[[int], list[Question]]) -> None:
        self._stored = stored
        self._by_race: dict[int, dict[int, Question]] = {}
        self.position = 0
        """That of the entry which is being ruled on."""
        self.changes: list[tuple[int, Question]] = []
        """Each with its position. They are stored one after another, and the last one holds."""

    def _numbered(self, race: int) -> dict[int, Question]:
        if race not in self._by_race:
            self._by_race[race] = {question.number: question for question in self._stored(race)}
        return self._by_race[race]

    def of(self, race: int) -> list[Question]:
        return list(self._numbered(race).values())

    def ask(self, question: Question) -> None:
        """A line that is ruled on again keeps its question's number, and any answer."""
        earlier, subject = self._numbered(question.race), _subject(question)
        same = next((other for other in earlier.values() if _subject(other) == subject), None)
        if same is None:
            self.put(replace(question, number=max(earlier, default=0) + 1))
        elif same.state == "dropped":
            self.put(replace(question, number=same.number))
        elif question.origin.entry < same.origin.entry:  # An answer knows it by the first it had.
            self.put(replace(same, origin=question.origin))

    def put(self, question: Question) -> None:
        self._numbered(question.race)[question.number] = question
        self.changes.append((self.position, question))


def _subject(question: Question) -> object:
    """What is asked about only once."""
    if question.kind == "name":
        return question.who.casefold()
    return question.kind, question.round if question.kind == "round" else question.origin.entry
