"""Reads a game's file into a rulebook, and names every mistake in it by its key."""

import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from difflib import get_close_matches
from functools import partial
from typing import Any, TypeVar

from adjudicator.games.own import wording
from adjudicator.games.own.notation import STAT, read_row, read_sum
from adjudicator.games.own.rulebook import (
    FARTHEST,
    LARGEST_STAT,
    MOST_ROUNDS,
    ROLL,
    WHOLE_TOTAL,
    Effect,
    Obstacle,
    Row,
    Rulebook,
    Stats,
    Sum,
    Way,
    flaws,
)
from parsers.text import NAME_LIMIT, excerpt, plain

T = TypeVar("T")

MOST = {"stats": 10, "results": 100, "choices": 10, "spaces": 200, "obstacles": 50}
MOST_MISSED, MOST_USES, LONGEST_SAYING = 20, 100, 200

_NOT_IN_A_DRAW = ("results", "choices", "spaces", "obstacles")
_KEYS = ("title", "roll", "finish", "rounds", "order", "rolls", "stats", *_NOT_IN_A_DRAW)
_EXAMPLES = {
    "stats": "stats = { pace = 0 }",
    "results": '[results], and below it lines such as "1-3" = { move = 2 }',
    "choices": '[choices.sprint], and below it a line such as roll = "d10"',
    "spaces": "[spaces], and below it lines such as 12 = { move = 5 }",
}
_MOST_MISTAKES = 10
# Players say these to a dice bot, or of any roll, and would call the choice without meaning to.
_WORDS_FOR_ROLLING = (
    "roll rolls rolling roller reroll diceroll rolldice gmroll groll sroll proll rr rl "
    "dice die random rand rnd rng throw throws toss"
).split()


def read(name: str, written: Mapping[str, Any], taken: Collection[str]) -> tuple[str, Rulebook]:
    """A game's title and rules. `taken` has the words that are commands already.

    Raises ValueError, with a line for each mistake.
    """
    file = _Section(written, "", [])
    title = file.take("title", partial(_text, NAME_LIMIT), name.capitalize())
    book = _Reader(file, taken).rulebook()
    if file.mistakes:
        raise ValueError("\n".join(file.mistakes[:_MOST_MISTAKES]))
    return title, book


class _Section:
    """Some keys of the file. A value with a mistake is noted, and reading goes on without it."""

    def __init__(self, written: Mapping[str, Any], path: str, mistakes: list[str]) -> None:
        self.written, self._path, self.mistakes = written, path, mistakes

    def path_to(self, key: str) -> str:
        shown = excerpt(key) if re.fullmatch(r"\w+", key) else f'"{excerpt(key)}"'
        return f"{self._path}.{shown}" if self._path else shown

    def note(self, key: str, mistake: str) -> None:
        if self._path and key in _KEYS and key not in ("roll", "results"):
            mistake += f" If it is the game's {key}, move it above the first [heading]."
        self.mistakes.append(f"{self.path_to(key)}: {mistake}")

    def allow(self, *keys: str) -> None:
        for key in (key for key in self.written if key not in keys):
            self.note(key, f"there is no such key here. {_advice(key, keys, 'The keys are')}")

    def need(self, **examples: str) -> None:
        for key in (key for key in examples if key not in self.written):
            self.note(key, f"it is missing. Add a line such as {key} = {examples[key]}")

    def take(self, key: str, read: Callable[[Any], T], default: T) -> T:
        try:
            return read(self.written[key]) if key in self.written else default
        except ValueError as mistake:
            self.note(key, str(mistake))
            return default

    def section(self, key: str, example: str, most: int = 100) -> "_Section":
        def check(value: object) -> Mapping[str, Any]:
            if not isinstance(value, Mapping):
                raise ValueError(f"it cannot be {_shown(value)}. Write {example}")
            if len(value) > most:
                raise ValueError(f"it may have at most {most} entries.")
            return value

        return _Section(self.take(key, check, {}), self.path_to(key), self.mistakes)

    def table(self, key: str) -> "_Section":
        return self.section(key, _EXAMPLES[key], MOST[key])

    def keys(self, read: Callable[[str], T]) -> Iterator[tuple[str, T]]:
        """Those that the host has chosen, each with what it means."""
        first: dict[str, str] = {}
        for key in self.written:
            try:
                if (other := first.setdefault(key.lower(), key)) != key:
                    raise ValueError(
                        f"it is the same as {excerpt(other)}, since capitals do not count. "
                        "Rename or remove one of them."
                    )
                yield key, read(key)
            except ValueError as mistake:
                self.note(key, str(mistake))


