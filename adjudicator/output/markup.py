"""A layout in each markup that forums take. In all of them, players' text stays text."""

import csv
import html
import io
import re
from collections.abc import Callable, Iterator, Sequence
from urllib.parse import quote

from rich.cells import cell_len

from adjudicator.output.layout import Cell, Grid, Layout, ruling_words
from adjudicator.race.rulings import Ruling

# A word joiner is invisible, and keeps a mention, a link or an emoji code from being seen as one.
_LIVE_TEXT = re.compile(r"[@#](?=\S)|:(?=//|\w+:)|(?<=\w)\.(?=[A-Za-z]{2})")
_MARKDOWN = re.compile(r"[\\`*\[\]|~<>$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def inert(text: str) -> str:
    """The text with its mentions, links and emoji codes broken up."""
    return _LIVE_TEXT.sub("\\g<0>\u2060", text)


def markdown_text(cell: Cell) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", inert(_text(cell)))


def markdown_link(markdown: str, link: str) -> str:
    return f"[{markdown}]({quote(link, safe=':/?&=#%')})" if is_web_link(link) else markdown


def is_web_link(link: str) -> bool:
    """True if a link names its site, which one from a saved file may not."""
    return link.startswith(("http://", "https://"))


def markdown_rulings(rulings: Sequence[Ruling]) -> str:
    """Rulings as a table, since a watcher reads no act out of one."""
    rows = (
        f"| {markdown_link(r.rule, r.origin.link)} | {markdown_text(ruling_words(r))} |"
        for r in reversed(rulings)
    )
    return "\n".join(["| Rule | Latest rulings, newest first |", "| --- | --- |", *rows])


def _text(cell: Cell) -> str:
    return "" if cell is None else str(cell)


def _filled(layout: Layout) -> list[Grid]:
    return [grid.trimmed() for grid in layout.grids if grid.rows]


def columns(grid: Grid) -> list[str]:
    grid, padded = grid.trimmed(), []
    for is_number, *cells in zip(grid.numeric, grid.heading, *grid.rows, strict=True):
        texts = list(map(_text, cells))
        width, pad = max(map(cell_len, texts)), str.rjust if is_number else str.ljust
        padded.append([pad(text, width - cell_len(text) + len(text)) for text in texts])
    return [f"  {'  '.join(line)}".rstrip() for line in zip(*padded, strict=True)]


def plain(layout: Layout) -> str:
    heading = [layout.title, *(f"  {note}" for note in layout.notes)]
    return "\n\n".join(map("\n".join, [heading, *map(columns, _filled(layout))]))


def markdown(layout: Layout) -> str:
    def table(grid: Grid) -> Iterator[str]:
        rules = ["--:" if is_number else "---" for is_number in grid.numeric]
        rows = ([markdown_text(cell) for cell in row] for row in grid.rows)
        return (f"| {' | '.join(cells)} |" for cells in (grid.heading, rules, *rows))

    notes = [f"*{markdown_text(note)}*" for note in layout.notes]
    paragraphs = [
        f"## {markdown_text(layout.title)}",
        *notes,
        *map("\n".join, map(table, _filled(layout))),
    ]
    return "\n\n".join(paragraphs)


def bbcode_text(cell: Cell) -> str:
    """BBCode has no escape that every forum knows, so brackets become their look-alikes."""
    return inert(_text(cell)).replace("[", "［").replace("]", "］")


def bbcode(layout: Layout) -> str:
    text = bbcode_text

    def row(cells: Sequence[Cell], tag: str) -> str:
        return f"[tr]{''.join(f'[{tag}]{text(cell)}[/{tag}]' for cell in cells)}[/tr]"

    lines = [f"[b]{text(layout.title)}[/b]", *(f"[i]{text(note)}[/i]" for note in layout.notes)]
    for grid in _filled(layout):
        lines += [
            "",
            "[table]",
            row(grid.heading, "th"),
            *(row(r, "td") for r in grid.rows),
            "[/table]",
        ]
    return "\n".join(lines)


def html_table(grid: Grid) -> str:
    grid = grid.trimmed()
    aligned = [' align="right"' * is_number for is_number in grid.numeric]

    def row(cells: Sequence[Cell], tag: str) -> str:
        pairs = zip(aligned, map(html.escape, map(_text, cells)), strict=True)
        return f"<tr>{''.join(f'<{tag}{align}>{text}</{tag}>' for align, text in pairs)}</tr>"

    return "\n".join(
        ["<table>", row(grid.heading, "th"), *(row(r, "td") for r in grid.rows), "</table>"]
    )


def html_fragment(layout: Layout) -> str:
    notes = (f"<p>{html.escape(note)}</p>" for note in layout.notes)
    return "\n".join(
        [f"<h2>{html.escape(layout.title)}</h2>", *notes, *map(html_table, _filled(layout))]
    )


def spreadsheet(layout: Layout) -> str:
    """A layout as CSV. Its grids share one heading, and a first column tells them apart."""
    sheet = io.StringIO()
    rows = csv.writer(sheet, lineterminator="\n")
    rows.writerow(map(str.lower, [layout.subject, *layout.grids[0].heading]))
    for grid in layout.grids:
        for row in grid.rows:
            rows.writerow(map(_no_formula, (grid.title, *row)))
    return sheet.getvalue().removesuffix("\n")


def _no_formula(cell: Cell) -> Cell:
    """Where the decimal mark is a comma, a spreadsheet starts a new cell at each semicolon."""
    if not isinstance(cell, str):
        return cell
    parts = cell.split(";")
    return ";".join(
        f"'{part}" if part.lstrip(' "').startswith(_FORMULA) else part for part in parts
    )


MARKUPS: dict[str, Callable[[Layout], str]] = {
    "text": plain,
    "markdown": markdown,
    "bbcode": bbcode,
    "html": html_fragment,
    "csv": spreadsheet,
}
