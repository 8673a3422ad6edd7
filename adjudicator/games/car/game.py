"""Street racing as chat meets it: tracks, speeds, and the garage's commands."""

import re
from collections.abc import Iterator
from functools import partial

import pyparsing as pp
from msgspec.structs import replace

from adjudicator.games.car import careers, handbook, offers, wording
from adjudicator.games.car.catalogue import (
    RATINGS,
    Catalogue,
    car_words,
    difficulty_words,
    track_words,
    with_track,
)
from adjudicator.games.car.rulebook import SPEEDS, STANDARD, Rulebook
from adjudicator.games.car.rules import CarRace
from adjudicator.games.car.speech import SPEECH
from adjudicator.games.car.track import Ratings, Starter, Switches, lay_out
from adjudicator.games.game import Blank, Chore, Form, Game
from adjudicator.games.prose import in_words
from adjudicator.games.rulebook import Reworded
from parsers.chat.terms import (
    COMMA,
    NUMBER,
    QUOTED_NAME,
    bare_name,
    fields,
    keyword,
    maybe,
    name,
    number,
    once,
)
from parsers.commands import Command, Dialect
from parsers.declarations import GameAct

_CALLED = ("as", "called", "named")


def _track() -> dict[str, pp.ParserElement]:
    return {"track": once(keyword("track") + track_words()), "difficulty": difficulty_words()}


def _attributes() -> pp.ParserElement:
    return fields({word: number(word, 1, 30) for word in ("iq", "me", "ma", "pp")})


def _driver_registration() -> pp.ParserElement:
    stats = {"skill": number("skill", 1, 999), "races": number("races", 0, 99999)}
    driver = name(before=keyword("driver"))("driver") + keyword("driver")
    return driver + fields(stats, optional=("races",))


def _car_registration() -> pp.ParserElement:
    driver = name(before=keyword("car"))("driver") + keyword("car")
    first_rating = keyword(*RATINGS, "sdc") + pp.Regex(r"[-+0-9:=]")
    return driver + name(before=first_rating)("car") + car_words()


def _credits() -> pp.ParserElement:
    amount = pp.FollowedBy(pp.one_of("+ -")) + number("The amount", -1_000_000, 1_000_000)("amount")
    reason = maybe("credits") + pp.Regex(r".{1,200}")("reason")
    return name(before=pp.Regex(r"[-+]?[0-9]+\b"))("driver") + amount + reason


def _purchase() -> pp.ParserElement:
    paying = pp.Opt(keyword("paying") + NUMBER("partner_pays"))
    partner = pp.Opt(keyword("with") + name("paying")("partner") + paying)
    called = pp.Opt(keyword(*_CALLED) + name("with")("name") | QUOTED_NAME("name"))
    return maybe("a", "the") + name(before=keyword(*_CALLED, "with"))("item") + called + partner


def _naming() -> pp.ParserElement:
    joining = keyword("as") | "="
    car = maybe("my") + (keyword("car") + pp.Opt(joining) | name("as")("car") + joining)
    return pp.Opt(car) + name()("name")


def _part_and_car(*joining: str) -> pp.ParserElement:
    return name(*joining)("part") + pp.Opt(keyword(*joining) + name()("car"))


def _loan() -> pp.ParserElement:
    percent = keyword("for") + number("The share", 0, 100)("percent") + pp.Opt("%")
    return name("to")("car") + keyword("to") + name("for")("borrower") + percent


def _amount() -> pp.ParserElement:
    return pp.ungroup(number("An amount", 1, 1_000_000) + maybe("credits", "credit", "cr"))


def _item(*ends: str) -> pp.ParserElement:
    return pp.ungroup(maybe("my", "their") + name(*ends))


def _sale() -> pp.ParserElement:
    price = keyword("for") + _amount()("price")
    taker = keyword("to") + name("for")("taker")
    return _item("to", "for")("item") + (taker + price | price + taker)


def _payment() -> pp.ParserElement:
    why = pp.Opt(keyword("for") + pp.Regex(".+").suppress())
    amount_first = _amount()("credits") + maybe("to") + name("for")("taker")
    return (amount_first | name(before=_amount())("taker") + _amount()("credits")) + why


def _gift() -> pp.ParserElement:
    goods = _amount()("credits") | _item("to")("item")
    whole_name = name("my")("taker") + pp.FollowedBy(keyword("my"))
    taker_first = (whole_name | (QUOTED_NAME | bare_name(r"\S+"))("taker")) + goods
    return goods + keyword("to") + name("for")("taker") | _payment() | taker_first


