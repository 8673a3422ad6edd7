"""Who heard what, where several people's logs hold one race."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import PurePath

from msgspec import Struct

from adjudicator.audit.findings import Finding, finding_on, in_stage, the_roll
from adjudicator.games.prose import counted, listed
from adjudicator.journal.entries import Entry
from adjudicator.journal.journal import Journal
from adjudicator.race.acts import Act, Needless, Throw
from adjudicator.race.race import Race
from adjudicator.race.rulings import Ruling
from parsers import declarations as d

_SET_UP = (d.Open, d.Join, d.Start)
_MOST_AT_AN_END = 2
"""A log that lacks more of the first or last rolls than this was not running then."""


class Witness(Struct):
    """One person's logs, with the acts of a race that they have."""

    number: int
    files: list[str]
    heard: dict[int, Entry] = {}
    """By the id of the ruling."""

    @property
    def label(self) -> str:
        return self.label_of(self.files[0])

    def label_of(self, file: str) -> str:
        """It names no folder, so that it can be handed on."""
        return f"log {self.number} ({PurePath(file).name})"


class Unconfirmed(Struct, frozen=True):
    """An act that the first log lacks, or a roll that another log has with another value."""

    ruling: Ruling
    words: str
    otherwise: tuple[Throw, ...] = ()
    """The roll as the other logs have it."""


class Testimony(Struct):
    """What each of several logs has of one race. The first one's word stands."""

    race: Race
    witnesses: list[Witness]

    @property
    def rolls(self) -> list[Ruling]:
        """The racers'. Each log hears other bystanders, and that shows nothing."""
        throws = (r for r in self.race.record if isinstance(r.act, Throw) and r.line is not None)
        return [ruling for ruling in throws if not ruling.is_bystanders]

    def heard_by(self, ruling: Ruling) -> list[Witness]:
        return [witness for witness in self.witnesses if ruling.id in witness.heard]

    def tally(self, witness: Witness) -> dict[str, int]:
        heard = [ruling for ruling in self.rolls if ruling.id in witness.heard]
        return {
            "heard": len(heard),
            "lacks": len(self.rolls) - len(heard),
            "alone": sum(len(self.heard_by(ruling)) == 1 for ruling in heard),
            "differs": sum(bool(_other_value(ruling, witness)) for ruling in heard),
        }

    def notes(self) -> Iterator[str]:
        for witness in self.witnesses:
            before, _, after = self._cut(witness)
            ends = [f"the first {counted(len(before), 'roll')}"] if before else []
            ends += [f"the last {counted(len(after), 'roll')}"] if after else []
            if ends:
                yield f"Of {self.race.title}, {witness.label} does not cover {listed(ends, 'or')}."
        ruled = {ruling.origin.entry for ruling in self.race.record}
        for entry in (entry for witness in self.witnesses for entry in witness.heard.values()):
            if isinstance(entry.act, d.AboutLine) and len(ruled.intersection(entry.aims)) > 1:
                yield (
                    f"{entry.speaker.name} corrected line {entry.act.line}, which has another act "
                    "in each log. It is taken to be the first log's, which should be the host's."
                )

    def findings(self, inferred: set[int]) -> Iterator[Finding]:
        """`inferred` has the entries whose place the logs left open."""
        missed_by: dict[int, list[str]] = defaultdict(list)
        for witness in self.witnesses:
            for ruling in self._cut(witness)[1]:
                missed_by[ruling.id] += [witness.label] * (ruling.id not in witness.heard)
        for ruling in self.rolls:
            heard_by = [witness.label for witness in self.heard_by(ruling)]
            if clash := self._clash(ruling):
                yield self._finding("logs disagree", ruling, f"{clash.words}, stands.")
            if lacking := missed_by[ruling.id]:
                where = f"in {listed(heard_by)}, and not in {listed(lacking, 'or')}"
                outcome = "It counted." if ruling.stands else "It did not count."
                words = f"{_named(ruling)} is {where}. {outcome}"
                is_guess = ruling.origin.entry in inferred
                words += " Its place among the rolls is the one that fits the rules." * is_guess
                yield self._finding("roll in one log only", ruling, words, is_guess)

    def unconfirmed(self) -> Iterator[Unconfirmed]:
        claims = (it.act for it in self.race.record if isinstance(it.act, Needless) and it.stands)
        borne_out = {claim.roll for claim in claims if claim.is_entered}
        for ruling in self.race.record:
            heard_by = self.heard_by(ruling)
            if not heard_by or ruling.is_bystanders or isinstance(ruling.act, _SET_UP):
                continue
            if heard_by[0] is not self.witnesses[0] and ruling.origin.entry not in borne_out:
                labels = listed([witness.label for witness in heard_by])
                yield Unconfirmed(ruling, f"{_named(ruling)}, which is only in {labels}")
            if clash := self._clash(ruling):
                yield clash

    def first_misfit(self) -> Ruling | None:
        """Where the rolls stop fitting, if that may be for want of one which no log has."""
        covered = ((witness, self._cut(witness)[1]) for witness in self.witnesses)
        if any(all(r.id in witness.heard for r in rolls) for witness, rolls in covered):
            return None
        refused = [ruling for ruling in self.rolls if ruling.reason in ("not-due", "wrong-die")]
        # After a lost roll the race waits, and so refuses all who go on. Few cheat together.
        together = (
            one
            for one, other in pairwise(refused)
            if one.who != other.who and one.moment.stage == other.moment.stage
        )
        return next(iter(refused) if self.race.is_live else together, None)

    def _cut(self, witness: Witness) -> tuple[list[Ruling], list[Ruling], list[Ruling]]:
        """The rolls from before a log begins, those that it covers, and those after it ends."""
        rolls, first, last = self.rolls, min(witness.heard), max(witness.heard)
        before, after = (
            lacking if len(lacking) > _MOST_AT_AN_END else []
            for lacking in ([r for r in rolls if r.id < first], [r for r in rolls if r.id > last])
        )
        return before, rolls[len(before) : len(rolls) - len(after)], after

    def _clash(self, ruling: Ruling) -> Unconfirmed | None:
        first, *rest = self.heard_by(ruling) or self.witnesses[:1]
        others = {w.label: throw for w in rest if (throw := _other_value(ruling, w))}
        if not others:
            return None
        values = listed([f"{the_roll(throw)} in {label}" for label, throw in others.items()])
        words = f"{_named(ruling)} in {first.label}, which is {values}"
        return Unconfirmed(ruling, words, tuple(others.values()))

    def _finding(self, kind: str, ruling: Ruling, words: str, is_guess: bool = False) -> Finding:
        return finding_on(ruling, kind, ruling.who, "G13", words, is_guess)


