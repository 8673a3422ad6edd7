"""The words in which a rat race and a rat's career are told."""

from functools import cache, lru_cache
from zlib import crc32

from adjudicator.games.career import Deed
from adjudicator.games.play import Due, Event, Refusal
from adjudicator.games.prose import counted, filled, in_words, listed, ordinal, quoted
from adjudicator.games.rat import careers as c
from adjudicator.games.rat import rules as r
from adjudicator.games.rat.rulebook import ATTRIBUTES, CUPS, Career, Rulebook
from adjudicator.games.rat.rules import Cup, Rat, RatDue
from adjudicator.games.rulebook import RULES_LIMIT

_CUPS = {
    "beginner": "Beginner's Cup",
    "intermediate": "Intermediate Cup",
    "champion": "Champion's Cup",
    "unsanctioned": "unsanctioned",
}
_HOW_TO_SPEND = "!allocate zoomies (or gumption, rotundity or guts)"
_REFUSALS = {
    "initiative in": "{racer}'s initiative is in. Roll again once it is your turn.",
    "not their turn": "It is not {racer}'s turn. Roll when it is.",
    "already in": "{racer} is in this race already. Name somebody who is not.",
    "off the course": "{racer} cannot go to {distance}. Name a distance from 0 to {last}.",
    "beyond the line-up": "{racer} cannot go to {distance} during the line-up. "
    "Name a distance from 0 to {last}.",
    "no rat": "{owner} has no rat yet. Name one to enter a race, as in !join Brie.",
    "no such rat": "{owner} has no rat called {rat}. Name {owned:any}.",
    "no such rat to join with": "{owner} has no rat called {rat}. Name {owned:any}, "
    "or make it with !join new {rat:quoted}.",
    "which rat": "Which of {owner}'s rats? Add {owned:any} to the command.",
    "not new": "{owner} has {rat} already. Say !join {rat:quoted}, or pick another name.",
    "point unspent": "{owner}'s {rat} has a point to spend. "
    f"Say {_HOW_TO_SPEND}, and !join again.",
    "another's rat": "{sheet.rat.name} is {sheet.owner}'s rat, and not {player}'s. "
    "A host can say !for {sheet.owner:quoted} allocate {to} {sheet.rat.name:quoted}.",
    "entered": "{owner}'s {rat} cannot change while it is entered in a race. "
    "Wait for the finish, or first !retire.",
    "racing": "{owner}'s {rat} cannot change while it is entered in a race. Wait for the finish.",
    "elsewhere": "{owner}'s {rat} is entered in another race. Wait for that one to finish.",
    "impossible": "{owner}'s {rat.name} would have spent {rat.spent} of {rat.plus} points. "
    "Give attributes of 1 or more, raised by at most {most} in all, "
    "and a plus from that to {most}.",
}


def course(course: Cup) -> str:
    return f"{_CUPS[course.cup]}, {course.book.length} fulms"


def rules(course: Cup, switches: r.Switches) -> str:
    roller = "The host rolls" if switches.rolls == "host" else "Roll"
    book, die = course.book, f"d{course.book.die}"
    running = (
        f"First to {book.length} wins. {roller} a {die} for initiative, then a {die} to run on "
        "each turn."
    )
    if not book.obstacles_at:
        return running
    check = f"stop your rat until a {die} plus its bonus beats their target."
    words = f"{running} Obstacles at {listed([*map(str, book.obstacles_at)])} {check}"
    return words if len(words) <= RULES_LIMIT else f"{running} Obstacles {check}"


def stage(play: r.RatRace) -> str:
    return f"round {play.round}" if play.round else "the line-up"


def outlook(play: r.RatRace) -> str:
    return ""


@lru_cache(4096)
def due(due: Due) -> str:
    die = f"d{due.dice[0]}"
    if isinstance(due, r.ObstacleDue):
        return f"{die} for the obstacle at {due.distance}"
    assert isinstance(due, RatDue)
    if due.obstacle is None:
        purpose = f"{due.rat}'s initiative" if due.purpose == "initiative" else f"{due.rat} to run"
        return f"{_sum(die, due)} for {purpose}"
    needed, working = due.obstacle.above + 1 - due.total(0), _sum(die, due)
    needs = f"needs {needed} or more on" if needed > 1 else "cannot fail"
    return f"{due.rat} {needs} the {due.obstacle.name}: {working}, above {due.obstacle.above}"


