"""Every number in the rules of a snail race."""

from typing import Annotated

from msgspec import Meta, Struct

from adjudicator.games.rulebook import Numbers, Seats, Sides, Target, about, require, within

SHORTEST, LONGEST = 2, 1000

Spot = Annotated[int, within(1, LONGEST)]


class Shortcut(Struct, frozen=True):
    entrance: Spot
    rejoin: Spot
    steps: Spot

    def fits(self, length: int) -> bool:
        is_inside = 0 < self.entrance < self.rejoin < length
        return is_inside and 0 < self.steps <= self.rejoin - self.entrance


class Table(Struct, frozen=True):
    """What the die does, by the lowest roll for each outcome."""

    safe: Annotated[Target, about("The lowest roll that is safe. With 1, every roll is.")]
    one_spot: Annotated[Target, about("The lowest roll that moves one spot.")]
    two_spots: Annotated[
        Target, about("The lowest roll that moves two. For never, give more than the die can roll.")
    ]

    def spots(self, roll: int) -> int:
        return (roll >= self.one_spot) + (roll >= self.two_spots)

    def check(self, key: str) -> None:
        require(
            self.safe <= self.one_spot,
            f"{key}.safe",
            f"a roll of {self.one_spot} would both move and be unsafe. "
            f"Give {self.one_spot} or less, or raise one_spot.",
        )
        require(
            self.one_spot <= self.two_spots,
            f"{key}.one_spot",
            f"it overlaps two_spots. Give {self.two_spots} or less, or raise two_spots.",
        )


class PitStop(Struct, frozen=True):
    on: Annotated[bool, about("With false, there are no pit stops.")] = True
    stops: Annotated[
        int, within(0, 10), about("S11. How many every snail must make. With 0, it may choose.")
    ] = 1
    die: Annotated[Sides, about("S14. The sides of the die for the rounds that it takes.")] = 3
    burst: Annotated[int, within(1, 20), about("S15. How many rolls to move follow it.")] = 3


class SafetySnail(Struct, frozen=True):
    on: Annotated[bool, about("With false, it never comes out, and a crash leaves no wreck.")] = (
        True
    )
    clears_wreck: Annotated[Target, about("S9. The lowest roll that clears a wreck.")] = 10


class Rulebook(Numbers, frozen=True):
    length: Annotated[
        int, within(SHORTEST, LONGEST), about("S1. The circuit's length, unless `!race` gives one.")
    ] = 10
    shortcuts: Annotated[
        tuple[Shortcut, ...],
        Meta(max_length=50),
        about("S17. That circuit's shortcuts. For none, write: shortcuts = []"),
    ] = (Shortcut(2, 5, 2), Shortcut(6, 9, 2))
    die: Annotated[Sides, about("S3. The sides of the die for moving, checks and wrecks.")] = 20
    team_seats: Annotated[Seats, about("How many racers a team has at once.")] = 2
    on_track: Annotated[
        Table, about("S3. A roll to move. One that is not safe puts the snail at risk.")
    ] = Table(safe=2, one_spot=10, two_spots=20)
    on_shortcut: Annotated[Table, about("S19. A roll to move along a shortcut.")] = Table(
        safe=4, one_spot=10, two_spots=19
    )
    crash_check: Annotated[
        Table, about("S4. The next roll of a snail at risk. One that is not safe is a crash.")
    ] = Table(safe=10, one_spot=20, two_spots=21)
    pit_stop: Annotated[PitStop, about("S11-S16. Pit stops.")] = PitStop()
    safety_snail: Annotated[SafetySnail, about("S6-S10. The Safety Snail.")] = SafetySnail()

    @property
    def stops(self) -> int:
        """How many pit stops a snail must make."""
        return self.pit_stop.stops if self.pit_stop.on else 0

    @property
    def dice(self) -> tuple[int, ...]:
        return (self.die, self.pit_stop.die) if self.pit_stop.on else (self.die,)

    def check(self) -> None:
        for shortcut in self.shortcuts:
            require(
                shortcut.fits(self.length),
                "shortcuts",
                f"the one from {shortcut.entrance} to {shortcut.rejoin} does not fit a length of "
                f"{self.length}. Give two rising spots below that, and no more steps than the "
                "distance between them. For none, write: shortcuts = []",
            )
        entrances = {shortcut.entrance for shortcut in self.shortcuts}
        require(
            len(entrances) == len(self.shortcuts),
            "shortcuts",
            "two have the same entrance. Move one, or leave it out.",
        )
        self.on_track.check("on_track")
        self.on_shortcut.check("on_shortcut")
        self.crash_check.check("crash_check")
        needed = {
            "on_track.one_spot": self.on_track.one_spot,
            "on_shortcut.one_spot": self.on_shortcut.one_spot,
            "safety_snail.clears_wreck": self.safety_snail.clears_wreck * self.safety_snail.on,
        }
        for key, roll in needed.items():
            require(
                roll <= self.die,
                key,
                f"a d{self.die} never rolls {roll}, so a race might never end. "
                f"Give {self.die} or less.",
            )
        require(
            len(set(self.dice)) == len(self.dice),
            "pit_stop.die",
            f"a d{self.die} is the die for moving. Give another, so that a stop can be told apart.",
        )


STANDARD = Rulebook()
