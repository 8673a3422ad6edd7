"""A forecast, for a host to read or for a program."""

from typing import Any

import msgspec

from adjudicator.games.prose import counted
from adjudicator.output.layout import Grid, Layout
from adjudicator.output.markup import plain
from adjudicator.simulation.forecast import Forecast, Influence, Verdict

_VERDICTS: dict[Verdict, str] = {
    "fair": "fair",
    "too_strong": "decides too much",
    "too_weak": "a trap",
    "unsure": "too few wins to tell",
}


def document(forecast: Forecast) -> dict[str, Any]:
    return {**msgspec.to_builtins(forecast), "warnings": list(forecast.warnings)}


def text(forecast: Forecast, title: str) -> str:
    spreads = {"rounds": forecast.rounds, "rolls": forecast.rolls, "minutes": forecast.minutes}
    lengths = [(what, it.typical, f"{it.low} to {it.high}") for what, it in spreads.items()]
    notes = [
        f"{counted(forecast.races, 'race')} of {forecast.racers} racers, from seed {forecast.seed}",
        f"{forecast.not_finishing:.1%} of racers fail to finish, "
        f"and {forecast.dead_heats:.1%} of races end in a dead heat",
        f"Minutes allow {forecast.seconds_per_wait} s for each wait for dice (--pace changes that)",
    ]
    grids = [
        Grid("Length", ("", "typical", "8 races in 10"), lengths),
        Grid("Wins", ("a racer who", "wins", "without", ""), [*map(_row, forecast.influences)]),
    ]
    findings = "\n".join(forecast.warnings) or "Nothing stands out."
    return f"{plain(Layout(f'{title}, {forecast.course}', notes, grids))}\n\n{findings}"


def _row(it: Influence) -> tuple[str, ...]:
    who = f"calls !{it.name} at every chance" if it.kind == "call" else f"has {it.name}"
    return who, f"{it.wins:.1%}", f"{it.wins_without:.1%}", _VERDICTS[it.verdict]