def prompt(owed: Due) -> str:
    return due(owed) if owed.purpose == "check" else ""


def _sum(roll: object, due: RatDue) -> str:
    return f"{roll}{_added(due.bonuses)}"


@cache
def _added(bonuses: tuple[r.Bonus, ...]) -> str:
    return "".join(f" + {b.amount} {' x '.join(map(str.title, b.attributes))}" for b in bonuses)


def _working(rolled: r.Rolled) -> str:
    total = f" = {rolled.due.total(rolled.roll)}" if rolled.due.bonuses else ""
    return f"{rolled.due.rat} rolls {_sum(rolled.roll, rolled.due)}{total}"


def event(book: Rulebook, event: Event) -> str:
    if isinstance(event, Refusal):
        return filled(_REFUSALS[event.reason], **event.facts)
    if isinstance(event, Deed):
        return _deed(event, book.career)
    return _in_race(event) or _of_line_up(event, book) or _of_career(event, book.career)


def story(event: Event) -> str:
    match event:
        case r.Failed(_, RatDue(rat=rat, obstacle=obstacle), _, failures) if obstacle:
            return f"{rat} {_something_silly(rat, obstacle.name, failures)}"
        case r.Passed(_, RatDue(rat=rat, obstacle=obstacle)) if obstacle:
            return f"{rat} scrambles past the {obstacle.name}"
        case r.Finished(_, rat):
            return f"{rat} scampers over the line"
    return ""


@lru_cache(4096)
def _in_race(event: Event) -> str | None:
    match event:
        case r.UpNext(_, racer, owed):
            return f"Next is {racer}: {due(owed)}."
        case r.Advanced(_, owed, roll, start):
            distance = owed.total(roll)
            return f"{_working(event)}, and runs: {start} + {distance} = {start + distance}."
        case r.Blocked(_, rat, distance, obstacle):
            return f"{rat} stops at the {obstacle.name}, on {distance}."
        case r.Passed(_, RatDue(obstacle=obstacle)) if obstacle:
            return f"{_working(event)}, above {obstacle.above}, and is past the {obstacle.name}."
        case r.Failed(_, RatDue(obstacle=obstacle)) if obstacle:
            return f"{_working(event)}, not above {obstacle.above}. {story(event)}."
        case r.Finished(_, rat):
            return f"{rat} is home!"
        case r.Initiative():
            return f"{_working(event)} for initiative."
        case r.OrderSet(_, rats):
            return f"The order is {', '.join(rats)}."
        case r.GoesLast(_, rat):
            return f"{rat} goes last."
    return None


def _of_line_up(event: Event, book: Rulebook) -> str | None:
    die = f"d{book.die}"
    match event:
        case r.ObstacleSet(_, roll, distance, obstacle):
            check = f"{die} + {obstacle.attribute.title()}, above {obstacle.above}"
            return f"The host rolls {roll}: the {obstacle.name} at {distance} ({check})."
        case r.Preparing(_, host_rolls) if not book.obstacles_at:
            who = (
                f"The host rolls a {die} for each rat"
                if host_rolls
                else f"Each owner rolls a {die}"
            )
            return f"{who} for initiative."
        case r.Preparing(_, host_rolls):
            count = len(book.obstacles_at)
            picks = f"{in_words(count)} d{len(book.obstacles)} for the obstacle{'s' * (count > 1)}"
            who = f"then a {die} for each rat" if host_rolls else f"and each owner a {die}"
            return f"The host rolls {picks}, {who} for initiative."
        case r.SoundsLikeACup():
            return (
                "It names no cup, so it earns no points of either kind. For a cup, !abandon it, "
                f"and add one of these to the !race: {', '.join(CUPS)}."
            )
    return None


def _deed(deed: Deed, career: Career) -> str:
    match deed:
        case c.RatBorn(_, owner, rat):
            return f"{rat} is a new Base rat of {owner}'s."
        case c.RatRegistered(_, owner, _, sheet):
            return f"Registered for {owner}: {_sheet(sheet, career)}."
        case c.RatRaced(_, _, rat, cup, place, earned):
            result = f"comes {ordinal(place)}" if place else "does not finish"
            return f"{rat} {result} ({_CUPS[cup]}){', and earns a point' * earned}."
        case c.PointKept(_, _, rat):
            return f"{rat} keeps a point that was spent before its race was corrected."
        case c.PointSpent(_, _, rat, attribute, value):
            return f"{rat}'s {attribute.title()} goes from {value - 1} to {value}."
        case c.PointPromised(_, owner, rat, attribute):
            return (
                f"{owner}'s choice is kept: if {rat} earns a point, it goes in "
                f"{attribute.title()} as the race ends."
            )
        case c.Cheesed(_, _, rat, plus):
            return (
                f"CHEESE! {rat} loses {counted(plus, 'point')}, and is Base, with 1 in everything."
            )
    raise AssertionError(deed)


