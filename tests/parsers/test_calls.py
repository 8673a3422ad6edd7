"""Calls in ordinary sentences. The speaker is Wren, on Mochi, and Tam is a rival."""

import time
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adjudicator.games.catalogue import GAMES
from parsers.chat.calls import CallReader, Hearing, checksums, is_speakers
from parsers.chat.cues import Haystack
from parsers.commands import CallWords, Vocabulary
from parsers.declarations import Call
from scripts.benchmark.speech import SETS, figures, outcome, reader, sentences

# An emote starts with "/me ", and a question mark after a call means that the host is asked.
KINDS = {
    "a sentence": ("snail", "I think I'll make my pit stop now.", "pit"),
    "brackets": ("snail", "((OOC: taking the shortcut))", "shortcut"),
    "an emote": ("snail", "/me steers her snail into the shortcut.", "shortcut"),
    "the would tense": ("car", "/me would take the bend at full speed.", "fast"),
    "through the mount": ("snail", "Mochi sighs and heads for the pits.", "pit"),
    "a pronoun for a name": ("snail", "Wren grins. She takes the shortcut.", "shortcut"),
    "a typo": ("rat", "put my point in rotundty", "rotundity"),
    "dialect": ("snail", "Ah'm takin' ze shortcut", "shortcut"),
    "a long post": ("snail", "It rains. " * 200 + "We stay out. " + "It pours. " * 200, "stay"),
    "a change of mind": ("rat", "I put it in guts. No wait, zoomies", "zoomies"),
    "a second thought": ("snail", "I take the shortcut... actually no", "none"),
    "a negation": ("snail", "I won't take the shortcut", "none"),
    "a negation of another call": ("snail", "I'm not pitting, I'm staying out", "stay"),
    "a question": ("rat", "Should I put my point in Guts?", "none"),
    "a plan": ("snail", "I'll take the shortcut next lap", "none"),
    "a condition": ("snail", "If Tam crashes, I'm pitting", "none"),
    "the past": ("snail", "I took the shortcut", "none"),
    "a remark": ("snail", "The shortcut is a death trap.", "none"),
    "about a rival": ("snail", "/me gasps as Tam takes the shortcut.", "none"),
    "about a rival, by a pronoun": ("snail", "Tam grins. He takes the shortcut.", "none"),
    "to a rival": ("snail", "Take the shortcut, Tam!", "none"),
    "a rival's words": ("snail", '"I\'m pitting," Tam announces.', "none"),
    "about a stranger": ("snail", "Bo takes the shortcut.", "shortcut?"),
    "a name that is also a word": ("snail", "Will takes the shortcut.", "shortcut?"),
    "a cheer": ("snail", "Take the shortcut!", "shortcut?"),
    "a musing": ("snail", "Shortcut...", "shortcut?"),
    "a hint": ("snail", "/me squeezes through the gap.", "shortcut?"),
    "a list of the calls": ("car", "Slow, medium, fast", "none"),
    "a remark that leads to a call": ("snail", "The shortcut is open. In we go", "shortcut?"),
    "a word that sums up": ("car", "I need the metres, so fast", "fast"),
    "a verb that no list holds": ("snail", "/me wrestles Mochi into the pits.", "pit"),
    "an onlooker": ("snail", "/me peers into the pits.", "none"),
    "a purpose that is no name": ("snail", "I head into the pits for slime", "pit"),
    "an unsure speed": ("car", "maybe I'll go fast", "none"),
}


@pytest.mark.parametrize(("game", "text", "expected"), KINDS.values(), ids=KINDS)
def test_kinds_of_sentence(game, text, expected):
    kind = "emote" if text.startswith("/me ") else "say"
    assert outcome(game, kind, text.removeprefix("/me ")) == expected


@pytest.mark.parametrize("path", SETS, ids=lambda path: path.stem)
def test_each_set_meets_its_thresholds(path):
    at_once, caught, wrong, asked = figures(path)
    # The traps were written to defeat the grammar, so they are only kept from getting worse.
    least_at_once, least_caught = (0.6, 0.91) if path.stem == "traps" else (0.6, 0.95)
    assert at_once.ratio >= least_at_once
    assert caught.ratio >= least_caught
    assert wrong.ratio <= 0.015
    assert asked.ratio <= 0.4


def announced(do, does, doing, *objects):
    subjects = ("I", "we", "I'll", "we will", "I'm going to", "I'm gonna")
    verbs = [do, does, doing, *(f"{subject} {do}" for subject in subjects)]
    verbs += [f"{subject} {doing}" for subject in ("I’m", "im", "I am", "we're")]
    return [f"{verb} {what}".strip() for verb, what in product(verbs, objects or [""])]


