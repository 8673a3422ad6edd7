"""Reading a game's file: what is a mistake, and how it is told."""

import re
import tomllib

import pytest

from adjudicator.games.catalogue import example_file, examples
from adjudicator.settings import file as settings_file
from adjudicator.settings import game_files
from tests.support import ROOT

SLED = 'roll = "d6"\nfinish = 30\n'
OBSTACLE = '[[obstacles]]\nat = {}\nroll = "d6"\nneed = 3\n'


def write(league, text, name="sled.toml"):
    (league / "games").mkdir(parents=True, exist_ok=True)
    (league / "games" / name).write_bytes(text if isinstance(text, bytes) else text.encode())


def mistakes(league):
    return [it.partition(": ")[2] for file in game_files.read(league) for it in file.mistakes]


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("finish = 30", "roll: it is missing"),
        ('roll = "d6"', "finish: the race needs an end"),
        (SLED + "finsh = 3", "finsh: there is no such key here. Is it meant to be finish?"),
        ('roll = "d6"\nfinish = "30"', "finish: it must be a whole number from 1 to 100000, with"),
        ('roll = "d6"\nfinish = true', "finish: it must be a whole number"),
        ('roll = "d6"\nfinish = 1e400', "finish: it must be a whole number"),
        ('roll = "d6"\nrounds = 1001', "rounds: it must be a whole number from 1 to 1000"),
        ("roll = d6\nfinish = 30", "roll cannot be read (line 1)"),
        (SLED + '[results]\n"1-6" = { move = roll }', '"1-6" cannot be read (line 4). Words, dice'),
        ("roll = 6\nfinish = 30", "roll: it needs a die"),
        ('roll = "d6 * 2"\nfinish = 30', 'roll: "d6 * 2" is not a sum'),
        ("roll = \"__import__('os')\"\nfinish = 30", "roll: \"__import__('os')\" is not a sum"),
        ('roll = "10d6"\nfinish = 30', "roll: a sum has 1 to 9 dice"),
        ('roll = "d1001"\nfinish = 30', "roll: a die has 2 to 1000 sides"),
        ('roll = "d6 + roll"\nfinish = 30', "roll: there is no stat called roll"),
        (
            'roll = "d6 + pase"\nfinish = 3\nstats.pace = 0',
            "roll: there is no stat called pase. Is",
        ),
        (SLED + "stats.roll = 1", "stats.roll: a stat's name"),
        (SLED + 'order = "random"', 'order: it must be "free" or "joined", not "random"'),
        (
            SLED + 'results."1-2" = {}\nresults."5-6" = {}',
            "results: a total of 3 to 4 is in no row",
        ),
        (SLED + 'results."1-4" = {}\nresults."4+" = {}', "results: a total of 4 is in more than"),
        (SLED + 'results."6-1" = {}', 'results."6-1": the lower total comes first'),
        (SLED + "results.low = {}", "results.low: a row is written as"),
        (SLED + 'results."1-6" = 3', 'results."1-6": it cannot be 3. Write what happens in braces'),
        (SLED + 'results."1-6" = { move = "d4" }', 'results."1-6".move: a move has no dice'),
        (SLED + 'results."1-6" = { mis = 1 }', 'results."1-6".mis: there is no such key'),
        (SLED + 'results."1-6" = { again = true }', "results: every roll would give a turn again"),
        (
            SLED + 'results."1-6" = { move = 1 }\nspaces.5 = { move = -1, again = true }',
            "spaces.5: every roll would give a turn again",
        ),
        (SLED + "[spaces]\nrounds = 3", "spaces.rounds: a space is one whole number"),
        (SLED + 'choices.join.roll = "d4"', "choices.join: !join is a command already"),
        (SLED + 'choices.pit.roll = "d4"', "choices.pit: !pit is a command already"),
        (SLED + 'choices.Roll.roll = "d4"', 'choices.Roll: players say "roll" for any roll'),
        (SLED + 'choices.random.roll = "d4"', 'choices.random: players say "random"'),
        (SLED + 'choices.r.roll = "d4"', "choices.r: a choice is called by one word, of 2"),
        (SLED + 'choices.go.roll = "d4"\nchoices.Go.roll = "d8"', "choices.Go: it is the same as"),
        (SLED + "stats = { pace = 0, PACE = 1 }", "stats.PACE: it is the same as pace"),
        (SLED + OBSTACLE.format(9).replace("3", "7"), "obstacles.1.need: nobody could clear it"),
        (SLED + "choices.dash.uses = 1", "choices.dash.roll: it is missing"),
        (
            SLED + '[choices.dash]\nroll = "d4"\nresults."1-3" = {}',
            "choices.dash.results: a total of 4 is in no row",
        ),
        (SLED + OBSTACLE.format(30), "obstacles.1.at: it must be before the finish"),
        (SLED + OBSTACLE.format(9) * 2, "obstacles.2.at: obstacle 1 is at 9 too"),
        (SLED + "spaces.9 = {}\n" + OBSTACLE.format(9), "obstacles.1.at: a space is at 9 too"),
        (
            SLED + "[obstacles]\nat = 3",
            "obstacles: begin each obstacle with the line [[obstacles]]",
        ),
        ('rolls = "draw"\nfinish = 3\nspaces.1 = {}', 'spaces: with rolls = "draw"'),
        (SLED + "#" * 100_000, "it is over 100 KB"),
        ('based_on = "frog"', "based_on: it must be"),
    ],
    ids=lambda text: text[-40:],
)
def test_a_mistake_is_told_by_its_key(league, text, told):
    write(league, text)
    [mistake] = mistakes(league)
    assert mistake.startswith(told)


