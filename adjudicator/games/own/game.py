"""A host's own game as chat meets it: how a race is set up, and what its racers say."""

from collections.abc import Collection, Mapping
from functools import partial
from typing import Any

import pyparsing as pp

from adjudicator.games.game import Blank, Form, Game
from adjudicator.games.own import handbook, reading, wording
from adjudicator.games.own.careers import RegisterStats, StatCareers
from adjudicator.games.own.rulebook import (
    FARTHEST,
    LARGEST_STAT,
    MOST_ROUNDS,
    Rulebook,
    Stats,
    Sum,
    flaws,
)
from adjudicator.games.own.rules import Track, lay_out, start
from parsers.chat.terms import Problem, fields, keyword, name, number, once
from parsers.commands import CallWords, Command, Dialect, Vocabulary
from parsers.declarations import Call

_VERBS = "call try use risk attempt spend make break launch burst urge spur push kick drive".split()
_THINGS = ("mount/steed/beast/horse/bird/racer/turn/luck/chances",)


def own_game(game: str, written: Mapping[str, Any], taken: Collection[str]) -> Game:
    """`taken` has the words that are commands already. Raises ValueError, as `reading` does."""
    title, book = reading.read(game, written, taken)
    rolls = [*(way.roll for way in book.ways), *(obstacle.roll for obstacle in book.obstacles)]
    runs = (run for roll in rolls for run in roll.handfuls() if book.rolls != "draw")
    handfuls = [(count, sides) for _, count, sides in runs]
    return Game(
        name=game,
        title=title,
        remarks=_remarks(book),
        rules_version=1,
        rulebook=book,
        course=partial(lay_out, book),
        start=start,
        stats=dict[str, int],
        careers=StatCareers,
        stat_cards=handbook.stat_cards,
        plain_rules=partial(handbook.rules, book),
        dialect=_dialect(game, book),
        blanks=lambda _: _blanks(book),
        forms=lambda _: _forms(game, book),
        wording=wording,
        dice=tuple(dict.fromkeys(sides for _, sides in handfuls)),
        handfuls=tuple(dict.fromkeys(f"{count}d{sides}" for count, sides in handfuls if count > 1)),
        calls_by_die=_calls_by_die(book),
        free_order=not book.is_in_order,
        host_rolls=book.rolls != "owners",
        edges=_edges,
        team_seats=2,
        prompt=wording.prompt,
    )


def _calls_by_die(book: Rulebook) -> dict[str, list[str]]:
    usual, calls = _first_dice(book.usual.roll), dict[str, list[str]]()
    for word, way in book.choices.items():
        for die in _first_dice(way.roll) - usual:
            calls.setdefault(die, []).append(word)
    return calls


def _first_dice(roll: Sum) -> set[str]:
    """The rolls that a sum can begin with: one die, or several like ones together."""
    _, count, sides = next(roll.handfuls(), (0, 0, 0))
    return {f"{many if many > 1 else ''}d{sides}" for many in range(1, count + 1)}


def _remarks(book: Rulebook) -> tuple[str, ...]:
    beyond = (at for at in book.spaces if book.finish and at >= book.finish)
    return tuple(
        f"spaces.{at}: the finish is {book.finish}, so it counts only in a longer race."
        for at in beyond
    )


def _edges(stats: Stats, track: Track) -> dict[str, Stats]:
    each = {f"+1 {stat}": {**stats, stat: value + 1} for stat, value in stats.items()}
    return {edge: better for edge, better in each.items() if not any(flaws(track.book, better))}


def _dialect(game: str, book: Rulebook) -> Dialect:
    defaults = "".join(f" {stat} {value}" for stat, value in book.defaults.items())
    register = Command(
        "register",
        f"NAME {game}{defaults}",
        "Sets a racer's stats. Those not named stay as they were.",
        partial(RegisterStats, game),
        partial(_registration, game, book),
        host_only=True,
    )
    calls = [CallWords(Call(word=it), (it,), (it,), is_asked=True) for it in book.choices]
    return Dialect(
        game=game,
        clauses=_clauses,
        example=f'{game} "Spring Cup" {wording.course(lay_out(book)).replace(",", "")}',
        calls=dict.fromkeys(book.choices, "Makes that choice for your next roll to move."),
        commands=(register,),
        speech=Vocabulary(calls, _VERBS, _THINGS),
    )


def _blanks(book: Rulebook) -> list[Blank]:
    return [
        Blank("Length", "length {}", "number", str(book.finish or "")),
        Blank("Rounds", "rounds {}", "number", str(book.rounds or "")),
    ]


def _forms(game: str, book: Rulebook) -> list[Form]:
    usual = book.defaults.items()
    stats = [Blank(stat.title(), f"{stat} {{}}", "number", str(value)) for stat, value in usual]
    return [Form("Set stats", f"register {{}} {game}", stats)] if stats else []


def _clauses() -> dict[str, pp.ParserElement]:
    return {
        "length": once(keyword("length") + number("The length", 1, FARTHEST)("length")),
        "rounds": once(keyword("rounds") + number("Rounds", 1, MOST_ROUNDS)("rounds")),
    }


def _registration(game: str, book: Rulebook) -> pp.ParserElement:
    def refuse(text: str, at: int, found: pp.ParseResults) -> None:
        known = f"takes {', '.join(book.defaults)}" if book.defaults else "has no stats to set"
        raise Problem(text, at, f"A {game} racer {known}.")

    stats = {stat: number(stat, -LARGEST_STAT, LARGEST_STAT) for stat in book.defaults}
    some = pp.Group(fields(stats, optional=stats)).add_condition(lambda found: bool(found[0]))
    values = some("values") + pp.StringEnd() if stats else pp.NoMatch()
    otherwise = pp.Empty().set_parse_action(refuse)
    return name(before=keyword(game))("owner") + keyword(game) + (values | otherwise)
