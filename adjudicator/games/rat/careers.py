"""Every rat in a league (R1-R9)."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace

from adjudicator.games.career import Careers, Context, Deed, Dossier, Ending, Entries
from adjudicator.games.play import Event, Illegal
from adjudicator.games.rat import acts, deeds
from adjudicator.games.rat.rats import ATTRIBUTES, CUPS, MOST_POINTS, TOP_BONUS, UNSANCTIONED, Rat
from parsers.declarations import GameAct, Join


class RatCareers(Careers):
    is_kept = True

    def __init__(self, key: Callable[[str], str]) -> None:
        super().__init__(key)
        self._owners: dict[str, str] = {}
        self._rats: dict[str, dict[str, Rat]] = defaultdict(dict)
        self._with_points: set[tuple[str, str]] = set()
        self._only_registered: set[tuple[str, str]] = set()

    def rats_of(self, owner: str) -> list[Rat]:
        return list(self._rats.get(self.key(owner), {}).values())

    def rat(self, owner: str, name: str) -> Rat | None:
        return self._rats.get(self.key(owner), {}).get(name.casefold())

    def learn(self, deed: Deed) -> None:
        assert isinstance(deed, deeds.RatDeed)
        rat = self.rat(deed.racer, deed.rat) or Rat(deed.rat)
        match deed:
            case deeds.RatRegistered():
                rat = deed.sheet
            case deeds.RatRaced(earned=True):
                rat = replace(rat, plus=min(MOST_POINTS, rat.plus + 1))
            case deeds.PointSpent(attribute=attribute) if rat.unspent:
                rat = replace(rat, **{attribute: rat.value(attribute) + 1})
            case deeds.Cheesed() if deed.plus <= rat.plus:
                rat = Rat(rat.name)
            case deeds.PointSpent() | deeds.Cheesed():
                raise Illegal(deeds.NoPoint("R3", rat))
        owner, name = identity = self.key(deed.racer), rat.name.casefold()
        self._owners.setdefault(owner, deed.racer)
        self._rats[owner][name] = rat
        (self._with_points.add if rat.unspent else self._with_points.discard)(identity)
        is_registration = isinstance(deed, deeds.RatRegistered)
        (self._only_registered.add if is_registration else self._only_registered.discard)(identity)

    # Commands

    @property
    def awaits_speech(self) -> bool:
        return bool(self._with_points)

    def decide(self, act: GameAct, context: Context) -> list[Event]:
        owner = context.player
        match act:
            case acts.Allocate():
                return self._allocate(act, context)
            case acts.Cheese(name):
                rat = self._chosen(owner, name, self.rats_of(owner))
                self._check_not_entered(owner, rat.name, context)
                return [deeds.Cheesed("R6", owner, rat.name, rat.plus)]
            case acts.RegisterRat():
                return [self._register(act, context)]
            case acts.AskRats(name):
                if found := self.dossiers(name or owner):
                    return [dossier.summary for dossier in found]
                raise Illegal(deeds.NoRat("R9", name or owner))
        raise AssertionError(act)

    def _allocate(self, act: acts.Allocate, context: Context) -> list[Event]:
        owner, owned = context.player, self.rats_of(context.player)
        rat = self._chosen(owner, act.rat, [rat for rat in owned if rat.unspent] or owned[:1])
        if not rat.unspent:
            raise Illegal(deeds.NoPoint("R3", rat))
        self._check_not_entered(owner, rat.name, context)
        value = rat.value(act.attribute) + 1
        is_capped = value > TOP_BONUS and context.switches.bonus == "attribute"
        spent = deeds.PointSpent("R3", owner, rat.name, act.attribute, value)
        return [spent, deeds.BonusCapped("R4")] if is_capped else [spent]

    def _register(self, act: acts.RegisterRat, context: Context) -> Event:
        rat = Rat(act.rat, act.zoomies, act.gumption, act.rotundity, act.guts)
        rat = replace(rat, plus=rat.spent if act.plus is None else act.plus)
        if min(map(rat.value, ATTRIBUTES)) < 1 or not rat.spent <= rat.plus <= MOST_POINTS:
            raise Illegal(deeds.ImpossibleRat("R9", rat))
        known, identity = self.rat(act.owner, act.rat), (self.key(act.owner), act.rat.casefold())
        if known and act.from_roster and (known == rat or identity not in self._only_registered):
            return deeds.RosterRowKept("R9", act.owner, known.name)
        self._check_not_entered(act.owner, act.rat, context)
        return deeds.RatRegistered("R9", act.owner, rat.name, rat)

    def _chosen(self, owner: str, name: str, likely: Sequence[Rat], joining: bool = False) -> Rat:
        """The rat that is named or, with no name, the only likely one."""
        owned = tuple(rat.name for rat in self.rats_of(owner))
        if not owned:
            raise Illegal(deeds.NoRat("R9", owner))
        if name:
            if rat := self.rat(owner, name):
                return rat
            raise Illegal(deeds.UnknownRat("R9", owner, name, owned, joining))
        if len(likely) != 1:
            raise Illegal(deeds.WhichRat("R9", tuple(rat.name for rat in likely)))
        return likely[0]

    def _check_not_entered(self, owner: str, name: str, context: Context) -> None:
        race = context.race
        for racer, mount in race.mounts.items() if race else ():
            if race and (self.key(racer), mount.casefold()) == (self.key(owner), name.casefold()):
                raise Illegal(deeds.RatEntered("R4", mount, race.started))

    # Races

    def enter(self, join: Join, last_mount: str, context: Context) -> tuple[str, list[Event]]:
        assert context.race
        owner, name, born = context.player, join.mount, list[Event]()
        owned, last = self.rats_of(owner), self.rat(owner, last_mount)
        if name and not self.rat(owner, name) and (join.new or not owned):
            rat = Rat(name.partition(" ")[2] if join.new else name)
            if self.rat(owner, rat.name):
                raise Illegal(deeds.RatExists("R9", rat.name))
            born.append(deeds.RatBorn("R9", owner, rat.name))
        else:
            rat = self._chosen(owner, name, [last] if last else owned, joining=True)
        self._check_eligible(owner, rat, context.race.course.cup)
        return rat.name, born

    def _check_eligible(self, owner: str, rat: Rat, cup: str) -> None:
        if cup == UNSANCTIONED:
            return
        if rat.plus not in CUPS[cup]:
            eligible = tuple(other.name for other in self.rats_of(owner) if other.cup == cup)
            raise Illegal(deeds.WrongCup("R7", rat, cup, eligible))
        if rat.unspent:
            raise Illegal(deeds.PointUnspent("R4", rat.name))

    def line_up(self, race: Entries, context: Context) -> dict[str, Rat]:
        rats = {owner: self._chosen(owner, name, []) for owner, name in race.mounts.items()}
        for owner, rat in rats.items():  # It may have raced elsewhere since it joined.
            self._check_eligible(owner, rat, race.course.cup)
        return rats

    def settle(self, ending: Ending) -> list[Event]:
        cup, raced = ending.race.course.cup, list[Event]()
        for result in ending.results:
            rat = self.rat(result.racer, result.mount) or Rat(result.mount)
            earned = cup != UNSANCTIONED and result.place is not None and rat.plus < MOST_POINTS
            raced.append(deeds.RatRaced("R3", result.racer, rat.name, cup, result.place, earned))
        return raced

    def reminder(self, racers: Sequence[str]) -> Event | None:
        owners = tuple(r for r in racers if any(rat.unspent for rat in self.rats_of(r)))
        return deeds.PointsToSpend("R3", owners) if owners else None

    def dossiers(self, name: str) -> list[Dossier]:
        return [
            Dossier(deeds.Summary("R5", self._owners[owner], rat), partial(self._is_of, owner, key))
            for owner, rats in self._rats.items()
            for key, rat in rats.items()
            if owner == self.key(name) or key == name.casefold()
        ]

    def _is_of(self, owner: str, rat: str, deed: Deed) -> bool:
        assert isinstance(deed, deeds.RatDeed)
        return (self.key(deed.racer), deed.rat.casefold()) == (owner, rat)
