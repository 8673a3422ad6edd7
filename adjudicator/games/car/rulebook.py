"""Every number in the rules of street racing, but for the prizes and shop in league.toml."""

from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct
from msgspec.structs import astuple

from adjudicator.games.rulebook import Numbers, Sides, about, require, within

Speed = Literal["slow", "medium", "fast"]
SPEEDS: tuple[Speed, ...] = get_args(Speed)
Accident = Literal["no_harm", "grind", "spin_out", "serious_wreck", "major_accident"]
ACCIDENTS: tuple[Accident, ...] = get_args(Accident)

Credits = Annotated[int, within(0, 1_000_000)]
Metres = Annotated[int, within(0, 1000)]
Loss = Annotated[int, within(0, 999)]
Level = Annotated[int, within(0, 10)]
Rolls = Annotated[tuple[Annotated[int, within(1, 100)], ...], Meta(max_length=100)]


class Dice(Struct, frozen=True):
    slow: Annotated[Sides, about("The sides of the die for a slow turn.")] = 10
    medium: Annotated[Sides, about("For a medium one.")] = 6
    fast: Annotated[Sides, about("For a fast one.")] = 4

    def sides(self, speed: Speed) -> int:
        return int(getattr(self, speed))

    @property
    def best_roll(self) -> int:
        return max(self.slow, self.medium, self.fast)


class Turn(Struct, frozen=True):
    """What one kind of turn gains, and its table of accidents."""

    slow: Annotated[Metres, about("P15. The metres gained by taking it slow.")]
    medium: Annotated[Metres, about("At medium speed.")]
    fast: Annotated[Metres, about("Fast.")]
    no_harm: Annotated[
        Rolls,
        about(
            "P16. The rolls of the accident die that do no harm. Each roll must be in exactly "
            "one of these five lists."
        ),
    ]
    grind: Annotated[Rolls, about("Those that are a grind.")]
    spin_out: Annotated[Rolls, about("A spin-out.")]
    serious_wreck: Annotated[Rolls, about("A serious wreck.")]
    major_accident: Annotated[Rolls, about("A major accident, which ends the car's race.")]

    def gain(self, speed: Speed) -> int:
        return int(getattr(self, speed))

    def accident(self, roll: int) -> Accident:
        return next(accident for accident in ACCIDENTS if roll in getattr(self, accident))

    def check(self, key: str, die: int) -> None:
        listed: dict[int, Accident] = {}
        for accident in ACCIDENTS:
            for roll in getattr(self, accident):
                where = f"{key}.{accident}"
                require(roll <= die, where, f"a d{die} never rolls {roll}. Leave it out.")
                twice = f"{roll} is in {listed.get(roll)} already. Keep it in one list."
                require(roll not in listed, where, twice)
                listed[roll] = accident
        for roll in range(1, die + 1):
            gap = f"a roll of {roll} is no accident. Add it to one of {', '.join(ACCIDENTS)}."
            require(roll in listed, key, gap)


class RacingLine(Struct, frozen=True):
    on: Annotated[bool, about("With false, nobody rolls for it.")] = True
    within: Annotated[Metres, about("Cars this many metres apart, or fewer, contest it.")] = 5
    die: Annotated[Sides, about("The sides of the die that they roll.")] = 20
    gain: Annotated[Metres, about("The metres that its winner gains.")] = 5


class Cost(Struct, frozen=True):
    metres: Annotated[Metres, about("The metres that it loses.")]
    level: Annotated[Level, about("Its Fixcar level, or 0 for no bill.")]


class Wreck(Cost, frozen=True):
    accel: Annotated[Loss, about("P17. The seconds of Accel that it adds, until the race ends.")]
    top: Annotated[Loss, about("The KPH of Top Speed that it takes away.")]
    corner: Annotated[Loss, about("The Corner that it takes away.")]
    grip: Annotated[Loss, about("The Grip that it takes away.")]


class Major(Struct, frozen=True):
    level: Annotated[Level, about("Its Fixcar level, or 0 for no bill.")] = 3