class _Reader:
    def __init__(self, file: _Section, taken: Collection[str]) -> None:
        self._file, self._taken = file, taken
        stats = file.table("stats")
        value = partial(_number, -LARGEST_STAT, LARGEST_STAT)
        self._stats: Stats = {name: stats.take(key, value, 0) for key, name in stats.keys(_stat)}

    def rulebook(self) -> Rulebook:
        file = self._file
        file.allow(*_KEYS)
        rolls: Any = file.take("rolls", partial(_one_of, ("owners", "host", "draw")), "owners")
        if rolls != "draw":
            file.need(roll='"d6"')
        for key in (key for key in _NOT_IN_A_DRAW if key in file.written and rolls == "draw"):
            file.note(key, 'with rolls = "draw", whoever is drawn just moves 1. Take it out.')
        if not file.written.keys() & {"finish", "rounds"}:
            file.note("finish", "the race needs an end. Add finish = 30, rounds = 10, or both.")
        finish: int | None = file.take("finish", partial(_number, 1, FARTHEST), None)
        spaces = self._spaces()
        book = Rulebook(
            usual=self._way(file),
            finish=finish,
            rounds=file.take("rounds", partial(_number, 1, MOST_ROUNDS), None),
            order=file.take("order", partial(_one_of, ("free", "joined")), "free"),
            rolls=rolls,
            defaults=self._stats,
            choices=self._choices(),
            spaces=spaces,
            obstacles=self._obstacles(finish, spaces),
        )
        # A roll or a row that could not be read would only seem to leave a gap.
        if not any(re.match(r"stats|roll:|results|choices", it) for it in file.mistakes):
            file.mistakes += (f"{it.key}: {wording.mistake(it)}" for it in flaws(book, self._stats))
        return book

    def _way(self, section: _Section, word: str = "", uses: int | None = None) -> Way:
        results = section.table("results")
        rows = tuple(
            Row(plain(label), lowest, highest, self._effect(results, label))
            for label, (lowest, highest) in results.keys(read_row)
        )
        return Way(section.take("roll", self._roll, Sum()), rows or (WHOLE_TOTAL,), word, uses)

    def _choices(self) -> dict[str, Way]:
        choices, ways = self._file.table("choices"), {}
        for key, word in choices.keys(self._word):
            choice = choices.section(key, _EXAMPLES["choices"])
            choice.allow("roll", "results", "uses")
            choice.need(roll='"d10"')
            uses: int | None = choice.take("uses", partial(_number, 1, MOST_USES), None)
            ways[word] = self._way(choice, word, uses)
        return ways

    def _spaces(self) -> dict[int, Effect]:
        spaces = self._file.table("spaces")
        return {at: self._effect(spaces, key) for key, at in spaces.keys(_space)}

    def _obstacles(self, finish: int | None, spaces: Collection[int]) -> tuple[Obstacle, ...]:
        file, obstacles = self._file, dict[int, Obstacle]()
        listed: list[Mapping[str, Any]] = file.take("obstacles", _obstacle_list, [])
        for count, written in enumerate(listed, 1):
            section = _Section(written, f"obstacles.{count}", file.mistakes)
            section.allow("name", "at", "roll", "need")
            section.need(at="10", roll='"d20"', need="12")
            at = section.take("at", partial(_number, 1, FARTHEST), 0)
            if at and (at in spaces or at in obstacles):
                other = "a space" if at in spaces else obstacles[at].name
                section.note("at", f"{other} is at {at} too. Move one of them.")
            elif finish and at >= finish:
                section.note("at", f"it must be before the finish, which is {finish}.")
            obstacles[at] = obstacle = Obstacle(
                section.take("name", partial(_text, NAME_LIMIT), f"obstacle {count}"),
                at,
                section.take("roll", self._roll, Sum()),
                section.take("need", partial(_number, -FARTHEST, FARTHEST), 0),
            )
            roll = obstacle.roll
            if roll.dice and not roll.names and (best := roll.totals({})[-1]) < obstacle.need:
                section.note("need", f"nobody could clear it, as its roll is at most {best}.")
        return tuple(obstacles[at] for at in sorted(obstacles))

    def _effect(self, table: _Section, key: str) -> Effect:
        section = table.section(key, "what happens in braces, as in { move = 2 }")
        section.allow("move", "out", "miss", "again", "say")
        return Effect(
            section.take("move", self._move, Sum()),
            section.take("out", _switch, False),
            section.take("miss", partial(_number, 0, MOST_MISSED), 0),
            section.take("again", _switch, False),
            section.take("say", partial(_text, LONGEST_SAYING), ""),
        )

    def _roll(self, value: object) -> Sum:
        if not (isinstance(value, str) and (roll := _sum(value, list(self._stats))).dice):
            raise ValueError(
                f'it needs a die in quotes, as in "d6" or "2d6 + 1", not {_shown(value)}.'
            )
        return roll

    def _move(self, value: object) -> Sum:
        if not isinstance(value, str):
            return Sum(number=_number(-FARTHEST, FARTHEST, value))
        if (move := _sum(value, [ROLL, *self._stats])).dice:
            raise ValueError('a move has no dice. Use "roll" for the total that was just rolled.')
        return move

    def _word(self, key: str) -> str:
        if not re.fullmatch("[a-z]{2,20}", word := key.lower()):
            raise ValueError("a choice is called by one word, of 2 to 20 of the letters a-z.")
        if word in self._taken:
            raise ValueError(f"!{word} is a command already. Choose another word.")
        if word in _WORDS_FOR_ROLLING:
            raise ValueError(f'players say "{word}" for any roll. Choose another word.')
        return word