def _plus(value: int, career: Career) -> str:
    return {0: "Base", career.most_points: "Champion"}.get(value, f"+{value}")


def _sheet(rat: Rat, career: Career) -> str:
    attributes = ", ".join(f"{name.title()} {rat.value(name)}" for name in ATTRIBUTES)
    unspent = f", {counted(rat.unspent, 'point')} to spend" if rat.unspent else ""
    return f"{rat.name} ({_plus(rat.plus, career)}): {attributes}{unspent}"


def _of_career(event: Event, career: Career) -> str:
    match event:
        case c.Summary(_, owner, rat):
            cup = _CUPS[career.cup_for(rat.plus)]
            return f"{owner}'s {_sheet(rat, career)}; races in the {cup}."
        case c.BonusCapped():
            return f"Its bonus stays +{career.top_bonus}."
        case c.RosterRowKept(_, owner, name):
            return f"Kept {owner}'s {name} as the league has it."
        case c.PointsToSpend(_, owners):
            return f"Spend your point with {_HOW_TO_SPEND}: {', '.join(owners)}."
        case c.WrongCup():
            return _wrong_cup(event, career)
        case c.NoPoint(_, owner, rat) if rat.plus >= career.most_points:
            advice = f"!cheese {quoted(rat.name)} starts it over"
            return f"{owner}'s {rat.name} has spent all its points. {advice}."
        case c.NoPoint(_, owner, rat):
            advice = f"Finish in the {_CUPS[career.cup_for(rat.plus)]} to earn one"
            return f"{owner}'s {rat.name} has no point to spend. {advice}."
    raise AssertionError(event)


def _wrong_cup(refusal: c.WrongCup, career: Career) -> str:
    rat, taken = refusal.rat, career.taken_by(refusal.cup)
    takes = listed([_plus(value, career) for value in taken])
    options = [f"enter it in the {_CUPS[career.cup_for(rat.plus)]} or an unsanctioned race"]
    if refusal.eligible:
        options.append(f"!join with {listed(refusal.eligible, 'or')}")
    elif 0 in taken:
        options.append("!join new NAME")
    advice = ", or ".join(reversed(options))
    return (
        f"{refusal.owner}'s {rat.name} is {_plus(rat.plus, career)}, and the "
        f"{_CUPS[refusal.cup]} takes {takes} rats. You can {advice}."
    )


# The silly things that a rat does when it fails a check (R15)


_SILLY_ANYWHERE = (
    "sits down to wash its whiskers",
    "sets off confidently in the wrong direction",
    "finds a crumb, and gives it its full attention",
    "chases its own tail, and loses",
    "takes a bow, far too early",
    "falls asleep standing up",
    "starts an argument with its shadow",
    "stuffs a ribbon into its cheeks for later",
    "stops to sign an autograph",
)
_SILLY_AT = {
    "water": (
        "dips one toe in, and files a complaint",
        "admires its reflection",
        "paddles in a small, proud circle",
        "tries to drink its way across",
    ),
    "rocks": (
        "adopts a pebble",
        "gets wedged, and pretends that it meant to",
        "climbs the smallest rock and claims it as a kingdom",
        "hides behind a stone half its size",
    ),
    "slick": (
        "runs very fast on the spot",
        "spins like a top",
        "slides back on its belly, squeaking with joy",
        "does the splits with all four legs",
    ),
    "cheese trap": (
        "asks whether there are any crackers",
        "gazes lovingly at the cheese",
        "has just one more little nibble",
        "builds a nest in the cheese",
    ),
}


def _something_silly(rat: str, obstacle: str, failures: int) -> str:
    """What a rat does on failing. Every replay gives the same, and a stuck rat seldom repeats."""
    # A stride of 5 visits all 13 of them, or all 9 at an obstacle of the host's own.
    things = (*_SILLY_AT.get(obstacle, ()), *_SILLY_ANYWHERE)
    return things[(crc32(rat.encode()) + 5 * failures) % len(things)]
