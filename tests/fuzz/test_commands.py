"""The grammar, and the referee behind it."""

import pytest

from adjudicator.settings.model import grammar_for
from parsers.chat.round_calls import read_call
from parsers.chat.wordings import RollWording
from parsers.declarations import Declaration
from parsers.logs.near_misses import players_roll
from parsers.text import plain
from scripts.simulate import HOST, RACERS, Simulation
from tests.fuzz import samples
from tests.fuzz.mutation import mutated
from tests.rule_cases import Table, all_cases

CALLS = ("Round 4!", "ok, on to round twenty-six, go", "ready, set, go!", "Tam is in. Round six")


def test_any_text_is_a_declaration_or_chatter(fuzz):
    grammar = grammar_for("!")

    def example(random):
        said = random.choice((samples.command(random),) * 5 + (random.choice(CALLS),))
        text = plain(mutated(random, said))
        parsed, heard = grammar.command(text), (it.read(text) for it in grammar.calls.values())
        found = [read_call(text), *(it and it.declaration for it in (parsed, *heard))]
        assert all(isinstance(each, Declaration | None) for each in found)
        assert parsed is None or text.lstrip('"“ ([/').startswith("!")

    assert fuzz(example, 600) == []


def test_a_suggested_wording_can_be_used(fuzz):
    def example(random):
        text = plain(mutated(random, "[Dice] Wren Ashby threw 14 on a 1d20"))
        if template := players_roll(text):
            assert RollWording("custom", template).template == template

    assert fuzz(example, 300) == []


@pytest.mark.parametrize("game", samples.GAMES)
def test_a_season_with_wild_commands_is_stored_as_it_is_audited(fuzz, run, log, game):
    def season(random):
        simulation = Simulation(random.getrandbits(32))
        for line in list(simulation.season(2, 3, game)):
            yield line
            while random.random() < 0.2:
                text, who = samples.command(random), random.choice((HOST, HOST, *RACERS[:3]))
                text = mutated(random, text, 1) if random.random() < 0.4 else text
                yield f"{line.partition('[CHAT]')[0]}[CHAT] <{who}> {text}"

    def example(random):
        log.write_text(f"{samples.race(game)[0]}\n" + "\n".join(season(random)), "utf-8")
        audited = run("audit", log, "--host", HOST, "--json").json["races"]
        run("audit", log, "--full")
        run("import", log, "--host", HOST)
        stored = run("races", "--json").json["races"]
        assert [race["results"] for race in stored] == [race["results"] for race in audited]
        run("races", len(stored))
        run("standings")

    assert fuzz(example, 2) == []


def test_any_command_amid_a_rule_case_is_ruled_on_in_one_line(fuzz, log):
    """The cases reach corners of the rules, such as loans and wagers, that chance would not."""
    cases = list(all_cases())

    def example(random):
        log.unlink(missing_ok=True)
        table, steps = Table(log), random.choice(cases).lines
        cut = random.randint(1, len(steps))
        table.play(steps[: cut + "".join(steps[cut : cut + 1]).startswith("refused")])
        later = [step for step in steps if step.split()[0].endswith(":") or " rolls " in step]
        for _ in range(25):
            who, text = (
                random.choice(("Marshal", "Marshal", "Wren", "Tam")),
                samples.command(random),
            )
            if later and random.random() < 0.4:
                who, _, text = random.choice(later).partition(": ")
            text = text.replace(RACERS[0], "Wren")
            text = mutated(random, text, 1) if random.random() < 0.3 else text
            sides = random.choice((20, 20, 20, 10, 6, 4, 3))
            roll = f"{who.split()[0]} has rolled {random.randint(1, sides)} out of {sides}"
            table.unanswered = None
            table.post(f"<{who}> {text}" if text and random.random() < 0.7 else roll)
            assert table.ruling is None or table.ruling.message.count("\n") == 0

    assert fuzz(example, 20) == []
