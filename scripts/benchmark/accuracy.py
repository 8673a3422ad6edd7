"""How well races with no commands are reconstructed."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from adjudicator.audit import replay
from adjudicator.errors import BadInput
from adjudicator.games.catalogue import GAMES
from adjudicator.settings.model import Settings
from adjudicator.sources.finished import survey
from scripts.simulate_past import past_race


def accuracy(scratch: Path, seed: int) -> Iterator[str]:
    """How often a race with no commands comes out right, with the racers not named."""
    log, races = scratch / "past.log", 400
    for game, missed, round_calls in (
        *((game, 0, False) for game in GAMES),
        ("snail", 0.03, True),
        *((game, 0.03, False) for game in GAMES),
    ):
        right = 0
        for number in range(races):
            past = past_race(game, seed * races + number, missed, round_calls)
            log.write_text("".join(f"{line}\n" for line in past.lines), "utf-8")
            with suppress(BadInput):
                found = replay.audit(replay.Request(survey([log], None), Settings(), past.card))
                places = [{r.racer: r.place for r in race.sheet().entrants} for race in found.races]
                right += places == [past.results]
        calls = ", with round calls" * round_calls
        yield f"{game}, {missed:.0%} of turns missed{calls}: {right / races:.1%} of {races} right"