# Values. Each raises ValueError with what would be right.


def _sum(text: str, names: list[str]) -> Sum:
    found = read_sum(text)
    if unknown := next((name for _, name in found.names if name not in names), None):
        meant = _advice(unknown, names, "Here you can use") + " " if names else ""
        raise ValueError(
            f"there is no stat called {unknown}. {meant}A stat is listed above the first "
            "[heading], as in stats = { pace = 0 }"
        )
    return found


def _stat(key: str) -> str:
    if not re.fullmatch(STAT, name := key.lower()) or name == ROLL:
        raise ValueError('a stat\'s name is one word of up to 20 of a-z and _, and is not "roll".')
    return name


def _space(key: str) -> int:
    if not re.fullmatch("0|[1-9][0-9]{0,5}", key) or int(key) > FARTHEST:
        raise ValueError(f"a space is one whole number from 0 to {FARTHEST}.")
    return int(key)


def _obstacle_list(value: object) -> list[Mapping[str, Any]]:
    if not (isinstance(value, list) and all(isinstance(each, Mapping) for each in value)):
        raise ValueError("begin each obstacle with the line [[obstacles]], in double brackets.")
    if len(value) > MOST["obstacles"]:
        raise ValueError(f"there may be at most {MOST['obstacles']}.")
    return value


def _number(lowest: int, highest: int, value: object) -> int:
    if type(value) is not int or not lowest <= value <= highest:
        quotes = ", with no quotes" * isinstance(value, str)
        raise ValueError(
            f"it must be a whole number from {lowest} to {highest}{quotes}, not {_shown(value)}."
        )
    return value


def _switch(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError(f"it must be true or false, with no quotes, not {_shown(value)}.")
    return value


def _text(longest: int, value: object) -> str:
    if not (isinstance(value, str) and 0 < len(text := plain(value)) <= longest):
        raise ValueError(f"it must be 1 to {longest} characters, in quotes.")
    return text


def _one_of(choices: tuple[str, ...], value: object) -> Any:
    if value not in choices:
        raise ValueError(f"it must be {' or '.join(map(_shown, choices))}, not {_shown(value)}.")
    return value


def _advice(typed: str, known: Collection[str], lead: str) -> str:
    meant = get_close_matches(typed.lower(), known, 1)
    return f"Is it meant to be {meant[0]}?" if meant else f"{lead} {', '.join(known)}."


def _shown(value: object) -> str:
    return excerpt(json.dumps(value, ensure_ascii=False))
