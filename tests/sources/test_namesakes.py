"""A player who has acted with one world is never taken for a namesake, however the log is read."""

import json

import pytest

from tests.support import append, places

HOST = "Marshal Grey"
OPENING = (f"{HOST}: !race snail", "Mira Vale: !join", "Tam Holt: !join")


def roll(name, value):
    return f"Random! {name} rolls a {value} (out of 20)."


@pytest.fixture(params=["audit", "import", "watch"])
def outcome(request, run, log):
    """The racers in order, and the refusals. A watcher is started anew for each line."""

    def outcome(*texts, host=HOST):
        rulings = []
        for text in texts:
            append(log, f"{text}\n")
            if request.param == "watch":
                out = run("watch", log, "--host", host, "--once", "--json").out
                rulings += map(json.loads, out.splitlines())
        if request.param == "import":
            run("import", log, "--host", host)
        report = run("audit", log, "--host", host, "--json").json
        refused = [(each["who"], each["reason"]) for each in report["refused"]]
        if request.param == "watch":
            assert [(r["who"], r["reason"]) for r in rulings if r.get("reason")] == refused
        stored = report if request.param == "audit" else run("races", "--json").json
        return [[racer for racer, _ in race] for race in places(stored)], refused

    return outcome


def test_a_racer_keeps_the_world_of_their_first_roll(outcome):
    rolls = (roll("Mira ValeOdin", 3), roll("Tam Holt", 20), roll("Mira ValeTitan", 20))
    assert outcome(
        *OPENING, f"{HOST}: !start", *rolls, roll("Mira Vale", 19), f"{HOST}: !finish"
    ) == (
        [["Tam Holt", "Mira Vale"]],
        [("Mira Vale@Titan", "not-entered"), ("Mira Vale", "unclear")],
    )


def test_a_host_keeps_their_world_after_the_race(outcome):
    racing = (f"{HOST}Odin: !start", roll("Tam Holt", 20), f"{HOST}Titan: !abandon")
    after = (f"{HOST}: !finish", f"{HOST}Titan: !dq Tam Holt", f"{HOST}Titan: !race snail")
    races, refused = outcome(*OPENING, *racing, *after)
    assert races == [["Tam Holt", "Mira Vale"]]
    assert [reason for _, reason in refused] == ["not-host"] * 3


def test_a_namesake_cannot_touch_a_career_between_races(outcome):
    opening = (f"{HOST}: !race rat", "Mira ValeOdin: !join Brie", f"{HOST}: !abandon")
    _, refused = outcome(*opening, "Mira ValeTitan: !cheese Brie", "Mira ValeOdin: !cheese Brie")
    assert [who for who, _ in refused] == ["Mira Vale@Titan"]


def test_a_racer_who_moves_world_is_aliased_to_their_career(outcome):
    first = (f"{HOST}: !race rat", "Mira ValeOdin: !join Brie", f"{HOST}: !abandon")
    alias = f'{HOST}: !alias "Mira Vale" = "Mira Vale@Titan"'
    assert outcome(*first, alias, "Mira ValeTitan: !cheese Brie")[1] == []


def test_a_host_can_be_named_with_their_world(outcome):
    racing = (f"{HOST}: !start", f"{HOST}Titan: !abandon", roll("Tam Holt", 20))
    assert outcome(*OPENING, *racing, f"{HOST}Odin: !finish", host=f"{HOST}@Odin") == (
        [["Tam Holt", "Mira Vale"]],
        [(f"{HOST}@Titan", "not-host")],
    )


def test_a_realm_tells_who_is_speaking(outcome):
    said = ("Op: !race snail", "Mira: !join", "Tam: !join", "Op-Aegwynn: !start")
    said += ("Op-MoonGuard: !abandon", "Mira-Aegwynn: !away", "Mira-MoonGuard: !retire")
    texts = [text.replace(":", " says:") for text in said]
    texts += ("Tam rolls 20 (1-20)", "Op says: !finish")
    assert outcome(*(f"3/7 20:00:00.000  {text}" for text in texts), host="Op") == (
        [["Tam", "Mira"]],
        [("Op@MoonGuard", "not-host"), ("Mira@MoonGuard", "not-entered")],
    )


def test_a_hosts_roll_is_not_their_racing_namesakes(outcome):
    opening = (f"{HOST}Odin: !race snail", f"{HOST}Titan: !join", "Tam Holt: !join")
    rolls = (roll(HOST, 20), roll(f"{HOST}Odin", 20), roll(f"{HOST}Titan", 3), roll("Tam Holt", 20))
    assert outcome(*opening, f"{HOST}: !start", *rolls, f"{HOST}: !finish") == (
        [["Tam Holt", f"{HOST}@Titan"]],
        [(HOST, "unclear"), (HOST, "not-entered")],
    )
