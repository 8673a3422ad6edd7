"""What `check` found, as text."""

from adjudicator.audit.check import Check
from adjudicator.games.prose import counted, listed
from parsers.threads import catalogue as threads


def as_text(check: Check) -> list[str]:
    kinds = ", ".join(f"{count} {kind}" for kind, count in check.rolls.items())
    option = "" if check.shapes else f" (--format {check.format})"
    unit = "post" if check.format in threads.NAMES else "line"
    lines = [
        f"{check.file}: {check.title}{option}, {counted(check.lines, unit)}",
        f"  Public messages: {check.messages}",
        f"  Speakers: {listed(check.speakers) or 'none'}",
        f"  Rolls: {kinds or 'none'}",
        f"  Commands: {check.commands}",
    ]
    lines += [
        f'  Shape "{shape}": {counted(count, "line")}' for shape, count in check.shapes.items()
    ]
    if check.repeats:
        lines.append(f"  Pasted again, and counted once: {counted(check.repeats, 'line')}")
    if check.imitations:
        lines.append(f"  Typed imitations of a roll: {_where(check.imitations)}")
    for label, posts in (
        ("With quotes, which never count", check.quotes),
        ("Marked as edited", check.edited),
    ):
        lines += [f"  {label}: {_where(posts)}"] if posts else []
    if check.near_misses:
        lines += ["", "Nearly read:"]
        lines += [f"  {_where(miss.lines)}: {miss.advice}" for miss in check.near_misses]
    return [*lines, *check.notes]


def _where(lines: list[int]) -> str:
    return f"line{'s' if len(lines) > 1 else ''} {listed(list(map(str, lines)))}"
