"""A game's rules refuse by naming a reason, and its wording has the sentence."""

import ast
import re
from importlib import import_module

import pytest

from tests.support import ROOT


def texts(node, function):
    """The strings that an expression can be, following a local variable."""
    if isinstance(node, ast.IfExp):
        return texts(node.body, function) | texts(node.orelse, function)
    if isinstance(node, ast.Name):
        steps = (step for step in ast.walk(function) if isinstance(step, ast.Assign))
        return texts(next(s.value for s in steps if ast.unparse(s.targets[0]) == node.id), function)
    return {node.value}


def refusals(game):
    """Yields each reason in a game's source, with the facts that are given for it."""
    for path in (ROOT / "adjudicator" / "games" / game).glob("*.py"):
        nodes = ast.walk(ast.parse(path.read_text("utf-8")))
        for function in (node for node in nodes if isinstance(node, ast.FunctionDef)):
            for call in ast.walk(function):
                if isinstance(call, ast.Call) and ast.unparse(call.func).lower() == "refusal":
                    _, reason, *table = call.args
                    facts = {key.value for each in table for key in each.keys}
                    facts |= {keyword.arg for keyword in call.keywords}
                    yield from ((text, facts) for text in texts(reason, function))


def refusals_of(game):
    return import_module(f"adjudicator.games.{game}.wording")._REFUSALS


@pytest.mark.parametrize("game", ["snail", "rat", "car"])
def test_every_reason_has_a_sentence_whose_blanks_it_fills(game):
    sentences, found = refusals_of(game), list(refusals(game))
    assert {reason for reason, _ in found} == set(sentences)
    for reason, facts in found:
        assert set(re.findall(r"{(\w+)", sentences[reason])) <= facts, reason


@pytest.mark.parametrize("game", ["snail", "rat", "car"])
def test_every_refusal_names_its_racer_and_goes_on_to_advise(game):
    of_a_course = {"bad length", "bad shortcut", "shared entrance"}
    for reason, sentence in refusals_of(game).items():
        assert reason in of_a_course or re.search(r"{(racer|owner|name|player)}", sentence), reason
        assert re.search(r"[.?] \S|, and can ", sentence), reason
