"""What holds for any stream of acts."""

import copy
import tempfile
from datetime import datetime, timedelta
from itertools import pairwise
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from adjudicator.journal.entries import MAIN, entries_of
from adjudicator.league.league import League, Past
from adjudicator.output import paste
from adjudicator.output.views import Screen, view_of
from adjudicator.race.acts import Waited
from adjudicator.race.replay import replay
from adjudicator.referee.referee import Referee
from adjudicator.store.league_file import open_league
from adjudicator.watch.followers import following
from adjudicator.watch.watcher import Watcher
from parsers.messages import Roll, Speech
from scripts.simulate import Simulation
from tests.support import HOSTED, append, audited, verdicts

RACERS = ("Wren", "Tam", "Bo")
NAMES = st.sampled_from((*RACERS, "Marshal", "Pell"))
ROLLS = st.builds(
    Roll,
    NAMES,
    st.sampled_from((1, 1, 2, 3, 9, 12, 19, 20)),
    st.sampled_from(("d20", "d20", "d3")),
    st.just("dice"),
)
OWN = "pit stay shortcut away back retire join".split()
ABOUT = "skip proxy undo retire dq away back".split()
COMMANDS = st.one_of(
    st.builds(Speech, NAMES, st.sampled_from([f"!{word}" for word in OWN]), st.just(True)),
    st.builds(
        lambda word, name: Speech("Marshal", f"!{word} {name}", True), st.sampled_from(ABOUT), NAMES
    ),
    st.sampled_from(
        ["!undo"] * 4 + ["!next"] * 4 + ["!finish", "!abandon", "!rolled Bo 1 of 20"]
    ).map(lambda text: Speech("Marshal", text, True)),
)
STREAMS = st.lists(
    st.one_of(*[ROLLS.map(copy.copy) for _ in range(5)], COMMANDS), min_size=60, max_size=150
)
SWITCHES = st.fixed_dictionaries(
    {
        "rounds": st.sampled_from(("auto", "called")),
        "unpitted": st.sampled_from(("hold", "disqualify")),
    }
)


def rulings(stream, switches):
    """Yields the race, its state before each act, and the ruling."""
    referee, at = Referee(League(HOSTED | switches, Past())), datetime(2026, 3, 7)
    opening = [
        Speech("Marshal", "!race snail length 6 shortcut 1-4 in 2 deadline 20s", True),
        *(Speech(racer, "!join", True) for racer in RACERS),
        Speech("Marshal", "!start", True),
    ]
    for message in opening + stream:
        at += timedelta(seconds=1)
        (entry,) = entries_of(message, at, "minecraft", referee.league.settings)
        entry.time, entry.channel = at, MAIN
        referee.rule(replace(entry, act=Waited()))  # So that skips are not taken for its doing.
        before = state(referee.league.race_in(MAIN))
        for ruling in referee.rule(entry):
            yield referee.league.race_in(MAIN), before, ruling


def state(race):
    if race is None:
        return None
    play = race.play and vars(race.play)
    return copy.deepcopy(
        (race.status, race.entrants, race.away, race.proxies, race.dice_kind, play, race.turn_ends)
    )


@given(STREAMS, SWITCHES)
def test_any_stream_of_acts_leaves_a_legal_state(stream, switches):
    for race, _, _ in rulings(stream, switches):
        assert len(paste.race_line(view_of(race, League(HOSTED, Past())))) <= paste.LIMIT
        if race.status != "running":
            continue
        play = race.play
        assert play.running
        assert race.owed or race.all_away or switches["rounds"] == "called"
        for snail in play.racers.values():
            assert not snail.wreck or snail.status == "dnf"
            assert snail.status != "finished" or (snail.stops_made and snail.spot >= play.length)
            assert snail.name not in race.owed or snail.status == "running" or snail.wreck
            if snail.status == "running":
                assert 0 <= snail.spot < (snail.rejoin or play.length)
                assert play.safety_limit is None or snail.spot <= play.safety_limit


@given(STREAMS, SWITCHES)
def test_a_refused_act_changes_nothing(stream, switches):
    for race, before, ruling in rulings(stream, switches):
        assert ruling.reason is None or state(race) == before


@given(STREAMS, SWITCHES)
def test_the_record_replays_to_the_same_race(stream, switches):
    *_, (race, _, _) = rulings(stream, switches)
    assert state(replay(race.number, race.channel, race.terms, race.record)) == state(race)


@settings(max_examples=15)
@given(
    st.integers(0, 999),
    st.lists(st.floats(0, 1), max_size=12),
    st.sampled_from(("", "deadline 9s")),
)
def test_a_log_gives_the_same_rulings_however_it_is_cut(seed, shares, deadline):
    simulation = Simulation(seed, mishaps=0.2)
    lines = simulation.race(f"snail length 6 {deadline}", ("Tam", "Bram", "Nell"))
    text = "".join(f"{line}\r\n{simulation.noise()}\r\n" for line in lines).encode()
    cuts = sorted((0, *(int(share * len(text)) for share in shares), len(text)))
    with tempfile.TemporaryDirectory() as scratch:
        folder, log = Path(scratch, "league"), Path(scratch, "latest.log")
        for start, end in pairwise(cuts):
            append(log, text[start:end])
            with (
                open_league(folder, HOSTED) as league_file,
                following([log], folder, HOSTED, print) as followers,
            ):
                Watcher(league_file, folder, followers, Screen()).look()
                stored = league_file.record.rulings_since(0)
        assert verdicts(stored) == verdicts(audited(log).rulings)
