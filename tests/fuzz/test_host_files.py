"""What a host writes: spreadsheets, league.toml, race cards and the command line."""

import shutil

import pytest

from adjudicator.settings.file import template
from tests.fuzz import samples
from tests.fuzz.mutation import DATES, MARKS, NUMBERS, TIMES, mutated, mutated_bytes, mutated_lines

RESULTS = """race,place,racer,team,season
May Cup,1,Zoë,Shell,2024
May Cup,2nd,"Holt, Tam",Shell,2024
May Cup,DNF,Bo,,2024
June Cup,1,Bo,Slime,2025"""
ROSTER = """owner,rat,zoomies,gumption,rotundity,guts,plus
Wren,Brie,2,1,1,2,3
Tam,Feta,,,,,base"""
SETTINGS = [
    *(line for line in template().split("\n") if line[:1].isalpha()),
    'roll_wordings = ["{name} threw {value} on a d{sides}", "{name} {any} {faces}={value} {dice}"]',
    'line_shapes = ["{date} {time} | {name} | {text}", "[{time}] {any}: {text}"]',
    'dice_selectors = ["span.dice-roll"]',
    'dice_wordings = ["Rolled {dice}: {value}"]',
    'hosts = ["Marshal"]',
]
CARDS = {
    "snail": 'race = "snail length 4"\n[corrections]\n7 = "ignore"\n8 = "!rolled Tam 14 of 20"',
    "rat": 'race = "rat beginner"\n[stats]\nTam = "rat Brie zoomies 2"',
    "car": 'race = "car track straight, corner 18"\n[stats]\nTam = ["driver skill 63 races 7", '
    '"car Comet accel 7.5 top 205 corner 4 grip 4 control 9"]',
}
EVERY_CARD = """from = 2
to = "2036-03-07 23:15"
racers = ["Wren_7", "Tam"]
announced = "1st Wren_7, Tam dnf"
aliases.Tam = "Tam Holt"
"""
TOML_VALUES = ("[]", "{}", '""', '[""]', '" "', "[[1]]", "true", "1979-05-27", "20:15:00", *NUMBERS)
ODD_ARGUMENTS = ("", " ", "\udcff", "a\udce9", "a\nb", "x" * 5000, *NUMBERS, *DATES, *TIMES, *MARKS)


def saved(random, lines):
    encoding = random.choice(("utf-8", "utf-8", "utf-8-sig", "utf-16", "cp1252"))
    data = random.choice(("\n", "\r\n")).join(lines).encode(encoding, "replace")
    return mutated_bytes(random, data) if random.random() < 0.1 else data


def damaged_toml(random, lines):
    at = random.randrange(len(lines))
    key, _, value = lines[at].partition(" = ")
    value = random.choice((mutated(random, value, 2),) * 2 + (random.choice(TOML_VALUES),))
    lines = [*lines[:at], f"{key} = {value}", *lines[at + 1 :]]
    return saved(random, mutated_lines(random, lines, 1) if random.random() < 0.2 else lines)


def write_race(log, game, *, commands=True):
    lines = (line for line in samples.race(game) if commands or "> !" not in line)
    log.write_text("\n".join(lines) + "\n", "utf-8")


@pytest.mark.parametrize(
    ("text", "command"),
    [(RESULTS, "import --game snail"), (ROSTER, "roster")],
    ids=("results", "rats"),
)
def test_a_damaged_sheet_is_stored_whole_or_not_at_all(fuzz, attempt, run, tmp_path, text, command):
    path = tmp_path / "sheet.csv"

    def example(random):
        lines = text.replace(",", random.choice(",,;\t")).split("\n")
        path.write_bytes(saved(random, mutated_lines(random, lines, 2)))
        if attempt(*command.split(), path, naming=path.name).status:
            assert run("races", "--json").json["races"] == []
            run("sheet", "Brie", fails=True)
        run("standings")

    assert fuzz(example, 8) == []


def test_a_damaged_league_toml_is_used_or_refused(fuzz, attempt, league, log):
    def example(random):
        league.mkdir()
        lines = {line.partition(" = ")[0]: line for line in random.sample(SETTINGS, 3)}
        (league / "league.toml").write_bytes(damaged_toml(random, list(lines.values())))
        write_race(log, random.choice(samples.GAMES))
        if attempt("standings", naming="league.toml").status == 0:
            attempt("check", log)
            attempt("import", log, "--host", "Marshal")
            assert attempt("standings").status == 0

    assert fuzz(example, 15) == []


def test_a_damaged_card_is_used_or_refused(fuzz, attempt, log, tmp_path):
    def example(random):
        game, path = random.choice(samples.GAMES), tmp_path / "card.toml"
        write_race(log, game, commands=False)
        path.write_bytes(damaged_toml(random, (EVERY_CARD + CARDS[game]).split("\n")))
        attempt(random.choice(("audit", "audit", "import")), log, "--card", path)

    assert fuzz(example, 15) == []


def test_any_value_on_the_command_line_is_used_or_refused(fuzz, attempt, run, league, log):
    write_race(log, "rat")
    run("import", log, "--host", "Marshal")
    stored = shutil.copytree(league, league.with_name("stored"))
    replay = ("audit", log, "--race=rat")
    # The value is always glued to its option, or is no FILE, so it cannot be taken for an address.
    usages = (
        ("audit", log, "--host=Marshal"),
        ("audit", log, "--me=Marshal"),
        ("audit", log, "--only=1"),
        ("audit", log, "--announced=1st Wren_7, Tam = Bo dnf"),
        ("audit", log, "--race=snail length 10 shortcut 3-7 in 2"),
        ("audit", log, "--set=points=25, 18"),
        ("audit", log, "--set=tracks={oval = 'straight, curve +1'}"),
        ("audit", log, "--set=roll_wordings={name} threw {value} on a d{sides}"),
        *((*replay, cut) for cut in ("--from=3", "--to=20:15", "--from=2026-03-07 20:15")),
        (*replay, "--racer=Tam"),
        ("import", log, "--host=Marshal"),
        ("import", log, "--season=Spring 2026"),
        ("standings", "--season=Season 1"),
        ("fairness", "--season=Season 1"),
        ("say", "!status", "--race=1"),
        ("say", "!join", "--host=Tam"),
        *((command, "--", "1") for command in ("races", "fairness", "sheet")),
    )

    def example(random):
        shutil.copytree(stored, league)
        said = ("say", "--", samples.command(random))
        *arguments, last = random.choice((*usages, *[said] * 6))
        option, value = last.split("=", 1) if last.startswith("--") else ("", last)
        odd = random.choice(ODD_ARGUMENTS)
        value = random.choice((odd, value + odd, mutated(random, value))).replace("\0", "\udc80")
        attempt(*arguments, f"{option}={value}" if option else value)
        assert attempt("races", "--json").status == 0

    assert fuzz(example, 30) == []
