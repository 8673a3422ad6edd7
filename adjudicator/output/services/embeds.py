"""Races and tables as Discord embeds, within Discord's limits."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from datetime import UTC
from typing import Any

from adjudicator.games.play import Result
from adjudicator.games.prose import clipped, counted
from adjudicator.league.standings import Row, Standings
from adjudicator.output import layout
from adjudicator.output.markup import inert
from adjudicator.output.markup import markdown_link as linked
from adjudicator.output.markup import markdown_text as escaped
from adjudicator.output.paste import utf16_length
from adjudicator.output.terminal import lane_cells
from adjudicator.output.views import RaceView, Reminder
from adjudicator.race.rulings import Ruling
from adjudicator.race.sheet import Sheet

Embed = dict[str, Any]

TITLE, FIELD, MESSAGE, EMBEDS = 256, 1024, 6000, 10
MOST_RESULT_MESSAGES, MOST_ANSWER_MESSAGES = 7, 4
RACE_PICTURE, SEASON_PICTURE = "race.png", "season.png"

_COLOURS = {"open": 0x5AA9FF, "running": 0x5FD39A, "finished": 0xF5C542}
_GREY = 0x929BB4
_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
_TRACK_STEPS = 20
_LONG_NAME = 24


def race_embed(view: RaceView) -> Embed:
    sheet = view.sheet
    course = f"*{escaped(clipped(sheet.course, 300))}*"
    if view.lanes:
        body = f"```\n{_fitted(list(_track(view)), 2800)}\n```{escaped(view.outlook)}"
    else:
        body = _fitted([f"• {_entrant(entrant)}" for entrant in sheet.entrants], 2800)
    awaited = [
        f"**{escaped(', '.join(_called(view, name) for name in racers[:16]))}**"
        f"{f' and {len(racers) - 16} more' * (len(racers) > 16)}: {escaped(purpose)}"
        for purpose, racers in view.awaited_by_purpose.items()
    ]
    latest = list(map(_ruling, reversed(view.latest)))
    fields = {
        "Waiting for": _fitted(awaited, FIELD) or "The host's next call" * view.awaits_next,
        "Latest rulings, newest first": _fitted(latest, FIELD, note=False),
    }
    return _embed(
        f"{sheet.title}: {view.state}", f"{course}\n{body}", _COLOURS.get(sheet.status, _GREY)
    ) | {"fields": [{"name": name, "value": value} for name, value in fields.items() if value]}


def _called(view: RaceView, racer: str) -> str:
    return racer if len(racer) <= _LONG_NAME else view.short_names[racer]


def _track(view: RaceView) -> Iterator[str]:
    for lane in view.lanes:
        cells = "".join(symbol for symbol, _ in lane_cells(view, lane, _TRACK_STEPS))
        # Last on the line, a name of any width keeps the lanes straight. A backtick would end them.
        name = inert(_called(view, lane.racer)).replace("`", "ˋ")
        labels = f" ({', '.join(lane.labels)})" if lane.labels else ""
        yield f"{lane.place or '':>2} {cells} {lane.distance:>3}{view.unit} {name}{labels}"
    if view.legend:
        yield f"   {view.legend}"


def reminder_embed(reminder: Reminder) -> Embed:
    racers = _fitted([f"**{escaped(racer)}**" for racer in reminder.racers], FIELD)
    until = int(reminder.until.replace(tzinfo=UTC).timestamp())  # Each reader sees their own time.
    words = f"Time runs out <t:{until}:R>, at <t:{until}:f>, for:\n{racers}"
    return _embed(f"{reminder.title}: reminder", words, _COLOURS["open"])


def retraction_embed(sheet: Sheet) -> Embed:
    """What replaces a result's message that is no longer needed."""
    if sheet.status == "finished":
        words = "This result has been corrected, and now fits in the messages above."
    else:
        words = layout.caveat(sheet) or "The host has withdrawn this result."
    return _embed(f"{sheet.title}: result", words, _GREY)


def result_messages(view: RaceView, standings: Standings) -> list[list[Embed]]:
    embeds = _illustrated(_result_embeds(view), RACE_PICTURE)
    if view.sheet.division is not None:
        tables = _tables_that_fit(standings, MOST_RESULT_MESSAGES, after=embeds)
        embeds += _illustrated(tables, SEASON_PICTURE)
    return _packed(embeds)[:MOST_RESULT_MESSAGES]


