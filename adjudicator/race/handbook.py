"""The rules that a race was run under, as the league's site explains them to racers."""

import re
from collections.abc import Mapping

import msgspec

from adjudicator.games.prose import counted
from adjudicator.race.sheet import Sheet

CITED = re.compile(r"(?<=\()[A-Z][0-9]{1,2}(?=\))")
"""A rule's id, where a ruling gives it in brackets."""

_OF_EVERY_RACE = {
    "G1": "A host opens a race, racers join it, and the host starts it.",
    "G2": "Only the game's own dice count, and only the die that is due from that racer.",
    "G3": "A racer's first valid roll is final. Another is refused, and is not saved for later.",
    "G4": "Calls are made in public, before the roll that they affect.",
    "G5": "A round opens as soon as the last one closes.",
    "G6": "The race is over when nobody is still running. Until then it scores nothing.",
    "G7": "Racers in a dead heat share the better place and its points. One who crashes, retires "
    "or is disqualified has no place.",
    "G8": "A host can undo a roll, a call or a correction. It stays in view, struck out.",
    "G9": "A host can enter a roll, roll or act for a racer, or move one. Each is marked with the "
    "host's name.",
    "G10": "A racer who is skipped, or is away, misses the turn. A car cannot be skipped.",
    "G11": "A host can end a race early, and those still running are placed by distance. An "
    "abandoned race has no result.",
    "G12": "In a race with a deadline, a racer who is certainly late misses the turn. A car is "
    "warned instead, and retired the second time in a row.",
    "G13": "Every correction is on the record, with who made it and when. Where several logs hold "
    "a race, a roll in any of them counts, and the first log is believed if they differ.",
    "G14": "Two names are one racer only if a host has linked them.",
    "G15": "In a thread, the first version of a post stands, whatever is edited later.",
    "G16": "A host can correct any race, however old. That changes no other race.",
    "G17": "When a host strikes or adds a roll, the race is judged afresh.",
    "G18": "A host can set the result. Racers whom it does not name keep their order.",
    "G19": "A void race gives no points, wins or awards. A host can reinstate it.",
    "G20": "Prizes follow a correction as far as they can, and no purse goes below 0.",
    "G21": "A racer, team or mount that is renamed is shown by the new name everywhere.",
    "Q1": "When the referee is unsure, it asks a host, and the race goes on meanwhile.",
    "Q2": "A host can confirm that something said was a call. It counts from when it was said.",
    "Q3": "A host can confirm that a stranger is one of the racers, under another name.",
    "Q4": "A host can strike a roll that was made twice by mistake.",
    "Q5": "A host who calls the next round early can have the late racers miss the turn.",
}


def rules_of(sheet: Sheet) -> dict[str, Mapping[str, str]]:
    """Under each heading, the rules by their ids. One that plays no part in the game is blank."""
    game, switches = sheet.played, sheet.terms.switches
    called = {"G5": "Except in a rat race, each round after the first waits for the host."}
    scale, dropped = ", ".join(map(str, switches["points"])), switches["drop_worst"]
    championship = {
        "C1": f"From first place down, the points are {scale or '0'}.",
        "C2": "The racer with the most points over the season is champion.",
        "C3": "A team scores what its racers score.",
        "C4": "Points stay with the team that they were won for. Those won with no team go to "
        "the racer's first team of the season.",
        "C5": "A tie goes to whoever has more wins, then more second places, and so on.",
        "C6": "A host can give or take points, with a reason. The team's total changes too."
        + f" Each racer's worst {counted(dropped, 'score')} will not count." * bool(dropped),
        "C7": "A racer can still win while winning every race that is left could be enough.",
        "C8": "When the season ends, those who lead its tables are champions.",
        "C9": "A friendly gives no points, and counts as no win.",
        "C10": "A host can multiply the points of a race.",
        "C11": "A final is entered from the first places of its heats.",
    }
    return {
        game.title: game.plain_rules(msgspec.convert(switches, game.switches)),
        "Every race": _OF_EVERY_RACE | (called if switches["rounds"] == "called" else {}),
        "The championship": championship,
    }
