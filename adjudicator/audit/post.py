"""A verdict that is short enough for one Discord message."""

import re
from collections.abc import Callable

from adjudicator.audit.case import Case
from adjudicator.games.prose import clipped
from adjudicator.output import markup

LIMIT = 2000
"""In UTF-16 units, as Discord counts."""

_STYLES: dict[str, tuple[Callable[[str], str], str, str]] = {
    "markdown": (markup.markdown_text, "**{}**", "```\n{}\n```"),
    "bbcode": (markup.bbcode_text, "[b]{}[/b]", "[code]{}[/code]"),
    "text": (str, "{}", "{}"),
}
_LEAVES_A_CODE_BLOCK = re.compile(r"[`\[\]<>]")
_ELSEWHERE = "The command that mends the league cannot be posted. The audit prints it."


def as_post(case: Case, style: str) -> str:
    """Its sentences are cut shorter until it fits, and at last the command is left out."""
    text, bold, code = _STYLES[style]
    heading, *sentences = case.verdict_lines(is_public=True)
    endings: list[list[str]] = [[]]
    if command := case.mending(is_public=True):
        # Escaping would spoil a command, so one is posted only if it needs none.
        is_inert = markup.inert(command) == command and not _LEAVES_A_CODE_BLOCK.search(command)
        whole = [*map(text, case.mending_advice()), code.format(command)]
        endings = [whole, [_ELSEWHERE]] if is_inert or style == "text" else [[_ELSEWHERE]]
    posts = (
        "\n".join([bold.format(text(heading)), *(text(clipped(s, most)) for s in sentences), *end])
        for end in endings
        for most in ((LIMIT, 400, 250) if end is not endings[-1] else range(LIMIT, 0, -25))
    )
    return next(post for post in posts if len(post.encode("utf-16-le", "replace")) < 2 * LIMIT)
