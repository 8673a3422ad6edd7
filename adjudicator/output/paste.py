"""Paste lines: each is one line that a host can paste into the game's chat."""

from collections.abc import Sequence
from datetime import timedelta

from msgspec import Struct

from adjudicator.games.prose import addressed, capitalised, clipped, duration
from adjudicator.league.standings import Row, Standings
from adjudicator.output.views import Lane, RaceView
from adjudicator.race.rulings import Reason, Ruling
from parsers.declarations import Ask, Call, EndSeason, GameAct, Join, Rename
from parsers.messages import OWN_TAG

LIMIT = 256

NO_RACE = f"{OWN_TAG}No race has been opened yet."
_TITLE_LIMIT = 40
_BRIEFLY: dict[Reason, str] = {
    "not-due": "no roll was due",
    "wrong-die": "wrong die",
    "not-entered": "not entered",
    "not-host": "hosts only",
    "forged": "typed, not rolled",
    "not-allowed": "not allowed now",
    "unclear": "command not understood",
}


class _Part(Struct):
    label: str
    items: list[str]
    between: str = ", "
    left_out: int = 0

    def __str__(self) -> str:
        more = [f"+{self.left_out} more"] if self.left_out else []
        return f"{self.label}{self.between.join(self.items + more)}."


def race_line(
    view: RaceView, refusals: Sequence[Ruling] = (), prefix: str = "!", stories: Sequence[str] = ()
) -> str:
    """Positions, who is next and any refusal. Stories give way first, then detail, then names."""
    everyone = [entrant.racer for entrant in view.sheet.entrants] + [r.who for r in refusals]
    full = {name: name for name in everyone}
    short = full | {name: cut for name, cut in view.short_names.items() if cut not in full}
    for names, detailed, prompting, in_full in (
        (full, True, True, True),
        (full, True, True, False),
        (full, False, True, False),
        (short, False, True, False),
        (full, True, False, False),
        (short, False, False, False),
    ):
        parts = _race_parts(view, names, detailed, prompting, prefix)
        if refusals:
            refused = (_refusal(ruling, names[ruling.who], in_full) for ruling in refusals)
            parts.append(_Part("Refused: ", list(dict.fromkeys(refused)), "; "))
        if _fits(parts):
            break
    told: list[_Part] = []
    for story in (_Part("", [story]) for story in stories):
        told += [story] if _fits([*told, story, *parts]) else []
    return _fitted([*told, *parts])


def standings_line(standings: Standings, *, names_game: bool) -> str:
    tables = standings.tables
    racers, teams = list(map(_row, tables.racers)), list(map(_row, tables.teams))
    game = f"{clipped(standings.game_title, _TITLE_LIMIT)}, " * names_game
    parts = [
        _Part(f"{game}{clipped(standings.season, _TITLE_LIMIT)}: ", racers or ["no results yet"])
    ]
    return _fitted([*parts, _Part("Teams: ", teams)] if teams else parts)


def _row(row: Row) -> str:
    return f"{row.place}. {row.name} {row.points}{' (champion)' * (row.title == 'clinched')}"


def has_own_line(ruling: Ruling) -> bool:
    """Whether somebody is waiting to hear a ruling, and cannot wait for the next round's line."""
    urgent = Join | Call if ruling.reason else EndSeason | Rename | Ask
    return isinstance(ruling.act, urgent | GameAct)


def answer_line(ruling: Ruling) -> str:
    """One ruling, for the player who is waiting to hear it."""
    is_theirs = ruling.reason and ruling.origin.via == "chat"
    return _fitted(_aside(addressed(ruling.message, ruling.who) if is_theirs else ruling.message))


def reminder_line(racers: list[str], left: timedelta) -> str:
    seconds = max(0, int(left.total_seconds()))
    rounded = next(
        seconds // unit * unit for unit in (3600, 60, 1) if seconds >= 2 * unit or unit == 1
    )
    return _fitted([_Part(f"{duration(rounded)} left to roll: ", racers)])


def _race_parts(
    view: RaceView, names: dict[str, str], detailed: bool, prompting: bool, prefix: str
) -> list[_Part]:
    sheet = view.sheet
    title = clipped(sheet.title, _TITLE_LIMIT)
    if sheet.status == "open":
        entered = [names[entrant.racer] for entrant in sheet.entrants]
        parts = [
            _Part(f"{title} is open: ", sheet.course.split(", ")),
            _Part("", ["Roll any die to enter" if view.rolls_enter else f"Say {prefix}join"]),
        ]
        return [*parts, _Part("Entered: ", entered)] if entered else parts
    if sheet.status == "finished":
        results = [
            f"{r.place}. {names[r.racer]}{f' ({r.points} pts)' if detailed else ''}"
            if r.place
            else f"{names[r.racer]} {r.status}"
            for r in sheet.entrants
        ]
        return [_Part(f"{title} result: ", results), *_aside(view.caveat), *_aside(view.reminder)]
    if sheet.status != "running":
        return [_Part(f"{title} is ", [sheet.status])]

    label = f"{capitalised(view.stage)}{' is over' * view.awaits_next}: "
    positions = [_position(lane, names[lane.racer], view.unit, detailed) for lane in view.lanes]
    parts = [_Part(label, positions), *_aside(view.outlook)]
    prompted = [awaited for awaited in view.awaited if prompting and awaited.prompt]
    for prompt in dict.fromkeys(awaited.prompt for awaited in prompted):
        racers = [names[awaited.racer] for awaited in prompted if awaited.prompt == prompt]
        parts.append(_Part(f"{', '.join(racers)} to roll: ", [prompt]))
    others = [awaited for awaited in view.awaited if awaited not in prompted]
    for die in dict.fromkeys(awaited.die for awaited in others):
        racers = [names.get(a.racer, a.racer) for a in others if a.die == die]
        all_of_them = not detailed and len(racers) == len(view.lanes)
        parts.append(_Part(f"To roll {die}: ", ["everybody"] if all_of_them else racers))
    return parts


def _aside(words: str) -> list[_Part]:
    return [_Part("", words.removesuffix(".").split(", "))] if words else []


def _position(lane: Lane, name: str, unit: str, detailed: bool) -> str:
    where = {"running": f"{lane.distance}{unit}", "finished": "home"}.get(lane.status, "out")
    return f"{name} {where} ({lane.notes[0]})" if detailed and lane.notes else f"{name} {where}"


def _refusal(ruling: Ruling, name: str, in_full: bool) -> str:
    assert ruling.reason
    # Whom the race was waiting for is stale by the time that this is pasted.
    if in_full and ruling.reason in ("wrong-die", "not-allowed", "unclear"):
        return addressed(ruling.message, name).removesuffix(".")
    return f"{name} ({_BRIEFLY[ruling.reason]})"


def utf16_length(text: str) -> int:
    """A text's length as Minecraft counts it, which is the stricter way for Discord too."""
    return len(text.encode("utf-16-le")) // 2


def _line(parts: Sequence[_Part]) -> str:
    return OWN_TAG + " ".join(map(str, parts))


def _fits(parts: Sequence[_Part]) -> bool:
    return utf16_length(_line(parts)) <= LIMIT


def _fitted(parts: Sequence[_Part]) -> str:
    while not _fits(parts):
        longest = max((part for part in parts if part.items), key=lambda part: len(str(part)))
        longest.items.pop()
        longest.left_out += 1
    return _line(parts)
