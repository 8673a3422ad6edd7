"""How well calls are read out of roleplay, on the sentences in fixtures/speech."""

import csv
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from adjudicator.games.catalogue import GAMES
from parsers.chat.calls import CallReader, checksums, is_speakers

SETS = sorted((Path(__file__).parents[2] / "fixtures" / "speech").glob("*.tsv"))
NAMES = {"me": "Wren", "mount": "Mochi", "rival": "Tam"}
OWN, RIVALS = ("Wren Ashby", "Mochi"), ("Tam Kort", "Biscuit")


class Sentence(NamedTuple):
    """A row of a set."""

    game: str
    label: str
    kind: str
    text: str


class Share(NamedTuple):
    """So many sentences out of so many."""

    part: int
    whole: int

    @property
    def ratio(self) -> float:
        return self.part / self.whole

    def __str__(self) -> str:
        return f"{self.ratio:.1%} ({self.part}/{self.whole})"


class Figures(NamedTuple):
    """The four measures of one set."""

    at_once: Share
    """Declarations that count with no question."""
    caught: Share
    """Shortcuts and allocations that count, or raise a question about the right call."""
    wrong: Share
    """Sentences that count as a call that they are not."""
    asked: Share
    """Decoys that raise a question. The car's never can, and are left out."""


@cache
def reader(game: str) -> CallReader:
    return CallReader(GAMES[game].dialect.speech)


def sentences(path: Path) -> list[Sentence]:
    with path.open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
    return [Sentence(game, label, kind, text.format(**NAMES)) for game, label, kind, text in rows]


def outcome(game: str, kind: str, text: str) -> str:
    """What a referee would make of it: "pit", "shortcut?" for a question, or "none"."""
    heard = reader(game).read(text, is_emote=kind == "emote")
    if not heard or (is_own := is_speakers(checksums(heard.subject), OWN, RIVALS)) is False:
        return "none"
    label = _label(heard.declaration)
    if heard.is_sure and is_own:
        return label
    return f"{label}?" if label in _asked_about(game) else "none"


def figures(path: Path) -> Figures:
    rows = [(s, outcome(s.game, s.kind, s.text)) for s in sentences(path)]
    shares = (
        [got == s.label for s, got in rows if s.label != "none"],
        [got.rstrip("?") == s.label for s, got in rows if s.label in _asked_about(s.game)],
        [got not in ("none", s.label) and "?" not in got for s, got in rows],
        ["?" in got for s, got in rows if s.label == "none" and _asked_about(s.game)],
    )
    return Figures(*(Share(sum(each), len(each)) for each in shares))


def speech(scratch: Path, seed: int) -> Iterator[str]:
    for path in SETS:
        at_once, caught, wrong, asked = figures(path)
        yield (
            f"speech, {path.stem}: {at_once} of declarations count at once, {caught} of shortcuts "
            f"and allocations count or ask, {wrong} count wrongly, {asked} of decoys ask"
        )


def _label(declaration: object) -> str:
    return getattr(declaration, "word", "") or getattr(declaration, "attribute", "")


def _asked_about(game: str) -> list[str]:
    return [_label(call.declaration) for call in GAMES[game].dialect.speech.calls if call.is_asked]
