"""A whole race through ngIRCd, WeeChat and Limnoria, with the watcher on WeeChat's own log."""

import os

import pytest

from tests.peers.irc_network import BOT, PROGRAMS, Network
from tests.support import WatchProcess, append, eventually

MISSING = [name for name, path in PROGRAMS.items() if not path]
HOST, RACERS = "Marshal", ("Wren", "Tam", "Isolde")
LENGTH = 6
ROUNDS = 100
"""Fewer than one race in 10^20 needs more."""


class Race:
    """Plays by the rulebook, and notes what each of the bot's answers should be ruled."""

    def __init__(self, network):
        self.network = network
        self.nicks = {racer: racer for racer in RACERS}
        self.answers = []
        self.spots = dict.fromkeys(RACERS, 0)
        self.finishes = {}

    def roll(self, racer, dice, refusal=None):
        self.answers.append((racer, refusal))
        return self.network.roll(self.nicks[racer], dice)

    def run(self):
        bursts = {racer: 1 + self.roll(racer, "1d3")[0] for racer in RACERS}
        for number in range(2, ROUNDS):
            for racer in [racer for racer in self.spots if bursts[racer] <= number]:
                self.take_turn(racer, number, 3 if bursts[racer] == number else 1)

    def take_turn(self, racer, number, dice):
        faces = []
        for _ in range(dice):
            faces += self.roll(racer, "1d20")
            self.spots[racer] += (faces[-1] >= 10) + (faces[-1] == 20)
            if self.spots[racer] >= LENGTH:
                self.finishes[racer] = (number, -self.spots.pop(racer), -faces[-1])
                return
        if 1 in faces:  # Retiring keeps wrecks and the Safety Snail out of this reckoning.
            self.network.say(self.nicks[racer], "!retire")
            del self.spots[racer]

    def places(self):
        order = sorted(self.finishes.values())
        finishers = {racer: order.index(finish) + 1 for racer, finish in self.finishes.items()}
        return dict.fromkeys(RACERS) | finishers


@pytest.mark.skipif(
    bool(MISSING) and os.environ.get("CI") != "true", reason=f"It needs {', '.join(MISSING)}"
)
def test_a_race_is_refereed_from_a_real_clients_log(run, league, tmp_path):
    assert not MISSING
    league.mkdir()
    append(league / "league.toml", f'hosts = ["{HOST}"]\ndice_bots = ["{BOT}"]\n')
    with Network(tmp_path) as network:
        log = network.start()
        watch = network.enter_context(WatchProcess(tmp_path, log))
        network.join(HOST)
        network.say(HOST, f'!race snail "Loopback Cup" length {LENGTH}')
        eventually(watch.rulings)  # All the rest is ruled on as it is written.
        for racer in RACERS:
            network.join(racer)
            network.say(racer, "!join")
        network.say(HOST, "!start")

        race = Race(network)
        race.roll("Wren", "1d6", "wrong-die")
        network.say("Isolde", "[dice] 1d20: (20) = 20")
        network.rename("Tam", "Tam_away")
        race.nicks["Tam"] = "Tam_away"
        race.run()
        eventually(lambda: run("races", "--json").json["races"][0]["status"] == "finished")
        network.say(HOST, "!race snail")  # Its ruling is printed after all of the first race's.
        eventually(lambda: watch.rulings()[-1]["race"] == 2)

    speakers = [line.split("\t")[1] for line in log.read_text("utf-8").splitlines()]
    rulings = [(speakers[r["line"] - 1], r["who"], r.get("reason")) for r in watch.rulings()]
    assert [(who, reason) for nick, who, reason in rulings if nick == BOT] == race.answers
    assert [each for each in rulings if each[0] != BOT and each[2]] == [
        ("Isolde", "Isolde", "forged")
    ]
    stored = run("races", "--json").json["races"][0]["results"]
    assert {result["racer"]: result["place"] for result in stored} == race.places()
    assert run("audit", log, "--league", league, "--json").json["races"][0]["results"] == stored
