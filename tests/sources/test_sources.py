"""The same simulated races come out the same from every source, however it is saved."""

import codecs
import gzip
from functools import cache

import pytest

from adjudicator.games.catalogue import GAMES
from parsers.logs.catalogue import NAMES
from scripts.simulate import HOST, Simulation
from scripts.simulate_past import past_race
from scripts.transcribe import ACT, SOURCES, packed, transcribe
from tests.support import Chat, append

BOTS = ("--set", 'dice_bots="Sopel", "Limnoria"')
SAVED = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "Windows-1252": lambda text: text.encode("cp1252", "ignore"),
    "BOM": lambda text: codecs.BOM_UTF8 + text.encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "title": lambda text: f"Rat Races: Saturday\n\n{text}".encode(),
    "blank lines": lambda text: text.replace("\n", "\n\n").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
}


@cache
def simulated(game, races=2):
    return list(Simulation(7).season(races, 4, game))


def text_of(lines):
    return "".join(f"{line}\n" for line in lines)


def outcome(report, rename=str):
    results = [
        [
            race["status"],
            *(
                (rename(r["racer"]), r["place"], r["points"], r.get("metres"))
                for r in race["results"]
            ),
        ]
        for race in report["races"]
    ]
    return results, [(rename(each["who"]), each["reason"]) for each in report["refused"]]


@pytest.fixture
def expected(run, tmp_path):
    def expected(lines, source):
        log = append(tmp_path / "minecraft.txt", text_of(lines))
        results, refused = outcome(run("audit", log, "--host", HOST, "--json").json, source.name)
        assert {race[0] for race in results} == {"finished"}
        return results, refused

    return expected


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("kind", SOURCES)
def test_every_game_comes_out_the_same(kind, game, run, expected, tmp_path):
    source = SOURCES[kind]
    log = append(tmp_path / "chat.txt", text_of(transcribe(simulated(game), source)))
    assert run("check", log, "--json").json["logs"][0]["format"] == kind.split()[0]
    report = run("audit", log, "--host", source.name(HOST), *BOTS, "--json").json
    results, refused = expected(simulated(game), source)
    if "Limnoria" in kind:  # With no request, its words are only chatter.
        refused = [each for each in refused if each[1] != "forged"]
        report["refused"] = [each for each in report["refused"] if each["reason"] != "forged"]
    assert outcome(report) == (results, refused)


@pytest.mark.parametrize("separator", [b"\x1f", b":"])
@pytest.mark.parametrize("game", GAMES)
def test_the_games_own_files_give_the_same(game, separator, run, expected, tmp_path):
    lines = list(transcribe(simulated(game), ACT))
    (folder := tmp_path / "log").mkdir()
    append(folder / "00000009.log", packed(lines[:40], 0, separator))
    append(folder / "0000000a.log", packed(lines[40:], 39, separator))
    report = run("audit", folder, "--me", ACT.name(HOST), "--json").json
    assert outcome(report) == expected(simulated(game), ACT)
    assert "cannot be watched" in run("watch", folder, "--host", "A B", fails=True).err
    (folder / "0000000a.log").write_bytes(packed(lines[40:])[:-50])
    assert "cut off" in run("audit", folder, fails=True).err


def test_every_format_is_simulated():
    others = {"minecraft", "minecraft-server", "ffxiv-game"}
    assert {kind.split()[0] for kind in SOURCES} | others == set(NAMES)


@pytest.mark.parametrize("kind", ["act de", "chat2", "pasted", "wow de", "irssi", "weechat"])
def test_the_way_it_is_saved_makes_no_difference(kind, run, expected, tmp_path):
    source, log = SOURCES[kind], tmp_path / "chat.txt"
    text, truth = (
        text_of(transcribe(simulated("rat", 1), source)),
        expected(simulated("rat", 1), source),
    )
    for way, save in SAVED.items():
        log.write_bytes(save(text))
        assert outcome(run("audit", log, "--json").json) == truth, way


@pytest.mark.parametrize("kind", ["act", "pasted", "wow", "hexchat", "znc with Sopel"])
def test_watching_in_pieces_gives_what_an_audit_does(kind, run, expected, league, tmp_path):
    source, log = SOURCES[kind], tmp_path / "chat.txt"
    lines = text_of(transcribe(simulated("rat", 1), source)).splitlines()
    league.mkdir()
    append(league / "league.toml", 'dice_bots = ["Sopel"]')
    for start in range(0, len(lines), 25):
        append(log, text_of(lines[start : start + 25]))
        run("watch", log, "--host", source.name(HOST), "--once")
    results, _ = outcome(run("races", "--json").json | {"refused": []})
    assert results == expected(simulated("rat", 1), source)[0]
    assert "Nothing new" in run("import", log).out


def pastes(kind):
    lines = list(transcribe(simulated("rat", 1), SOURCES[kind]))
    ends = [*range(10, len(lines), 20), len(lines), len(lines)]
    return [text_of(lines[max(0, end - 23 - end % 7) : end]) for end in ends]


@pytest.mark.parametrize("kind", ["pasted", "pasted with times"])
@pytest.mark.parametrize("way", ["one file", "glued", "files", "appended", "replaced"])
def test_overlapping_pastes_count_once(kind, way, run, expected, tmp_path):
    (folder := tmp_path / "pastes").mkdir()
    host, log = ("--host", ACT.name(HOST)), folder / "chat.txt"
    for number, paste in enumerate(pastes(kind)):
        if way == "files":
            append(folder / f"{number:02}.txt", paste)
        elif way == "replaced":
            log.write_text(paste.rstrip(), "utf-8")
        else:
            append(log, paste.rstrip() if way == "glued" and number == 3 else paste)
        if way in ("appended", "replaced"):
            run("watch", log, *host, "--once")
    run("import", folder, *host)
    results, refused = expected(simulated("rat", 1), ACT)
    assert outcome(run("races", "--json").json | {"refused": []})[0] == results
    if way != "replaced":
        assert outcome(run("audit", folder, *host, "--json").json) == (results, refused)


@pytest.mark.parametrize("kind", ["act", "pasted", "wow", "irssi"])
def test_a_race_with_no_commands_is_reconstructed(kind, run, tmp_path):
    source, past = SOURCES[kind], past_race("rat", 1)
    lines = [
        *past.lines[:20],
        Chat()("<Tam> Tam has rolled 20 out of 20").strip(),
        *past.lines[20:],
    ]
    log = append(tmp_path / "chat.txt", text_of(transcribe(lines, source)))
    report = run("audit", log, "--race", past.card.race, "--me", source.name(HOST), "--json").json
    minecraft = append(tmp_path / "minecraft.txt", text_of(lines))
    truth = run("audit", minecraft, "--race", past.card.race, "--json").json
    assert outcome(report) == outcome(truth, source.name)
    assert "forged" in {each["reason"] for each in report["refused"]}
