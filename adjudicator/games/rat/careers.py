"""Every rat in a league: how it is made, entered, improved and cheesed (R1-R9)."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from typing import ClassVar, Self

from msgspec.structs import replace

from adjudicator.games.career import Careers, Circumstances, Deed, Dossier, Ending, Entries, Gains
from adjudicator.games.play import Event, Illegal, refusal
from adjudicator.games.rat.rulebook import ATTRIBUTES, STANDARD, Attribute, Career
from adjudicator.games.rat.rules import UNSANCTIONED, Cup, Rat
from parsers.declarations import GameAct, Join

# What owners and hosts can do


class RatAct(GameAct, frozen=True):
    game: ClassVar[str] = "rat"


class Allocate(RatAct, frozen=True):
    attribute: Attribute
    rat: str = ""

    spends: ClassVar[bool] = True

    @property
    def in_words(self) -> str:
        return f"put a point in {self.attribute.title()}"

    def for_mount(self, name: str) -> Self:
        return replace(self, rat=name)


class Cheese(RatAct, frozen=True):
    rat: str

    spends: ClassVar[bool] = True


class RegisterRat(RatAct, frozen=True):
    owner: str
    rat: str
    zoomies: int = 1
    gumption: int = 1
    rotundity: int = 1
    guts: int = 1
    plus: int | None = None
    from_roster: bool = False
    """Whether it is a roster's row, which must not set a career back when read in again."""

    @property
    def mount(self) -> str:
        return self.rat

    @property
    def is_beginners(self) -> bool:
        return self == RegisterRat(self.owner, self.rat)


class AskRats(RatAct, frozen=True):
    name: str = ""

    @property
    def asks_about(self) -> str:
        return self.name


# What can happen in a career, and why it may not


class RatDeed(Deed, frozen=True):
    rat: str


class RatBorn(RatDeed, frozen=True):
    pass


class RatRegistered(RatDeed, frozen=True):
    sheet: Rat


class RatRaced(RatDeed, frozen=True, omit_defaults=True):
    cup: str
    place: int | None
    earned: bool
    most: int = STANDARD.career.most_points
    """The most points that a rat could have then, which later house rules must not change."""

    quiet: ClassVar[bool] = True

    @property
    def gains(self) -> Gains:
        return {(self.rat, "a point"): int(self.earned)}


class PointKept(RatDeed, frozen=True):
    is_write_off: ClassVar[bool] = True

    @property
    def gains(self) -> Gains:
        return {(self.rat, "a point"): 1}


class PointSpent(RatDeed, frozen=True, omit_defaults=True):
    attribute: Attribute
    value: int
    most: int = STANDARD.career.most_points

    @property
    def gains(self) -> Gains:
        return {(self.rat, f"{{}} {self.attribute.title()}"): 1}


class PointPromised(RatDeed, frozen=True):
    """An allocation that waits for the point which a race is about to give."""

    attribute: Attribute
    race: int


class Cheesed(RatDeed, frozen=True):
    plus: int
    """The points that the rat lost."""


class Summary(Event, frozen=True):
    owner: str
    rat: Rat


class BonusCapped(Event, frozen=True):
    pass


class RosterRowKept(Event, frozen=True):
    owner: str
    rat: str


class PointsToSpend(Event, frozen=True):
    owners: tuple[str, ...]


class WrongCup(Event, frozen=True):
    owner: str
    rat: Rat
    cup: str
    eligible: tuple[str, ...]


class NoPoint(Event, frozen=True):
    owner: str
    rat: Rat


def _can_earn(rat: Rat, course: Cup) -> bool:
    return course.cup != UNSANCTIONED and rat.plus < course.book.career.most_points