def _wager() -> pp.ParserElement:
    ends = "with", "on", "against", "for"
    backs = keyword("on") + name(*ends)("backs")
    against = pp.Opt(keyword("against", "on") + name(*ends)("rival_backs"))
    rival = keyword("with") + name(*ends)("rival")
    sides = backs + against + rival + against | rival + pp.Opt(backs) + against
    theirs = pp.Opt(keyword("for") + (_amount() | _item())("rival_stake"))
    return (_amount() | _item("with", "on"))("stake") + sides + theirs


def _founding() -> pp.ParserElement:
    founder = pp.Regex(r'"[^"]{1,100}"|“[^”]{1,100}”|(?:(?! and )[^,"“]){1,100}', re.IGNORECASE)
    founder.set_parse_action(lambda found: found[0].strip('"“” '))
    others = pp.Group(founder + pp.ZeroOrMore(COMMA + maybe("and") + founder))
    return keyword("found") + name("with")("team") + keyword("with") + others("others")


def _found_team(team: str, others: list[str]) -> offers.FoundTeam:
    return offers.FoundTeam(team, tuple(others))


def _optional(what: str) -> pp.ParserElement:
    return pp.Opt(name()(what))


def _offer() -> pp.ParserElement:
    return pp.Opt(maybe("offer") + NUMBER("offer"))


_host = partial(Command, host_only=True)
_common_word = partial(Command, common_word=True)

_COMMANDS = (
    _host("approve", "NAME", "Lets a new driver race.", careers.Approve, lambda: name()("driver")),
    _host(
        "register",
        "NAME driver skill 63 [races 7]",
        "Sets a driver's total skill, and the races that they have run.",
        careers.RegisterDriver,
        _driver_registration,
    ),
    _host(
        "register",
        "NAME car Comet accel 7.5 top 205 corner 4 grip 4 control 9 [sdc 100/80/90]",
        "Gives a driver a car, or changes its ratings.",
        careers.RegisterCar,
        _car_registration,
    ),
    _host(
        "credits",
        "NAME +500 reason",
        "Gives credits, or takes them.",
        careers.GiveCredits,
        _credits,
        takes_padding=False,
    ),
    _common_word(
        "garage",
        "[NAME]",
        "Asks for a driver's sheet.",
        careers.AskGarage,
        partial(_optional, "name"),
    ),
    _common_word("shop", "", "Asks what is for sale.", careers.AskShop),
    _common_word(
        "buy",
        "hatch [as Comet] [with NAME [paying 400]]",
        "Buys a car or a part. A partner pays half, unless you say otherwise.",
        careers.Buy,
        _purchase,
    ),
    _common_word("name", "[CAR as] Comet", "Names a car of yours.", careers.NameCar, _naming),
    _common_word(
        "sell", "CAR to NAME for 800", "Offers a car or a spare part for sale.", offers.Sell, _sale
    ),
    _common_word(
        "give",
        "CAR to NAME",
        "Offers a car, a spare part or credits as a gift.",
        offers.Sell,
        _gift,
    ),
    _common_word("pay", "NAME 200", "Offers credits to another driver.", offers.Sell, _payment),
    _common_word(
        "fit",
        "turbo [to CAR]",
        "Fits a spare part.",
        careers.Fit,
        partial(_part_and_car, "to", "on"),
    ),
    _common_word(
        "unfit",
        "turbo [from CAR]",
        "Takes a part off.",
        careers.Unfit,
        partial(_part_and_car, "from"),
    ),
    Command(
        "fixcar", "[CAR]", "Pays a car's repair bill.", careers.Fixcar, partial(_optional, "car")
    ),
    _common_word(
        "lend", "CAR to NAME for 30%", "Offers a car for a share of its prizes.", offers.Lend, _loan
    ),
    _common_word(
        "enddeal",
        "[CAR]",
        "Ends a loan, from either side.",
        careers.EndDeal,
        partial(_optional, "car"),
    ),
    _common_word(
        "wager",
        "200 with NAME [on RACER against RACER] [for STAKE]",
        "Offers a wager of credits, a spare part, or a car. `car` is the one entered.",
        offers.Bet,
        _wager,
    ),
    _common_word(
        "team", "found TEAM with NAME, NAME", "Offers to found a team.", _found_team, _founding
    ),
    _common_word(
        "team",
        "join TEAM",
        "Asks to join one.",
        offers.JoinTeam,
        lambda: keyword("join") + name()("team"),
    ),
    _common_word("team", "leave", "Leaves yours.", offers.LeaveTeam, partial(keyword, "leave")),
    _common_word("accept", "[NUMBER]", "Agrees to an offer.", offers.Accept, _offer),
    _common_word(
        "decline", "[NUMBER]", "Turns an offer down, or withdraws your own.", offers.Decline, _offer
    ),
)


