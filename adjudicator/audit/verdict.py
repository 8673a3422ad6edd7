"""Whether the logs bear out the result that was announced."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby, islice
from operator import itemgetter
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from adjudicator.audit.case import Case, why_no_race
from adjudicator.audit.findings import Finding, first_sentence, so_far, stopped
from adjudicator.audit.otherwise import decisive
from adjudicator.audit.replay import Audit
from adjudicator.audit.witnesses import Testimony, Unconfirmed
from adjudicator.errors import BadInput
from adjudicator.games.play import Position
from adjudicator.games.prose import counted, listed, ordinal
from adjudicator.race.acts import Origin, Throw
from adjudicator.race.race import Race
from adjudicator.race.replay import replay
from adjudicator.race.rulings import Ruling
from adjudicator.race.sheet import Order, in_order
from adjudicator.shell import quotable
from parsers.declarations import StewardsResult

if TYPE_CHECKING:
    from adjudicator.reconstruction.outcome import Reconstructed

Answer = Literal["supported", "contradicted", "cannot tell"]
Places = dict[str, float]
"""Each racer's place, which is infinite for one who has none."""

_FAKES = ("roll with no command",)
_GAPS = ("missed turn", "left the race")
_MOST_NAMED = 4
_NEEDS_QUOTES = re.compile(r"(?i)[^\w' -]|^\d|\b(?:because|dnf|ds?q|out|in race)\b")
_REASON = "because an audit of the logs contradicted the announced result"


class Verdict(Struct, frozen=True):
    """The answer on an announced result, with its grounds."""

    answer: Answer
    race: Race | None
    grounds: list[str]
    """Sentences, the weightiest first."""
    inferred: bool = False
    parts_at: Origin | None = None
    turns_on: list[Origin] = []
    mending: str = ""
    """The host's command that would give the league the true result."""
    announced: Places = {}
    replayed: Places = {}
    """Of those who are no longer running."""


def judge(case: Case, announced: Mapping[str, int | None]) -> Verdict:
    found, players = case.audit, case.audit.league.players
    if not case.races:
        return Verdict("cannot tell", None, [why_no_race(case)])
    fitting = [r for r in case.races if all(players.fitting(it, r.entrants) for it in announced)]
    race, *others = [race for race in fitting if race.play] or fitting or case.races
    if others and not fitting:
        return Verdict("cannot tell", None, ["No race in these logs has all of those racers."])
    if others:
        choices = listed([f"--only {it.number} ({it.title})" for it in (race, *others)], "or")
        raise BadInput(f"That result could be of several races. Add {choices}.")
    made = found.reconstructed.get(race.number)
    if why := next(_obstacles(found, race, announced), None):
        return Verdict("cannot tell", race, [why], inferred=bool(made))
    own = [finding for finding in case.findings if finding.race == race.number]
    places = players.resolved(announced, race.entrants)
    return _Claim(race, places, own, made, case.testimonies.get(race.number)).judge()


def _obstacles(found: Audit, race: Race, announced: Mapping[str, int | None]) -> Iterator[str]:
    """Why a race cannot be judged at all."""
    yield from (f"{misreading}." for misreading in found.misreadings)
    silent = [racer for racer in race.entrants if racer not in race.rollers]
    if silent and any(miss.setting for miss in found.near_misses):
        yield f"The log has lines that cannot be read, and no roll by {listed(silent)}."
    fits = {name: found.league.players.fitting(name, race.entrants) for name in announced}
    if strangers := [name for name, racers in fits.items() if not racers]:
        yield f"No roll of {listed(strangers)}'s counted. They may have rolled under another name."
    for name, racers in fits.items():
        if racers[1:]:
            yield f"{name} could be {listed(racers, 'or')}. Give more of the name."
    for racer, count in Counter(racer for racers in fits.values() for racer in racers).items():
        if count > 1:
            yield f"It names {racer} twice."
    if race.unsettled:
        yield "By its dice the race is not over. It keeps its result until a host settles it."
    if race.status == "open":
        yield "The race never starts in these logs."


