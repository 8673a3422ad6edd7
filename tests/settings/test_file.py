import pytest

from adjudicator.games.catalogue import GAMES
from adjudicator.settings import file
from adjudicator.settings.model import Settings


def test_the_new_file_holds_every_default_under_a_comment(tmp_path):
    file.write(tmp_path)
    written = file.read(tmp_path)
    assert written.switches_for(GAMES["snail"]) == Settings().switches_for(GAMES["snail"])
    lines = (tmp_path / file.FILE_NAME).read_text().splitlines()
    for key in written.values:
        at = next(n for n, line in enumerate(lines) if line.startswith(key))
        assert lines[at - 1].startswith("# ")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_hosts_own_edits_survive_however_notepad_saved_them(tmp_path, encoding):
    path = tmp_path / file.FILE_NAME
    path.write_bytes('# Zoë’s note\r\nhosts = ["Zoë"]\r\nrounds = "called"\r\n'.encode(encoding))
    file.write(tmp_path, logs=[r"C:\Users\Zoë\latest.log"])
    settings = file.read(tmp_path)
    assert (settings.reading.hosts, settings.switches.rounds) == (("Zoë",), "called")
    assert settings.reading.logs == (r"C:\Users\Zoë\latest.log",)
    assert "# Zoë’s note" in path.read_text("utf-8")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('unpited = "hold"', "unpited is not a setting. Is it meant to be unpitted?"),
        ('unpitted = "maybe"', 'unpitted must be "disqualify" or "hold"'),
        ("drop_worst = -1", "drop_worst must be a whole number"),
        ('points = [25, "x"]', "points must be a list"),
        ('hosts = "Marshal"', "hosts must be a list"),
        ('dice = "loaded"', "dice must be"),
        ('cars.van = "price 5 accel 9 top 99 corner 1 control 1"', "cars.van: grip is missing"),
        ('tracks.loop = "straight, bend 4"', "tracks.loop: Part 2"),
        ("parts.horn = 3", "parts must be"),
        ('prefix = "/"', "prefix must be"),
        ('roll_wordings = ["{name} threw {value}"]', "roll_wordings cannot hold"),
        ('prefix = "!"\nrounds = called', "rounds cannot be read (line 2)"),
        ('logs = ["C:\\Users\\me"]', "logs cannot be read"),
        ('rounds = "auto"\nrounds = "called"', "rounds"),
    ],
)
def test_a_mistake_is_reported_by_its_key(run, league, text, said):
    league.mkdir()
    (league / file.FILE_NAME).write_text(text)
    error = run("standings", fails=True).err
    assert "league.toml" in error
    assert said in error
