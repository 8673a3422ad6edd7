"""What a game's folder hands to the rest of the program."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, Protocol

from msgspec import Struct

from adjudicator.games.career import Careers, StatCard
from adjudicator.games.play import Course, Due, Event, Figure, Play
from parsers.commands import Dialect
from parsers.declarations import GameAct, Open


class Phrasebook(Protocol):
    """A game's words, usually a module."""

    def course(self, course: Any) -> str: ...

    def rules(self, course: Any, switches: Any) -> str:
        """How the game is played, in at most 200 characters."""

    def stage(self, play: Any) -> str:
        """How far the race has got, such as "round 5"."""

    def outlook(self, play: Any) -> str:
        """What racers should know that positions do not show, if anything."""

    def due(self, due: Due) -> str:
        """The die, what it is for, and what it takes."""

    def event(self, event: Event) -> str:
        """A sentence with the arithmetic or, for a refusal, with what to do instead."""

    def story(self, event: Event) -> str:
        """A few colourful words, with no full stop, or blank for an event not worth telling."""


class Roster(Struct, frozen=True):
    """A spreadsheet from which a host registers many careers at once."""

    columns: Mapping[str, tuple[str, ...]]
    """Each column that it may have, with the other headings that people give it."""
    required: tuple[str, ...]
    read: Callable[[Mapping[str, str]], GameAct]
    """Raises ValueError with what is wrong in the row."""


class Blank(Struct, frozen=True):
    """One field of a form, which fills in a part of a command."""

    label: str
    words: str = "{}"
    kind: Literal["name", "number", "text", "prose"] = "text"
    hint: str = ""
    choices: Sequence[str] = ()
    is_needed: bool = False


class Form(Struct, frozen=True):
    """A command about one player, for a host who would rather not type it."""

    title: str
    words: str
    """How it begins. The braces stand for the player."""
    blanks: Sequence[Blank] = ()


class Chore(Struct, frozen=True):
    """Something that a player is waiting for a host to do."""

    player: str
    news: str
    """What is to be said after their name."""
    form: Form


class NoSettings(Struct, frozen=True):
    pass


class Game(Struct, frozen=True, kw_only=True):
    """One game: its rules, its careers, its words, and its part of the grammar."""

    name: str
    title: str
    file: str = ""
    """The data of the league's file that describes it, as JSON. Blank for a standard game."""
    remarks: tuple[str, ...] = ()
    """What that file may say but is unlikely to mean. Each begins with its key."""
    base: str = ""
    """The standard game that it is, with house rules."""
    rules_version: int
    """Goes up whenever the same acts could give another result."""
    switches: type[Struct] = NoSettings
    catalogue: type[Struct] = NoSettings
    """The game's other settings, which a race has no need to keep."""
    rulebook: Any = None
    """What its file says, for its careers, which outlast any one version of that."""
    course: Callable[..., Course]
    """Takes the set-up that the dialect read from `!race`. Raises Illegal if it is no course."""
    prepare: Callable[[Open, Any], tuple[Open, list[Event]]] = lambda opening, _: (opening, [])
    """Fills in a `!race` from the catalogue, with any remarks for the host."""
    start: Callable[[Any, Sequence[str], Any, Any], Play]
    """Takes the course, the racers, the switches and the stats."""
    stats: Any = None
    """The type of one racer's stats, which its careers line up."""
    careers: type[Careers] = Careers
    sheet_lines: Callable[[Any], list[str]] | None = None
    """Splits a career's summary into lines, where it is too long for one."""
    stat_cards: Callable[[Any], list[StatCard]] = lambda summary: []
    """Lays a career's summary out in figures."""
    plain_rules: Callable[[Any], Mapping[str, str]] = lambda switches: {}
    """Each of its rules by its id, for racers to read, with its own numbers and these switches."""
    roster: Roster | None = None
    dialect: Dialect
    blanks: Callable[[Any], Sequence[Blank]] = lambda catalogue: ()
    """The set-up that `!race` takes, as the fields of a form."""
    forms: Callable[[Any], Sequence[Form]] = lambda catalogue: ()
    """The career commands that a host needs most."""
    first_mount: str = ""
    """What to call one, in a game whose newcomers must name theirs. Braces stand for the racer."""
    chores: Callable[[Any], Iterable[Chore]] = lambda careers: ()
    wording: Phrasebook
    dice: tuple[int, ...]
    """The sides of the game's dice. Anybody might roll the first, in or out of a race."""
    handfuls: tuple[str, ...] = ()
    """The rolls of several dice whose total is enough, such as "2d6"."""
    calls_by_die: Mapping[str, Sequence[str]] = {}
    """By a die that no turn begins with unless a call is made first, the words of those calls."""
    hosts_die: str = ""
    """A die that only the host rolls, before the first round."""
    host_rolls: bool = False
    """Whether the host makes every roll, so that the dice show no racer's name."""
    free_order: bool = False
    """Whether anybody may roll first within a round."""
    duties: Mapping[str, str] = {}
    """By rule, what it is called when a racer who owes a roll under it does not make it."""
    assume: Callable[[str, Any], list[GameAct]] = lambda racer, course: []
    """Stats for an unknown racer on a course, for auditing a race that gives none."""
    edges: Callable[[Any, Any], Mapping[str, Any]] = lambda stats, course: {}
    """A racer's stats with each a step better in turn, by name, to simulate what it is worth."""
    team_seats: int | None
    """How many racers a team seats at once, or None for no limit."""
    divisions: tuple[str, ...] = ()
    """The parts of its championship that have tables of their own."""
    can_skip: bool = True
    prompt: Callable[[Due], str] = lambda _: ""
    """A few words for chat, for a roll whose racer could not work out what it takes."""
    unit: str = ""
    figure: Figure = "runner"
    """What its racers are drawn as."""

    @property
    def die_names(self) -> list[str]:
        return [*(f"d{sides}" for sides in self.dice), *self.handfuls]

    @property
    def family(self) -> str:
        """The name that its careers are kept under. House rules share their base's."""
        return self.base or self.name