def _dialect(book: Rulebook) -> Dialect:
    dice = f"{in_words(book.skill_dice)} d{book.skill_die}"
    summary = f"Makes you a driver. Your next {dice} complete the skill."
    driver = Command(
        "driver", "iq 12 me 10 ma 9 pp 14", summary, careers.DeclareDriver, _attributes
    )
    return Dialect(
        game="car",
        clauses=_track,
        example='car "Dock Run" track straight, corner 18, curve +2, straight uphill',
        calls={it: f"Takes your next turn on a d{book.dice.sides(it)}." for it in SPEEDS},
        commands=(driver, *_COMMANDS),
        speech=SPEECH,
    )


def _stock_rookie(driver: str, course: object) -> list[GameAct]:
    return [
        careers.RegisterDriver(driver, 63),
        careers.RegisterCar(driver, f"{driver}'s coupe", 7, 205, 4, 4, 9),
    ]


_UPGRADES = {
    "1 s less Accel": Ratings(accel=-1),
    "+10 Top Speed": Ratings(top=10),
    "+1 Corner": Ratings(corner=1),
    "+1 Grip": Ratings(grip=1),
}


def _edges(starter: Starter, course: object) -> dict[str, Starter]:
    cars = {name: replace(starter, ratings=starter.ratings + by) for name, by in _UPGRADES.items()}
    return {"+1 skill": replace(starter, skill=starter.skill + 1), **cars}


def _blanks(catalogue: Catalogue) -> list[Blank]:
    return [
        Blank("Track", "track {}", "name", "The usual one", list(catalogue.tracks)),
        Blank("Or its parts", "track {}", hint="straight, corner +3, curve +1"),
        Blank("Difficulty", "difficulty {}", "number"),
    ]


def _forms(catalogue: Catalogue) -> list[Form]:
    skill = Blank("Skill", "skill {}", "number", is_needed=True)
    model = Blank("Car", kind="name", choices=list(catalogue.cars), is_needed=True)
    part = Blank("Part", kind="name", choices=list(catalogue.parts), is_needed=True)
    amount = Blank("Credits", hint="+500, or -200", is_needed=True)
    return [
        Form("Register as a driver", "register {} driver", [skill]),
        Form("Buy a car", "for {} buy", [model, Blank("Its name", "as {}", "name")]),
        Form("Buy a part", "for {} buy", [part]),
        Form("Fit a part", "for {} fit", [part, Blank("To car", "to {}", "name")]),
        Form("Pay for repairs", "for {} fixcar", [Blank("Car", kind="name")]),
        Form("Give or take credits", "credits {}", [amount, Blank("Reason", is_needed=True)]),
    ]


def _chores(all_careers: careers.CarCareers) -> Iterator[Chore]:
    for key, driver in all_careers.garage.drivers.items():
        if not (driver.approved or driver.dice_owed):
            news = f"is a new driver with a skill of {driver.skill}, and awaits approval."
            yield Chore(all_careers.garage.names[key], news, Form("Approve", "approve {}"))


def game_of(rulebook: Rulebook) -> Game:
    class Careers(careers.CarCareers):
        book = rulebook

    speeds = map(rulebook.dice.sides, SPEEDS)
    dice = rulebook.skill_die, rulebook.racing_line.die, rulebook.accident_die, *speeds
    return Game(
        name="car",
        title="Palladium street racing",
        rules_version=1,
        switches=Switches,
        catalogue=Catalogue,
        course=partial(lay_out, rulebook),
        prepare=with_track,
        start=CarRace,
        stats=Starter,
        careers=Careers,
        stat_cards=handbook.stat_cards,
        plain_rules=partial(handbook.rules, rulebook),
        dialect=_dialect(rulebook),
        blanks=_blanks,
        forms=_forms,
        chores=_chores,
        wording=Reworded(wording, rulebook),
        sheet_lines=wording.sheet_lines,
        dice=tuple(dict.fromkeys(dice)),
        assume=_stock_rookie,
        edges=_edges,
        team_seats=None,
        can_skip=False,
        prompt=wording.prompt,
        unit=" m",
        figure="car",
    )


CAR = game_of(STANDARD)