def test_every_mistake_is_told_and_the_other_games_go_on(league):
    write(league, 'roll = "d6"\n[results]\n"1-5" = {}\nfinish = 3\n[choices.go]\nuses = 0')
    write(league, SLED, "cart.toml")
    warnings = []
    assert list(settings_file.read(league, warnings.append).games)[3:] == ["cart"]
    keys = [warning.split(": ")[1] for warning in warnings]
    assert keys == ["finish", "results.finish", "choices.go.roll", "choices.go.uses"]
    assert "move it above the first [heading]" in warnings[1]


@pytest.mark.parametrize(
    ("name", "told"), [("my game.toml", "rename the file"), ("snail.toml", "based_on: a file with")]
)
def test_a_name_that_chat_could_not_use_is_a_mistake(league, name, told):
    write(league, SLED, name)
    assert mistakes(league)[0].startswith(told)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_is_read_as_notepad_saves_it(league, encoding):
    text = 'title = "Schlittenrennen ü"\n' + SLED
    write(league, text.replace("\n", "\r\n").encode(encoding), "Sled.TOML.txt")
    assert settings_file.read(league).games["sled"].title == "Schlittenrennen ü"


def test_every_example_can_be_copied_and_raced(run, league):
    for example in examples():
        run("games", "copy", example, f"my-{example}")
    listed = run("games").out
    for example in examples():
        assert f"my-{example}  " in listed
    for example in examples()[:-3]:
        assert run("simulate", f"my-{example}", "--races", 20, "--json").json["races"] == 20


def test_the_examples_use_every_key():
    text = "".join(map(example_file, examples()[:-3]))
    keys = """title roll finish rounds order rolls stats results choices uses spaces obstacles
        name at need move out miss again say"""
    words = re.findall(r"\w+", re.sub(r'(?m)^#.*|"[^"]*"', "", text))
    assert set(keys.split()) <= set(words)


def test_the_manuals_games_have_no_mistakes(league):
    page = (ROOT / "docs" / "own-games.md").read_text("utf-8")
    for number, text in enumerate(re.findall(r"(?s)```toml\n(.*?)```", page)):
        write(league, text, f"game{number}.toml")
    assert list(settings_file.read(league).games)[3:] == ["game0", "game1", "game2"]


def test_copy_never_overwrites_or_leaves_the_folder(run, league, tmp_path):
    write(league, SLED, "Sled.toml")
    assert "is there already" in run("games", "copy", "board", "sled", fails=True).err
    assert "cannot be the name" in run("games", "copy", "board", "../up", fails=True).err
    assert "is a standard game" in run("games", "copy", "board", "rat", fails=True).err
    assert "They are: board" in run("games", "copy", "bord", "mine", fails=True).err
    assert (league / "games" / "Sled.toml").read_text() == SLED

    run("games", "--league", tmp_path / "other", "copy", "snail", "snail")
    written = (tmp_path / "other" / "games" / "snail.toml").read_text("utf-8")
    assert tomllib.loads(written)["based_on"] == "snail"


def test_games_fails_on_a_mistake_and_still_lists_the_rest(run, league):
    write(league, SLED)
    write(league, "finish = 3", "cart.toml")
    outcome = run("games", fails=True, after_notices=True)
    assert "Sled: First to 30 wins" in outcome.out
    assert "cart.toml: roll: it is missing" in outcome.out


def test_games_remarks_on_a_space_that_only_a_longer_race_reaches(run, league):
    write(league, SLED + "spaces.29 = {}\nspaces.30 = {}")
    [remark] = [line for line in run("games").out.splitlines() if "sled.toml" in line]
    assert "spaces.30: the finish is 30" in remark


def test_an_obstacle_may_need_a_better_stat_than_the_usual(league):
    write(league, SLED + 'stats.hop = 0\n[[obstacles]]\nat = 5\nroll = "d6 + hop"\nneed = 7')
    assert not mistakes(league)