def standings_messages(standings: Standings) -> list[list[Embed]]:
    return _packed(_tables_that_fit(standings, MOST_ANSWER_MESSAGES))


def _illustrated(embeds: list[Embed], picture: str) -> list[Embed]:
    return [*embeds[:-1], embeds[-1] | {"image": {"url": f"attachment://{picture}"}}]


def _result_embeds(view: RaceView) -> list[Embed]:
    sheet = view.sheet
    lines = [_result(result) for result in sheet.entrants]
    notes = filter(None, (layout.caveat(sheet, view), clipped(view.reminder, 500)))
    return _embeds(f"{sheet.title}: result", [*lines, *(f"\n{escaped(note)}" for note in notes)])


def _result(result: Result) -> str:
    place = _MEDALS.get(result.place or 0) or f"`{result.place or result.status}`"
    extras = [f"{name} {value}" for name, value in result.extras.items() if value]
    points = counted(result.points, "point")
    return f"{place} {_entrant(result)}: {', '.join([points, *extras])}"


def _entrant(result: Result) -> str:
    about = ", ".join(clipped(text, 24) for text in (result.mount, result.team) if text)
    return f"**{escaped(result.racer)}**{about and f' ({escaped(about)})'}"


def _tables_that_fit(
    standings: Standings, most_messages: int, after: Sequence[Embed] = ()
) -> list[Embed]:
    """Where the messages cannot hold every row, both tables stop at the same one."""

    def messages_for(most_rows: int) -> int:
        return len(_packed([*after, *_table_embeds(standings, most_rows)]))

    rows = max(len(standings.tables.racers), len(standings.tables.teams))
    if messages_for(rows) > most_messages:
        rows = bisect(range(1, rows), most_messages, key=messages_for)
    return _table_embeds(standings, rows)


def _table_embeds(standings: Standings, most_rows: int) -> list[Embed]:
    title, tables = layout.season_title(standings), standings.tables
    racers = [f"*{layout.progress(standings)}*", *_rows(tables.racers, most_rows)]
    teams = _embeds("Teams", _rows(tables.teams, most_rows)) if tables.teams else []
    return _embeds(title, racers) + teams


def _rows(rows: Sequence[Row], most: int) -> list[str]:
    lines = []
    for row in rows[:most]:
        notes = "  ".join(filter(None, (layout.movement(row), layout.remarks(row))))
        name = escaped(row.name)
        lines.append(f"`{row.place}` **{name}**: {counted(row.points, 'point')}  {notes}".strip())
    return lines + [f"and {len(rows) - most} more"] * (len(rows) > most)


def _embeds(title: str, lines: Sequence[str]) -> list[Embed]:
    """Lines as embeds, of which any two fit in one message."""
    pages = [""]
    for line in lines:
        if utf16_length(pages[-1] + line) >= MESSAGE // 2 - TITLE:
            pages.append("")
        pages[-1] += f"{line}\n"
    gold = _COLOURS["finished"]
    return [_embed(title * (not at), page.strip(), gold) for at, page in enumerate(pages)]


def _embed(title: str, description: str, colour: int) -> Embed:
    title = escaped(title)
    while utf16_length(title) > TITLE:
        title = clipped(title, len(title) - 1)
    return {"description": description, "color": colour} | ({"title": title} if title else {})


def _packed(embeds: Sequence[Embed]) -> list[list[Embed]]:
    """Embeds in as few messages as will hold them."""
    messages: list[list[Embed]] = []
    room = 0
    for embed in embeds:
        needed = utf16_length(embed.get("title", "") + embed["description"])
        if needed > room or len(messages[-1]) == EMBEDS:
            messages.append([])
            room = MESSAGE
        messages[-1].append(embed)
        room -= needed
    return messages


def _ruling(ruling: Ruling) -> str:
    words = "Refused: " * bool(ruling.reason) + escaped(clipped(ruling.message, 240))
    rule = linked(f"`{ruling.rule}`", ruling.origin.link)
    return f"{rule} {f'~~{words}~~' if ruling.struck_by else words}"


def _fitted(lines: list[str], limit: int, *, note: bool = True) -> str:
    for kept in range(len(lines), -1, -1):
        more = [f"and {len(lines) - kept} more"] if note and kept < len(lines) else []
        if utf16_length(text := "\n".join(lines[:kept] + more)) <= limit:
            break
    return text
