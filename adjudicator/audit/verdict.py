"""Whether the log bears out the result that was announced."""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from adjudicator.audit.findings import Finding
from adjudicator.games.prose import counted, listed, ordinal
from adjudicator.league.league import League
from adjudicator.race.acts import Origin
from adjudicator.race.race import Race
from adjudicator.race.replay import replay
from adjudicator.race.rulings import Ruling
from parsers import declarations as d

if TYPE_CHECKING:
    from adjudicator.reconstruction.outcome import Reconstructed

Answer = Literal["supported", "contradicted", "cannot tell"]
Announced = dict[str, float]
"""Each racer's place, which is infinite for one who has none."""

_FAKES = ("roll with no command",)
_GAPS = ("missed turn", "left the race")


class Verdict(Struct, frozen=True):
    answer: Answer
    race: int
    message: str
    parts_at: Origin | None = None


def judge(
    race: Race,
    announced: Mapping[str, int | None],
    league: League,
    findings: Sequence[Finding],
    made: "Reconstructed | None",
) -> Verdict:
    claim = league.players.resolved(announced, race.entrants)
    places = {racer: place or math.inf for racer, place in claim.items()}
    if strangers := [name for name in places if name not in race.entrants]:
        why = f"No roll of {listed(strangers)}'s counted. They may have rolled under another name."
        return Verdict("cannot tell", race.number, why)
    if race.status == "abandoned":
        return Verdict(
            "contradicted", race.number, "The race was abandoned.", race.record[-1].origin
        )
    replayed = {
        position.racer: place or math.inf
        for place, position in race.order()
        if position.status != "running" or not race.is_live
    }
    doubts = made.doubts(claim) if made else []
    basis = _basis(made, findings)
    taken = set(replayed.values()) - {math.inf}
    wrong = [
        racer
        for racer, place in places.items()
        if (replayed[racer] != place if racer in replayed else place in taken)
    ]
    if wrong:
        return _parting(race, wrong[0], places, replayed, findings, doubts, basis)
    fakes = [finding.origin.line for finding in findings if finding.kind in _FAKES]
    doubts = [*doubts, *(f"the roll on line {line} may be faked" for line in fakes)]
    if undecided := [racer for racer in places if racer not in replayed]:
        doubts = [f"the log stops with {listed(undecided)} still running"]
    if doubts:
        return Verdict("cannot tell", race.number, f"Nothing contradicts it, but {listed(doubts)}.")
    words = filter(None, ("The replay gives the same result", basis))
    return Verdict("supported", race.number, f"{', '.join(words)}.")


def _parting(
    race: Race,
    racer: str,
    places: Announced,
    replayed: Announced,
    findings: Sequence[Finding],
    doubts: list[str],
    basis: str,
) -> Verdict:
    """The first line after which the announced result could no longer come about."""
    taken = set(places.values()) - {math.inf}
    differing = [
        other
        for other, place in replayed.items()
        if (places[other] != place if other in places else place in taken)
    ]
    settled = _when_settled(race)
    decisive = (settled.get(other, race.record[-1]) for other in differing or [racer])
    ruling = min(decisive, key=lambda ruling: ruling.id)
    found = f"has {_place(replayed[racer])}" if racer in replayed else "was still running"
    message = (
        f"{racer} was announced with {_place(places[racer])}, and in the replay {found}. "
        f"They part at: {ruling.message}"
    )
    # A turn that seems missed may be a roll that this log did not hear.
    wronged = {name for name, place in places.items() if replayed.get(name, math.inf) > place}
    gaps = [
        f"a roll of {gap.who}'s may be missing from the log, before line {gap.origin.line}"
        for gap in findings
        if gap.inferred and gap.kind in _GAPS and gap.who in wronged
    ]
    if doubts := doubts + gaps[:1]:
        message += f" However, {listed(doubts)}."
    elif basis:
        message += f" That is {basis}."
    return Verdict("cannot tell" if doubts else "contradicted", race.number, message, ruling.origin)


def _when_settled(race: Race) -> dict[str, Ruling]:
    """The ruling with which each racer stopped running, or was last corrected."""
    settled: dict[str, Ruling] = {}

    def note(ruling: Ruling, stage: str, replayed: Race) -> None:
        running = replayed.play.running if replayed.play and replayed.is_live else ()
        for racer in replayed.entrants if replayed.play else ():
            if racer not in running:
                settled.setdefault(racer, ruling)
        if ruling.stands and isinstance(ruling.act, d.Disqualify):
            settled[ruling.act.racer] = ruling

    replay(race.number, race.channel, race.terms, race.record, after_each=note)
    return settled


def _place(place: float) -> str:
    return f"{ordinal(int(place))} place" if math.isfinite(place) else "no place"


def _basis(made: "Reconstructed | None", findings: Sequence[Finding]) -> str:
    if made is None:
        return ""
    guesses, changes = sum(finding.inferred for finding in findings), len(made.card.corrections)
    grounds = ["the set-up given"]
    grounds += [counted(guesses, "inference")] if guesses else []
    grounds += [f"{counted(changes, 'correction')} by the race card"] if changes else []
    return f"on {listed(grounds)}"