PLAIN_CALLS = {
    ("snail", "pit"): [
        *("box box", "Box, box, box!", "pit stop", "pitstop now", "I box", "boxing this lap"),
        *announced("pit", "pits", "pitting", "", "in", "this round"),
        *announced("make", "makes", "making", "a pit stop", "my pitstop", "their pit stop now"),
        *announced("head", "heads", "heading", "for the pits", "in to the pit lane"),
    ],
    ("snail", "stay"): announced("stay", "stays", "staying", "out"),
    ("snail", "shortcut"): [
        *("Shortcut!", "short-cut now", "I take the shortcut!"),
        *announced("take", "takes", "taking", "the shortcut", "a short cut", "shortcut now"),
    ],
    ("car", "slow"): ["Slow!", *announced("take", "takes", "taking", "it slow", "this one slow")],
    ("rat", "guts"): [
        *("my new point goes into guts", "one point to guts, please", "Put a point in guts!"),
        *announced(
            "spend", "spends", "spending", "my point on guts", "the point in guts for Mochi"
        ),
    ],
}


@pytest.mark.parametrize(("game", "call"), PLAIN_CALLS)
def test_a_message_that_is_only_a_call_is_sure(game, call):
    for text, shape in product(PLAIN_CALLS[game, call], ("{}", "“{}.”", "*{}*")):
        assert outcome(game, "say", shape.format(text)) == call, text


def test_the_subject_is_the_name_that_the_sentence_gives():
    pit = Call(word="pit")
    assert reader("snail").read("I'm pitting") == Hearing(pit, True, "")
    assert reader("snail").read("Zoë Ashby is pitting") == Hearing(pit, True, "Zoë Ashby")
    assert reader("snail").read("Tam_7 is pitting") == Hearing(pit, True, "Tam_7")


@pytest.mark.parametrize("name", ["Brie", "brie", "old brie", "Sir Brie", '"Sir Brie"'])
def test_a_point_may_be_for_a_named_rat(name):
    heard = reader("rat").read(f"put my point in Guts for {name}")
    assert (heard.is_sure, heard.subject) == (True, name.strip('"'))


@pytest.mark.parametrize("word", ["box", "stay"])
def test_half_a_phrase_is_no_call(word):
    assert reader("snail").read(word) is None


@pytest.mark.parametrize(
    ("subject", "expected"),
    [
        *(("", True), ("WREN", True), ("Old Mochi", True), ("Wren Ashby", True)),
        *(("tam", False), ("Tam Ashby", False), ("Ashby", None), ("Moch", None)),
    ],
)
def test_whose_a_subject_is(subject, expected):
    assert is_speakers(checksums(subject), ["Wren Ashby", "Mochi"], ["Tam Ashby"]) is expected


def has_cue(calls, text):
    line = f"[20:00:04] [CHAT] <Wren> {text}\n".encode()
    return Haystack(line).find(calls.cues, 0) < len(line)


def test_a_bare_list_of_phrases_is_enough():
    boost = Call(word="boost")
    calls = CallReader(Vocabulary([CallWords(boost, ["fire the boosters", "nitro", "très vite"])]))
    for text in ("Nitro!", "I'm firing the boosters", "I use the nitro", "Très vite"):
        assert calls.read(text) == Hearing(boost, True), text
        assert has_cue(calls, text)
    assert calls.read("I won't fire the boosters") is None
    assert CallReader(Vocabulary()).read("nitro") is None


def test_whatever_is_read_holds_a_cue_even_in_colour():
    for game, _, kind, text in (each for path in SETS for each in sentences(path)):
        if reader(game).read(text, is_emote=kind == "emote"):
            assert has_cue(reader(game), text), text
            assert has_cue(reader(game), "§f" + text.replace(" ", " §a")), text


@pytest.mark.parametrize("game", GAMES)
def test_words_that_only_resemble_a_call_hold_no_cue(game):
    assert not has_cue(reader(game), "Stay, and show the capital's medic a gutter. Stop! Breakfast")


PIECES = (
    "I|take|the|Tam|not|pit|short|cut|guts|fast|med|ium|ing|s|@|İ|ſ|'|’|\"|_|-|,|.|?|\n|((| | | "
)


@given(st.sampled_from(list(GAMES)), st.lists(st.sampled_from(PIECES.split("|"))), st.booleans())
def test_any_text_is_a_call_with_a_cue_or_nothing(game, pieces, is_emote):
    text = "".join(pieces)
    assert not reader(game).read(text, is_emote=is_emote) or has_cue(reader(game), text)


@pytest.mark.parametrize("filling", ["shortcut ", "I take the pit, ", "so ", ", ", "Aa ", "a", "?"])
def test_a_hostile_post_is_read_quickly(filling):
    post = ((filling * 60 + " shortcut ") * 100)[:4000]
    reader("snail").read(post)
    started = time.process_time()
    reader("snail").read(post)
    assert time.process_time() - started < 0.05  # Ten times the aim, for slow computers.