class _Claim:
    """An announced result, set against the race that the logs give."""

    def __init__(
        self,
        race: Race,
        places: Mapping[str, int | None],
        findings: Sequence[Finding],
        made: "Reconstructed | None",
        testimony: Testimony | None,
    ) -> None:
        self._race, self._findings, self._made, self._testimony = race, findings, made, testimony
        self._places = {racer: place or math.inf for racer, place in places.items()}
        self._doubts = made.doubts(places) if made else []

    def judge(self) -> Verdict:
        race, settled = self._race, _settled(self._race)
        answer, parting = self._answer(race), None
        if not (race.is_live or race.status == "finished"):
            grounds, parting = [f"The race was {race.status}."], race.record[-1]
        elif answer == "contradicted":
            racer, parting = self._parting()
            told = parting.message if type(parting.act) is Throw else first_sentence(parting, race)
            found = f"has {_place(settled[racer])}" if racer in settled else "was still running"
            grounds = [
                f"{racer} was announced with {_place(self._places[racer])}, "
                f"and in the replay {found}.",
                f"Where they first differ: {told}",
                f"The replay gives: {so_far(race)}.",
            ]
        elif answer == "supported":
            grounds = [
                f"The replay{' of all the logs' * bool(self._testimony)} gives the same result."
            ]
        else:
            running = listed([racer for racer in self._places if racer not in settled])
            grounds = [f"Nothing contradicts it, but the logs stop with {running} still running."]
        turning = self._decisive(lambda other: self._gist(other) != self._gist(race))
        if turning:
            grounds.insert(0, f"It turns on {_named(turning)}.")
        if doubts := [*self._doubts, *self._gaps(settled, is_wrong=bool(parting))]:
            grounds.append(f"However, {listed(doubts)}.")
        answer = "cannot tell" if turning or doubts else answer
        if answer == "contradicted" and (rest := self._decisive(lambda r: _settled(r) != settled)):
            grounds.append(f"The verdict holds either way, but the places turn on {_named(rest)}.")
        return Verdict(
            answer,
            race,
            [*grounds, *self._basis()],
            inferred=bool(self._made)
            or any(f.inferred and f.rule == "G13" for f in self._findings),
            parts_at=parting.origin if parting else None,
            turns_on=[it.ruling.origin for it in turning],
            mending=_mending(race) if answer == "contradicted" else "",
            announced=self._places,
            replayed=settled,
        )

    def _answer(self, race: Race) -> Answer:
        settled = _settled(race)
        if self._wrong(settled) or not (race.is_live or race.status == "finished"):
            return "contradicted"
        return "supported" if self._places.keys() <= settled.keys() else "cannot tell"

    def _gist(self, race: Race) -> object:
        """What has to hold either way, for a verdict not to turn on a roll.

        An inferred race's rounds were fitted to all of its rolls, so any other result is a guess.
        """
        settled = _settled(race)
        return self._answer(race), self._made and [settled.get(racer) for racer in self._places]

    def _wrong(self, settled: Places) -> list[str]:
        """Those who have another place than was announced, or whose place another has."""
        taken = {at for racer, at in settled.items() if self._places.get(racer) != at} - {math.inf}
        return [
            racer
            for racer, place in self._places.items()
            if (settled[racer] != place if racer in settled else place in taken)
        ]

    def _parting(self) -> tuple[str, Ruling]:
        """The first ruling from which some racer's announced place is wrong for good."""
        race, running = self._race, -1
        thrown_out = {position.racer for _, position in race.order() if position.status == "dq"}
        since: dict[str, Ruling] = {}

        def note(ruling: Ruling, stage: str, then: Race) -> None:
            nonlocal since, running
            if not then.play or (type(ruling.act) is Throw and running == len(then.play.running)):
                return
            running = len(then.play.running)
            # A place that is lost only to somebody who is later disqualified is not lost yet.
            kept = in_order([p for p in then.play.positions() if p.racer not in thrown_out])
            even_so = set(self._wrong(_places(kept, then) | dict.fromkeys(thrown_out, math.inf)))
            wrong = (r for r in self._wrong(_settled(then)) if r in even_so or r in thrown_out)
            since = {racer: since.get(racer, ruling) for racer in wrong}

        replay(race.number, race.channel, race.terms, race.record, after_each=note)
        partings = ((r, since.get(r, race.record[-1])) for r in self._wrong(_settled(race)))
        return min(partings, key=lambda parting: parting[1].id)

    def _decisive(self, differs: Callable[[Race], bool]) -> list[Unconfirmed]:
        if not self._testimony:
            return []
        every = decisive(self._race, list(self._testimony.unconfirmed()), differs)
        return list(islice(every, _MOST_NAMED + 1))

    def _gaps(self, settled: Places, *, is_wrong: bool) -> Iterable[str]:
        """The rolls that may be faked or, if the claim is wrong, missing from every log."""
        if not is_wrong:
            fakes = (finding for finding in self._findings if finding.kind in _FAKES)
            return [f"the roll on line {fake.origin.line} may be faked" for fake in fakes]
        if misfit := self._testimony and self._testimony.first_misfit():
            stage = misfit.moment.stage
            return [f"every log has gaps, and a roll that all lack may be why {stage} does not fit"]
        wronged = {r for r, place in self._places.items() if settled.get(r, math.inf) > place}
        gaps = (f for f in self._findings if f.inferred and f.kind in _GAPS and f.who in wronged)
        words = "a roll of {0.who}'s may be missing from the log, before line {0.origin.line}"
        return map(words.format, islice(gaps, 1))

    def _basis(self) -> Iterator[str]:
        for ruling in (ruling for ruling in self._race.record if ruling.stands):
            if type(ruling.act) is StewardsResult:
                yield f"The places were set by {ruling.who} with !result, and not by the dice."
        if not self._made:
            return
        own = [finding for finding in self._findings if finding.inferred]
        strays = [finding.who for finding in own if finding.kind == "bystander's roll"]
        guesses, changes = len(own) - len(strays), len(self._made.card.corrections)
        grounds = ["the set-up given"]
        grounds += [counted(guesses, "inferred finding")] if guesses else []
        grounds += [f"{counted(changes, 'correction')} by the race card"] if changes else []
        yield f"With no commands, the race is inferred from its rolls, on {listed(grounds)}."
        if strays:
            yield f"Taken for {'bystanders' if strays[1:] else 'a bystander'}: {listed(strays)}."


def _settled(race: Race) -> Places:
    return _places(race.order(), race)


def _places(order: Order, race: Race) -> Places:
    """Of those who are no longer running."""
    return {p.racer: at or math.inf for at, p in order if p.status != "running" or not race.is_live}


def _place(place: float) -> str:
    return f"{ordinal(int(place))} place" if math.isfinite(place) else "no place"


def _named(turning: Sequence[Unconfirmed]) -> str:
    more = ["others"] * (len(turning) > _MOST_NAMED)
    return "; and on ".join([*(it.words for it in turning[:_MOST_NAMED]), *more])


def _mending(race: Race) -> str:
    def typed(position: Position) -> str:
        return f'"{part}"' if _NEEDS_QUOTES.search(part := quotable(position.racer)) else part

    placed = groupby((it for it in stopped(race) if it[0]), key=itemgetter(0))
    result = [" = ".join(typed(position) for _, position in level) for _, level in placed]
    result += [f"{typed(position)} {position.status}" for at, position in stopped(race) if not at]
    if race.is_live or race.status == "finished":
        return f"result {', '.join(result)} {_REASON}"
    return f"void {_REASON}"
