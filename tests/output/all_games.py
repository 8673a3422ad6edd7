"""A simulated league of every game, with all that can happen to a race and to a table."""

from scripts.simulate import HOST, RACERS, Simulation

LONG = "Ser Aldric Vane of the Northern Marches"
OTHERS = (
    f"{LONG} I",
    f"{LONG} II",
    "ليلى بنت سعيد",
    "Zoë",
    "CON",
    "田中",
    "Pim",
    "Hob",
    "Ragna",
    "Lio",
)
TEAMS = (
    "Shell Shock",
    "צוות החילזון",
    "Mud Larks",
    "Slow Burn",
    "The Very Ancient Company of Gardeners",
)
CIRCUITS = "Karosgrad", "Lettuce Park", "Old Wall", "Dewdrop", "Mill Pond", "Thistle Hill"

SLED = 'title = "Sled racing"\nroll = "d6"\nfinish = 8\n'


class League(Simulation):
    def host(self, *commands):
        return [self.say(HOST, f"!{command}") for command in commands]

    def _enter_snail(self, racer):
        if racer in RACERS:
            return super()._enter_snail(racer)
        return self.host(f'enter "{racer}" team "{TEAMS[OTHERS.index(racer) // 2]}"')

    def roll(self, name, sides):
        if name not in OTHERS:
            return super().roll(name, sides)
        return self.say(HOST, f'!rolled "{name}" {self.random.randint(1, sides)} of {sides}')

    def evenings(self, rounds, racers):
        yield self.header()
        yield from self.host('season "Spring 2026"')
        for circuit in CIRCUITS[:2]:
            yield from self.race(f'snail "{circuit} Sprint" length 5', RACERS[:4])
        yield from self.host("season end", f'season "Summer 2026" races {rounds + 1}')
        for circuit in CIRCUITS[:rounds]:
            yield from self.race(f'snail "{circuit} Grand Prix"', racers)
        yield from self.host("penalty Tam 5 cutting the lettuce", "bonus Bram 3 helping a rival")
        yield from self.host("dq Isolde because a salted track in race 3")
        for number in range(1, 5):
            yield from self.race(self.opening("rat", number), RACERS[:5])
            yield from self.race(self.opening("car", number), RACERS[2:8])
        yield from self.race('snail "Charity Dash" length 4 friendly', RACERS[:3])
        yield from self.race('snail "Washout" length 4', RACERS[:3])
        yield from self.host("void the rain came")
        yield from self.dead_heat()

    def dead_heat(self):
        """In a host's own game, which the simulation's referee does not have."""
        racers = RACERS[:3]
        yield self.say(HOST, '!race sled "Frost Run"')
        yield from (self.say(racer, "!join") for racer in racers)
        yield self.say(HOST, "!start")
        for racer, value in zip(racers * 2, (3, 5, 2, 5, 3, 1), strict=True):
            yield self.post(self.style.roll.format(name=racer, value=value, sides=6))
        yield self.say(HOST, "!finish")


def log_of(rounds=3, racers=(*RACERS, *OTHERS)):
    return "".join(f"{line}\n" for line in League(7, mishaps=0.02).evenings(rounds, racers))
