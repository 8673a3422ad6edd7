"""A race as its page tells it: how each racer ended, and each round's places and rulings."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from markupsafe import Markup
from msgspec import Struct
from msgspec.structs import replace

from adjudicator.games.play import Landmark, Position
from adjudicator.games.prose import capitalised
from adjudicator.league.league import League
from adjudicator.output.views import is_public
from adjudicator.race.race import Race
from adjudicator.race.replay import Leg
from adjudicator.race.rulings import Ruling
from adjudicator.race.sheet import Sheet
from adjudicator.store.record import Record
from parsers import declarations as d


class Told(Struct, gc=False):
    """A ruling, as it is shown."""

    ruling: Ruling
    words: Markup
    about: str
    """The `Runner.mark` of each racer whom it is about."""


class Chapter(Struct):
    title: str
    rulings: list[Told]
    round: int = 0


class Runner(Struct):
    """One racer's race."""

    name: str
    mark: str
    entered_as: str = ""
    """The name that the rulings have, which is another of theirs if an alias came later."""
    ending: str = ""
    """Such as "Round 12" for one who crossed the line then."""
    trail: list[tuple[int | None, Position] | None] = []
    """Their place and position after each round, from when they had entered."""


class Story(Struct):
    """A race with no dice has only runners, and a chapter for any corrections."""

    runners: dict[str, Runner]
    chapters: list[Chapter]
    legs: list[Leg] = []
    """The rounds, under the names that are shown."""
    length: int | None = None
    landmarks: dict[Landmark, list[int]] = {}
    """Each with the rounds after which it stood."""
    extras: list[str] = []
    """What the game adds to the result, besides distance."""

    @property
    def rounds(self) -> list[Chapter]:
        return [chapter for chapter in self.chapters if chapter.round]

    @property
    def digits(self) -> int:
        """Of the longest distance."""
        return max(len(str(position.distance)) for leg in self.legs for _, position in leg.order)


def story_of(
    sheet: Sheet,
    record: Record,
    league: League,
    shown: Callable[[str], str],
    marked_up: Callable[[str], Markup],
) -> Story:
    """`sheet` has its racers' names as they are `shown`."""
    names = dict.fromkeys(result.racer for result in sheet.entrants)
    runners = {name: Runner(name, f"r{index}") for index, name in enumerate(names)}
    race, legs = record.race_in_legs(sheet) or (None, [])

    def told(rulings: Iterable[Ruling]) -> list[Told]:
        found = []
        for ruling in rulings:
            act = ruling.act
            if type(act) is d.Ask or not is_public(ruling, race, league):
                continue
            words = league.names.shown(ruling.message, "words", ruling.who)
            if isinstance(act, d.AboutRacer) and act.racer in stored:
                about = stored[act.racer].mark
            else:
                about = " ".join(dict.fromkeys(marks[name] for name in named.findall(words)))
            found.append(Told(ruling, marked_up(words), about))
        return found

    entered = race.entrants if race else ()
    stored = {racer: runners[shown(racer)] for racer in entered if shown(racer) in runners}
    for racer, runner in stored.items():
        runner.entered_as = league.names.shown(racer, "player")
    marks = {name: it.mark for it in runners.values() for name in (it.name, it.entered_as) if name}
    named = _any_of(marks)
    if not race:
        counted = told(it for it in record.rulings_in(sheet.number) if not it.reason)
        return Story(runners, [Chapter("On the record", counted)] if counted else [])
    story = Story(runners, [Chapter("Entries", told(race.record[:1]))])
    for leg in legs:
        if leg.stage:
            story.chapters.append(Chapter(capitalised(leg.stage), [], leg.round))
        story.chapters[-1].rulings += told(leg.rulings)
    if race.play:
        _follow(story, race, [leg for leg in legs if leg.round], stored)
    return story


def _any_of(names: Iterable[str]) -> re.Pattern[str]:
    """Finds whole names, so that Tam is not found in Tamsin, or in Tam Lin."""
    longest_first = "|".join(map(re.escape, sorted(names, key=lambda it: (-len(it), it))))
    return re.compile(rf"(?<!\w)(?:{longest_first or '(?!)'})(?!\w)")


def _follow(story: Story, race: Race, rounds: list[Leg], runners: dict[str, Runner]) -> None:
    """Adds where everybody stood. `runners` are by the names that the race has for them."""
    assert race.play
    landmarks = defaultdict(list)
    for runner in runners.values():
        runner.trail = [None] * len(rounds)
    for index, leg in enumerate(rounds):
        for at, (place, position) in enumerate(leg.order):
            runner = runners[position.racer]
            if runner.name != position.racer:
                leg.order[at] = place, replace(position, racer=runner.name)
            runner.trail[index] = place, position
        for landmark in leg.landmarks:
            landmarks[landmark].append(leg.round)
    story.legs, story.length = rounds, race.play.length
    story.landmarks = landmarks if story.length else {}

    final = race.play.positions()  # As the dice left them, whatever a steward has ruled since.
    for position in final:
        runner = runners[position.racer]
        stops = (
            leg
            for leg, stood in zip(rounds, runner.trail, strict=True)
            if stood and stood[1].status != "running"
        )
        runner.ending = _ending(position, next(stops, None), race)
    others = (key for it in final for key, n in it.extras.items() if n not in (None, it.distance))
    story.extras = list(dict.fromkeys(others))


def _ending(position: Position, stop: Leg | None, race: Race) -> str:
    assert race.play
    when, length = stop and f"{stop.stage.split()[0]} {stop.round}", race.play.length
    if position.status == "dq":
        return "Disqualified"
    if position.status == "dnf":
        return f"Out in {when}" if when else "Out"
    if position.status == "finished" and when and length and position.distance >= length:
        return capitalised(when)
    return f"{position.distance}{race.game.unit}" + f" of {length}" * bool(length)
