"""Every number in the rules of rat racing."""

from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from adjudicator.games.rulebook import Numbers, Seats, Sides, about, require, within
from parsers.text import plain

Attribute = Literal["zoomies", "gumption", "rotundity", "guts"]
ATTRIBUTES: tuple[Attribute, ...] = get_args(Attribute)
CUPS = ("beginner", "intermediate", "champion")

Distance = Annotated[int, within(1, 10_000)]
Points = Annotated[int, within(1, 50)]
Try = Annotated[int, within(1, 100)]


class Obstacle(Struct, frozen=True):
    name: Annotated[str, Meta(max_length=20)]
    above: Annotated[int, within(0, 999)]
    attribute: Attribute


class Career(Struct, frozen=True):
    most_points: Annotated[Points, about("R3. How many points a rat can earn in all.")] = 4
    top_bonus: Annotated[Points, about("R2. The largest bonus that an attribute gives.")] = 4
    intermediate_from: Annotated[
        Points, about("R7. The points that take a rat from the Beginner's to the Intermediate Cup.")
    ] = 2
    champion_from: Annotated[
        Points, about("R7. The points that take it to the Champion's Cup.")
    ] = 4

    def taken_by(self, cup: str) -> range:
        """The Plus Values that a cup takes."""
        bounds = 0, self.intermediate_from, self.champion_from, self.most_points + 1
        return range(bounds[CUPS.index(cup)], bounds[CUPS.index(cup) + 1])

    def cup_for(self, plus: int) -> str:
        return CUPS[(plus >= self.intermediate_from) + (plus >= self.champion_from)]


class Rulebook(Numbers, frozen=True):
    length: Annotated[Distance, about("R10. Where the line is, in fulms.")] = 120
    obstacles_at: Annotated[
        tuple[Distance, ...],
        Meta(max_length=20),
        about("R10. Where the obstacles stand. For none, write: obstacles_at = []"),
    ] = (50, 70, 95)
    obstacles: Annotated[
        tuple[Obstacle, ...],
        Meta(min_length=2, max_length=20),
        about(
            "R16. What each of them can be. The host picks by a die with one side for each line. "
            "To pass, a roll plus the attribute's bonus must be above the number."
        ),
    ] = (
        Obstacle("water", 12, "zoomies"),
        Obstacle("rocks", 14, "gumption"),
        Obstacle("slick", 16, "rotundity"),
        Obstacle("cheese trap", 15, "guts"),
    )
    die: Annotated[
        Sides, about("R13. The sides of the die for initiative, running and checks.")
    ] = 20
    guts_from_try: Annotated[
        Try, about("R17. The try at one obstacle from which the Guts bonus is added.")
    ] = 3
    gumption_from_try: Annotated[
        Try, about("R17. The try from which Guts times Gumption is added instead.")
    ] = 4
    team_seats: Annotated[Seats, about("How many racers a team has at once.")] = 2
    career: Annotated[Career, about("R2-R7. Points and cups.")] = Career()

    @property
    def hosts_dice(self) -> tuple[int, ...]:
        """The die that picks each obstacle, if the course has any."""
        return (len(self.obstacles),) if self.obstacles_at else ()

    def check(self) -> None:
        stops = [*self.obstacles_at, self.length]
        require(
            stops == sorted(set(stops)),
            "obstacles_at",
            f"they must rise, and all come before the line at {self.length}. "
            "Move them, or for none write: obstacles_at = []",
        )
        for obstacle in self.obstacles if self.obstacles_at else ():
            require(
                obstacle.name[:1].isalpha() and obstacle.name == plain(obstacle.name),
                "obstacles",
                'each name must be plain words that start with a letter, such as "water".',
            )
            require(
                obstacle.above < self.die,
                "obstacles",
                f"a d{self.die} is never above {obstacle.above}, so a rat could be stuck at the "
                f"{obstacle.name} for good. Give {self.die - 1} or less.",
            )
        require(
            self.die not in self.hosts_dice,
            "die",
            f"the host picks among {self.die} obstacles with a d{self.die}. Give another die, "
            "or another number of obstacles, so that the rolls can be told apart.",
        )
        require(
            self.guts_from_try <= self.gumption_from_try,
            "guts_from_try",
            f"it overlaps gumption_from_try. Give {self.gumption_from_try} or less.",
        )
        career = self.career
        require(
            career.intermediate_from < career.champion_from,
            "career.intermediate_from",
            f"it leaves that cup no rats. Give less than champion_from, {career.champion_from}.",
        )
        require(
            career.champion_from <= career.most_points,
            "career.champion_from",
            f"no rat earns so many. Give {career.most_points} or less, or raise most_points.",
        )


STANDARD = Rulebook()
