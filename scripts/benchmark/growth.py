"""Whether ten times as much of something costs only ten times the time."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from timeit import repeat

from adjudicator.library import audit
from scripts.simulate import HOST, Simulation


def _undos(simulation: Simulation, count: int) -> Iterator[str]:
    """Each follows four rolls, so the race grows as they go."""
    yield simulation.say(HOST, "!race snail length 1000")
    yield from (simulation.say(racer, "!join") for racer in ("Wren", "Tam"))
    yield simulation.say(HOST, "!start")
    for _ in range(count):
        for racer in ("Wren", "Tam", "Wren", "Tam", "Wren"):
            yield simulation.post(simulation.style.roll.format(name=racer, value=5, sides=20))
        yield simulation.say(HOST, "!undo")


def _drivers(simulation: Simulation, count: int) -> Iterator[str]:
    for name in (f"Driver_{number}" for number in range(count)):
        yield simulation.say(HOST, f"!register {name} driver skill 40")
        yield simulation.say(name, "!buy hatch")


def growth(scratch: Path, seed: int) -> Iterator[str]:
    """Timed within one process, since start-up would hide a small input's share."""
    for lines in (_undos, _drivers):
        seconds = []
        for count in (100, 1000):
            log = scratch / "latest.log"
            log.write_text("".join(f"{line}\n" for line in lines(Simulation(seed), count)), "utf-8")
            assert not audit(log, hosts=[HOST])["refused"]
            seconds.append(min(repeat(partial(audit, log, hosts=[HOST]), number=1)))
        few, many = seconds
        found = f"{many / few:.1f}x ({many:.2f} s / {few:.2f} s)"
        yield f"1,000 {lines.__name__[1:]}, against 100: {found}"