def _other_value(ruling: Ruling, witness: Witness) -> Throw | None:
    mine, theirs = ruling.act, witness.heard[ruling.id].act
    is_other = isinstance(mine, Throw) and isinstance(theirs, Throw) and mine.value != theirs.value
    return theirs if is_other and isinstance(theirs, Throw) else None


def _acts(heard: dict[int, Entry]) -> dict[int, Act]:
    return {ruling: entry.act for ruling, entry in heard.items()}


def _named(ruling: Ruling) -> str:
    what = ruling.act.value if isinstance(ruling.act, Throw) else "command"
    return f"{ruling.who}'s {what}{in_stage(ruling)}"


def _homes(file: str, entries: list[Entry], journal: Journal) -> set[str]:
    """Where a file is, and the series that it was written in, since it may be a copy."""
    series = (journal.logs[entry.log or 0].series for entry in entries[:1])
    return {str(PurePath(file).parent), *filter(None, series)}


class Hearing:
    """For each line that was ruled on, every file's entry for its act."""

    def __init__(self, files: Sequence[tuple[str, list[Entry]]], lined_up: Journal) -> None:
        """`files` has each one's name and entries, the most trusted first."""
        self._names = [name for name, _ in files]
        self._homes = {name: _homes(name, entries, lined_up) for name, entries in files}
        acts = defaultdict(list)
        for at, (_, entries) in enumerate(files):
            for entry in entries:
                if entry.is_heard and not entry.link and lined_up.logs[entry.log or 0].place:
                    acts[entry.same_as if entry.same_as > 0 else entry.id].append((at, entry))
        self._by_line = {
            (lined_up.name_of(entry.log), entry.line): group
            for group in acts.values()
            for _, entry in group
        }

    def of(self, race: Race, ruled: Journal) -> Testimony | None:
        """None if only one person's logs have the race.

        One with no commands is lined up in one journal, and `ruled` on in another.
        """
        by_file: dict[int, dict[int, Entry]] = defaultdict(dict)
        for ruling in (ruling for ruling in race.record if ruling.line):
            line = ruled.name_of(ruling.origin.log), ruling.origin.line
            for at, entry in self._by_line.get(line, ()):
                by_file[at][ruling.id] = entry
        witnesses: list[Witness] = []
        for at, heard in sorted(by_file.items()):
            file = self._names[at]
            if any(file in w.files and _acts(w.heard) == _acts(heard) for w in witnesses):
                continue  # A league's race that was rebuilt from this file is no second witness.
            # One person's files are from one folder, and follow each other with no act in common.
            kin = (w for w in witnesses if self._homes[w.files[0]] & self._homes[file])
            if same := next((w for w in kin if w.heard.keys().isdisjoint(heard)), None):
                same.files.append(file)
                same.heard |= heard
            else:
                witnesses.append(Witness(len(witnesses) + 1, [file], heard))
        return Testimony(race, witnesses) if len(witnesses) > 1 else None