class RatCareers(Careers):
    is_kept = True
    career: ClassVar[Career] = STANDARD.career
    """What commands go by. A race goes by its own course's rulebook."""

    def __init__(self, key: Callable[[str], str]) -> None:
        super().__init__(key)
        self._owners: dict[str, tuple[int, str]] = {}
        """Each owner's place in the order of first appearance, and their name."""
        self._owners_of: dict[str, set[str]] = defaultdict(set)
        """The owners who have a rat of each name."""
        self._rats: dict[str, dict[str, Rat]] = defaultdict(dict)
        self._promises: dict[tuple[int, str], Attribute] = {}
        """Where each race's point is to go, by race and owner. They outlast corrections."""
        self._only_registered: set[tuple[str, str]] = set()

    def rats_of(self, owner: str) -> list[Rat]:
        return list(self._rats.get(self.key(owner), {}).values())

    def mounts(self, player: str) -> list[str]:
        return [rat.name for rat in self.rats_of(player)]

    def rat(self, owner: str, name: str) -> Rat | None:
        return self._rats.get(self.key(owner), {}).get(name.casefold())

    def learn(self, deed: Deed) -> None:
        assert isinstance(deed, RatDeed)
        rat = self.rat(deed.racer, deed.rat) or Rat(deed.rat)
        match deed:
            case RatRegistered():
                rat = deed.sheet
            case RatRaced(earned=True, most=most) if rat.plus < most:
                rat = replace(rat, plus=rat.plus + 1)
            case PointKept():
                rat = replace(rat, plus=rat.plus + 1)
            case PointSpent(most=most) if rat.spent >= most:
                raise Illegal(NoPoint("R3", deed.racer, rat))
            case PointSpent(attribute=attribute):
                rat = replace(rat, **{attribute: rat.value(attribute) + 1})
            case PointPromised():
                self._promises[deed.race, self.key(deed.racer)] = deed.attribute
            case Cheesed():
                rat = Rat(rat.name)
        owner, name = identity = self.key(deed.racer), rat.name.casefold()
        self._owners.setdefault(owner, (len(self._owners), deed.racer))
        self._owners_of[name].add(owner)
        self._rats[owner][name] = rat
        is_registration = isinstance(deed, RatRegistered)
        (self._only_registered.add if is_registration else self._only_registered.discard)(identity)

    def write_offs(self) -> list[Deed]:
        return [
            PointKept("G20", self._owners[owner][1], rat.name)
            for owner, rats in self._rats.items()
            for rat in rats.values()
            for _ in range(-rat.unspent)
        ]

    # Commands

    @property
    def awaits_speech(self) -> bool:
        return bool(self._rats)

    def decide(self, act: GameAct, now: Circumstances) -> list[Event]:
        owner = now.player
        match act:
            case Allocate():
                return self._allocate(act, now)
            case Cheese(name):
                rat = self._chosen(owner, name, self.rats_of(owner))
                self._check_not_entered(owner, rat.name, now)
                return [Cheesed("R6", owner, rat.name, rat.plus)]
            case RegisterRat():
                return [self._register(act, now)]
            case AskRats(name):
                if found := self._summaries(name or owner):
                    return [*found]
                raise refusal("R9", "no rat", owner=name or owner)
        raise AssertionError(act)

    def _allocate(self, act: Allocate, now: Circumstances) -> list[Event]:
        owner, owned = now.player, self.rats_of(now.player)
        if act.rat and not self.rat(owner, act.rat):
            self._check_not_anothers(act, owner)
        awaiting = self._awaiting_points(owner, now)
        likely = [rat for rat in owned if rat.unspent or rat in awaiting]
        rat = self._chosen(owner, act.rat, likely or owned[:1])
        if rat in awaiting:
            return [PointPromised("R21", owner, rat.name, act.attribute, awaiting[rat])]
        if not rat.unspent:
            raise Illegal(NoPoint("R3", owner, rat))
        self._check_not_entered(owner, rat.name, now)
        value = rat.value(act.attribute) + 1
        is_capped = value - (now.switches.bonus == "points_added") > self.career.top_bonus
        most = max(self.career.most_points, rat.plus)  # It may have earned them under other rules.
        spent = PointSpent("R3", owner, rat.name, act.attribute, value, most)
        return [spent, BonusCapped("R4")] if is_capped else [spent]

    def _check_not_anothers(self, act: Allocate, player: str) -> None:
        sheets = [it for it in self._summaries(act.rat) if self.key(it.owner) != self.key(player)]
        if sheets:
            sheet = max(sheets, key=lambda it: it.rat.unspent)
            raise refusal("R3", "another's rat", player=player, sheet=sheet, to=act.attribute)

    def _awaiting_points(self, owner: str, now: Circumstances) -> dict[Rat, int]:
        """An owner's rats that are done in a race which may give them a point, with its number."""
        return {
            rat: race.number
            for race in now.races
            for racer in race.done
            if self.key(racer) == self.key(owner)
            and (rat := self.rat(owner, race.mounts[racer]))
            and _can_earn(rat, race.course)
        }

    def _register(self, act: RegisterRat, now: Circumstances) -> Event:
        rat = Rat(act.rat, act.zoomies, act.gumption, act.rotundity, act.guts)
        rat = replace(rat, plus=rat.spent if act.plus is None else act.plus)
        most = self.career.most_points
        if min(map(rat.value, ATTRIBUTES)) < 1 or not rat.spent <= rat.plus <= most:
            raise refusal("R9", "impossible", owner=act.owner, rat=rat, most=most)
        known, identity = self.rat(act.owner, act.rat), (self.key(act.owner), act.rat.casefold())
        if known and act.from_roster and (known == rat or identity not in self._only_registered):
            return RosterRowKept("R9", act.owner, known.name)
        self._check_not_entered(act.owner, act.rat, now)
        return RatRegistered("R9", act.owner, rat.name, rat)

    def _chosen(self, owner: str, name: str, likely: Sequence[Rat], joining: bool = False) -> Rat:
        """The rat that is named or, with no name, the only likely one."""
        owned = self.mounts(owner)
        if not owned:
            raise refusal("R9", "no rat", owner=owner)
        if name:
            if rat := self.rat(owner, name):
                return rat
            reason = "no such rat to join with" if joining else "no such rat"
            raise refusal("R9", reason, owner=owner, rat=name, owned=owned)
        if len(likely) != 1:
            raise refusal("R9", "which rat", owner=owner, owned=[rat.name for rat in likely])
        return likely[0]

    def _check_not_entered(self, owner: str, name: str, now: Circumstances) -> None:
        for race in now.races:
            for racer, mount in race.mounts.items():
                if mount.casefold() == name.casefold() and self.key(racer) == self.key(owner):
                    reason = "racing" if race.started else "entered"
                    raise refusal(
                        "R4", reason if race is now.race else "elsewhere", owner=racer, rat=mount
                    )

    # Races

    def enter(self, join: Join, last_mount: str, now: Circumstances) -> tuple[str, list[Event]]:
        assert now.race
        owner, name, born = now.player, join.mount, list[Event]()
        owned, last = self.rats_of(owner), self.rat(owner, last_mount)
        if name and not self.rat(owner, name) and (join.new or not owned):
            rat = Rat(name.partition(" ")[2] if join.new else name)
            if self.rat(owner, rat.name):
                raise refusal("R9", "not new", owner=owner, rat=rat.name)
            born.append(RatBorn("R9", owner, rat.name))
        else:
            rat = self._chosen(owner, name, [last] if last else owned, joining=True)
        self._check_not_entered(owner, rat.name, replace(now, race=None))
        self._check_eligible(owner, rat, now.race.course)
        return rat.name, born

    def _check_eligible(self, owner: str, rat: Rat, course: Cup) -> None:
        cup, cup_for = course.cup, course.book.career.cup_for
        if cup == UNSANCTIONED:
            return
        if cup_for(rat.plus) != cup:
            eligible = tuple(it.name for it in self.rats_of(owner) if cup_for(it.plus) == cup)
            raise Illegal(WrongCup("R7", owner, rat, cup, eligible))
        if rat.unspent:
            raise refusal("R4", "point unspent", owner=owner, rat=rat.name)

    def line_up(self, race: Entries, now: Circumstances) -> dict[str, Rat]:
        rats = {owner: self._chosen(owner, name, []) for owner, name in race.mounts.items()}
        for owner, rat in rats.items():  # A correction may have changed it since it joined.
            self._check_eligible(owner, rat, race.course)
        return rats

    def settle(self, ending: Ending) -> list[Deed]:
        course, awards = ending.race.course, list[Deed]()
        most = course.book.career.most_points
        earning = (
            ("finished", "dnf") if ending.switches.retired_rat == "earns_point" else ("finished",)
        )
        for result in ending.results:
            owner, rat = result.racer, ending.stats[result.racer]
            earned = result.status in earning and _can_earn(rat, course)
            awards.append(RatRaced("R3", owner, rat.name, course.cup, result.place, earned, most))
            if earned and (to := self._promises.get((ending.race.number, self.key(owner)))):
                awards.append(PointSpent("R21", owner, rat.name, to, rat.value(to) + 1, most))
        return awards

    def lots(self, awards: Sequence[Deed]) -> Iterator[Hashable]:
        return (deed.racer if isinstance(deed, PointSpent) else None for deed in awards)

    def reminder(self, racers: Sequence[str]) -> Event | None:
        owners = tuple(r for r in racers if any(rat.unspent for rat in self.rats_of(r)))
        return PointsToSpend("R3", owners) if owners else None

    def dossiers(self, name: str) -> list[Dossier]:
        return [Dossier(sheet, partial(self._is_of, sheet)) for sheet in self._summaries(name)]

    def _summaries(self, name: str) -> list[Summary]:
        """The sheets of this player's rats, and of any rat with this name."""
        player, wanted = self.key(name), name.casefold()
        owners = filter(self._owners.__contains__, {player, *self._owners_of.get(wanted, ())})
        return [
            Summary("R5", self._owners[owner][1], rat)
            for owner in sorted(owners, key=self._owners.__getitem__)
            for key, rat in self._rats[owner].items()
            if owner == player or key == wanted
        ]

    def _is_of(self, sheet: Summary, deed: Deed) -> bool:
        assert isinstance(deed, RatDeed)
        is_namesake = deed.rat.casefold() == sheet.rat.name.casefold()
        return is_namesake and self.key(deed.racer) == self.key(sheet.owner)
