"""Seeded ways to damage text, bytes and JSON."""

import re
from random import Random

NUMBERS = (
    *"0 00 1 -1 +1 2 13 24 29 31 60 99 100 101 999 1000 1001 9999 0000 0001 1.5 1,5 1e9".split(),
    *("nan", "inf", "²", "٣", "１２", "999999999", str(2**31), str(2**63), "9" * 40, "9" * 4400),
)
MARKS = (
    *"\"'“”’`*_~|\\/<>[](){}:;,.!?=+-@#%&$^ \t\r\0\x02\x03\x1f\x7f\x85\xa0",
    *("§", "§a", "\x1b[31m", "\u2028", "\u202e", "\ufeff", "\ue091", "\u0301", "İ", "ß", "ſ", "K"),
    *("ı", "🎲", "面", "{0}", "{name}", "%s", "\\n", "**", "```", "<@7>", "&#0;", "&#xD800;"),
)
DATES = ("0001-01-01", "9999-12-31", "0000-00-00", "2026-13-01", "2023-02-29", "1969-12-31")
TIMES = ("00:00:00", "23:59:59", "24:00:00", "99:99:99")
ZONES = ("Z", "+23:59", "-23:59", "")
JSON_VALUES = (None, True, 0, -1, -2, 2**63, 10**30, 1.5, "", "0", "\ud800", "\0", [], {}, [[]])

_SHAPES = (
    (re.compile(r"\d+"), NUMBERS),
    (re.compile(r"\d+"), NUMBERS),
    (re.compile(r"\d{4}-\d\d-\d\d"), DATES),
    (re.compile(r"\d\d:\d\d:\d\d"), TIMES),
    (re.compile(r"\w+"), ("", "x" * 101, *MARKS)),
    (re.compile(r"\W"), MARKS),
    (re.compile(r"[iksIKS]"), "İıſK"),  # These match ASCII letters when case is ignored.
)


def mutated(random: Random, text: str, most: int = 3) -> str:
    for _ in range(random.randint(1, most)):
        start = random.randint(0, len(text))
        end = start + random.choice((0, 1, 2, 5, 20))
        shape, values = random.choice(_SHAPES)
        if random.random() < 0.6 and (found := shape.search(text, start) or shape.search(text)):
            (start, end), piece = found.span(), random.choice(values)
        else:
            elsewhere = text[random.randint(0, len(text)) :][: random.randint(1, 30)]
            repeated = text[start:end] * random.choice((2, 30, 300))
            piece = random.choice(("", elsewhere, elsewhere, repeated, random.choice(MARKS)))
        text = text[:start] + piece + text[end:]
    return text


def mutated_lines(random: Random, lines: list[str], most: int = 6) -> list[str]:
    lines = list(lines)
    for _ in range(random.randint(1, most)):
        at, other = (
            random.choice((0, -1, *[random.randrange(len(lines))] * 8)),
            random.choice(lines),
        )
        lines[at] = random.choice((mutated(random, lines[at]),) * 4 + (other, ""))
    return lines


def redated(random: Random, text: str) -> str:
    """Every date is the same odd one, as from a computer whose clock is wrong."""
    return re.sub(r"\d{4}-\d\d-\d\d", random.choice(DATES), text)


def mutated_bytes(random: Random, data: bytes) -> bytes:
    for _ in range(random.randint(1, 4)):
        at = random.randint(0, random.choice((min(16, len(data)), len(data))))
        piece = random.choice((random.randbytes(1), random.randbytes(4), b"\xff" * 4, b"\0" * 4))
        rest = data[at + len(piece) :] if random.random() < 0.9 else b""
        data = data[:at] + piece + rest
    return data


def mutated_json(random: Random, value):
    """A copy, with one value somewhere inside it changed or left out."""
    if isinstance(value, dict | list) and value and random.random() < 0.97:
        value = value.copy()
        keys = list(value) if isinstance(value, dict) else list(range(len(value)))
        (key,) = random.choices(keys, [min(len(repr(value[key])), 60) ** 2 for key in keys])
        if random.random() < 0.04:
            del value[key]
        else:
            value[key] = mutated_json(random, value[key])
        return value
    if isinstance(value, str) and random.random() < 0.8:
        if re.match(r"\d{4}-\d\d-\d\dT", value):
            return f"{random.choice(DATES)}T{random.choice(TIMES)}{random.choice(ZONES)}"
        return mutated(random, value)
    return random.choice(JSON_VALUES)
