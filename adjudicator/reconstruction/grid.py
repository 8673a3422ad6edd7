"""Opens and starts a race as its host would have, with the racers and stats that are known."""

from collections.abc import Sequence

from msgspec.structs import replace

from adjudicator.errors import BadInput
from adjudicator.games.prose import quoted
from adjudicator.sources import terminal
from adjudicator.reconstruction.card import Card
from adjudicator.referee.acts import Act, Origin, Speaker
from adjudicator.referee.listener import Heard
from adjudicator.referee.race import Race
from adjudicator.referee.referee import Referee
from adjudicator.referee.rulings import Ruling
from parsers import declarations as d

AUDIT = Speaker("The audit", at_terminal=True)


def suppose(referee: Referee, act: Act, origin: Origin) -> Ruling:
    ruling = referee.rule(Heard(AUDIT, act), replace(origin, via="inferred"))
    assert ruling is not None
    return ruling


def line_up(
    referee: Referee, opening: d.Open, racers: Sequence[str], card: Card, origin: Origin
) -> tuple[Race, list[Ruling]]:
    """Gives the race, and the rulings on whatever stats had to be assumed."""
    league = referee.league
    assumed: list[Ruling] = []

    def insist(act: Act) -> Ruling:
        ruling = suppose(referee, act, origin)
        if ruling.reason:
            advice = " A race card's [stats] can give what a racer had then."
            needs_stats = isinstance(act, d.Join | d.GameAct)
            raise BadInput(f"The race cannot be set up: {ruling.message}{advice * needs_stats}")
        return ruling

    insist(opening)
    race = referee.race
    assert race is not None
    for racer in racers:
        known = _stats(racer, card, referee)
        for act in known:
            insist(act)
        if not known and not league.careers(race.game).dossiers(racer):
            known = race.game.assume(racer, race.course)
            assumed += map(insist, known)
        insist(d.Join(racer, next((act.mount for act in known if act.mount), "")))
    insist(d.Start())
    return race, assumed


def _stats(racer: str, card: Card, referee: Referee) -> list[d.GameAct]:
    words = card.stats.get(referee.league.players.find(racer, card.stats) or "", [])
    commands = (
        f"register {quoted(racer)} {each}"
        for each in ([words] if isinstance(words, str) else words)
    )
    try:
        acts = [terminal.parse(command, referee.league.settings) for command in commands]
    except BadInput as error:
        raise BadInput(f"The race card's stats for {racer} cannot be read. {error}") from None
    return [act for act in acts if isinstance(act, d.GameAct)]