class Fixcar(Struct, frozen=True):
    bills: Annotated[
        tuple[Credits, ...],
        Meta(min_length=1, max_length=10),
        about("P18. The bill for level 1, level 2, and so on."),
    ] = (250, 500, 1000)
    make_next_level: Annotated[
        int, within(2, 100), about("P19. How many accidents of a level make one of the next.")
    ] = 3

    def bill(self, levels: list[int]) -> int:
        """What accidents of these levels cost to repair."""
        owed = carried = 0
        for level, bill in enumerate(self.bills, 1):
            count = levels.count(level) + carried
            owed, carried = bill if count else owed, count // self.make_next_level
        return owed


class Rulebook(Numbers, frozen=True):
    skill_dice: Annotated[
        int, within(1, 9), about("P1. How many dice a new driver adds to their attributes.")
    ] = 2
    skill_die: Annotated[Sides, about("P1. The sides of those dice.")] = 20
    skill_rises_after: Annotated[
        tuple[Annotated[int, within(1, 10_000)], ...],
        Meta(max_length=20),
        about(
            "P2. The races after which a driver uses another equal share of their skill. "
            "Four numbers make fifths. With [], all of it is used from the first race."
        ),
    ] = (5, 25, 50, 100)
    metres_per_second: Annotated[
        Metres, about("P9. Off the start, the metres for each second of better Accel.")
    ] = 5
    kph_per_metre: Annotated[
        int, within(1, 1000), about("P10. On a straight, the KPH of Top Speed that gain a metre.")
    ] = 3
    accident_die: Annotated[
        int, within(2, 100), about("P16. The sides of the die for an accident.")
    ] = 10
    smallest_team: Annotated[
        int, within(2, 20), about("P26. How many it takes to found a team, and for it to score.")
    ] = 3
    dice: Annotated[Dice, about("P13. The die for each speed.")] = Dice()
    racing_line: Annotated[RacingLine, about("P11. The racing line.")] = RacingLine()
    corner: Annotated[Turn, about("Corners.")] = Turn(
        0, 10, 20, (1,), (2, 3, 4, 5, 6), (7, 8), (9,), (10,)
    )
    curve: Annotated[Turn, about("Curves.")] = Turn(
        0, 20, 40, (1, 2), (3, 4, 5, 6, 7, 8, 9), (), (10,), ()
    )
    grind: Annotated[Cost, about("What a grind costs.")] = Cost(metres=10, level=1)
    spin_out: Annotated[Cost, about("What a spin-out costs.")] = Cost(metres=30, level=0)
    serious_wreck: Annotated[Wreck, about("What a serious wreck costs.")] = Wreck(
        metres=60, level=2, accel=10, top=40, corner=2, grip=2
    )
    major_accident: Annotated[Major, about("What a major accident costs, besides the race.")] = (
        Major()
    )
    fixcar: Annotated[Fixcar, about("Repairs.")] = Fixcar()

    league_wide = ("skill_dice", "skill_die", "smallest_team")

    def turn(self, kind: str) -> Turn:
        return self.corner if kind == "corner" else self.curve

    def cost(self, accident: Accident) -> Cost:
        if accident == "major_accident":
            return Cost(0, self.major_accident.level)
        return getattr(self, accident, Cost(0, 0))

    def skill_in_use(self, total: int, race_number: int) -> int:
        shares = 1 + sum(race_number > last for last in self.skill_rises_after)
        return total * shares // (1 + len(self.skill_rises_after))

    def check(self) -> None:
        require(
            list(self.skill_rises_after) == sorted(set(self.skill_rises_after)),
            "skill_rises_after",
            "the numbers must rise, as in [5, 25, 50, 100].",
        )
        require(
            len(set(astuple(self.dice))) == len(SPEEDS),
            "dice",
            "two speeds have the same die. Give each its own, since the die shows the speed.",
        )
        self.corner.check("corner", self.accident_die)
        self.curve.check("curve", self.accident_die)
        levels = len(self.fixcar.bills)
        for accident in ACCIDENTS:
            require(
                self.cost(accident).level <= levels,
                f"{accident}.level",
                f"it has no bill. Give {levels} or less, or add to fixcar.bills.",
            )


STANDARD = Rulebook()
