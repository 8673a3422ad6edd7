"""A verdict as it is handed on: in full, or short enough for one Discord message."""

import re
from collections.abc import Callable

from msgspec import Struct

from adjudicator.audit.case import Case
from adjudicator.games.prose import clipped
from adjudicator.output import markup
from adjudicator.shell import command_line, quotable
from parsers.text import plain

_LIMIT = 2000
"""In UTF-16 units, as Discord counts."""
_STYLES: dict[str, tuple[Callable[[str], str], str, str]] = {
    "markdown": (markup.markdown_text, "**{}**", "```\n{}\n```"),
    "bbcode": (markup.bbcode_text, "[b]{}[/b]", "[code]{}[/code]"),
    "text": (str, "{}", "{}"),
}
_LEAVES_A_CODE_BLOCK = re.compile(r"[`\[\]<>]")
_ELSEWHERE = "The command that mends the league cannot be posted. The audit prints it."


class Statement(Struct, frozen=True):
    """A verdict in words."""

    heading: str
    sentences: list[str]
    advice: str = ""
    command: str = ""
    """What would give the league the true result, if it needs that. The advice leads up to it."""

    @property
    def lines(self) -> list[str]:
        return [*self.sentences, *filter(None, (self.advice, self.command))]

    def post(self, style: str) -> str:
        """Its sentences are cut shorter until it fits, and at last the command is left out."""
        text, bold, code = _STYLES[style]
        command, endings = self.command, [[_ELSEWHERE] if self.command else []]
        # Escaping would spoil a command, so one is posted only if it needs none.
        is_inert = markup.inert(command) == command and not _LEAVES_A_CODE_BLOCK.search(command)
        if command and (is_inert or style == "text"):
            endings.insert(0, [text(self.advice), code.format(command)])
        heading = bold.format(text(self.heading))
        posts = (
            "\n".join([heading, *(text(clipped(it, most)) for it in self.sentences), *ending])
            for ending in endings
            for most in range(_LIMIT, 0 if ending is endings[-1] else 200, -25)
        )
        return next(post for post in posts if len(post.encode("utf-16-le", "replace")) < 2 * _LIMIT)


def statement(case: Case, *, is_public: bool = False) -> Statement:
    """One that `is_public` names no folder."""
    found = case.audit
    return found.league.names.shown(found.journal.forgotten.masked(_statement(case, is_public)))


def _statement(case: Case, is_public: bool) -> Statement:
    assert case.verdict
    verdict, race, folder = case.verdict, case.verdict.race, case.request.league_folder
    parting = verdict.parts_at
    marks = (
        [case.where(parting, is_public=is_public)] if parting and parting.via != "terminal" else []
    )
    marks += ["inferred"] * verdict.inferred
    heading = f"Verdict: {verdict.answer}" + (f" ({', '.join(marks)})." if marks else ".")
    named = f"{race.title} ({race.origin.at:%Y-%m-%d %H:%M})" if race else "The result"
    sentences = [
        f"{named} was announced as: {plain(case.request.card.announced).rstrip('.')}.",
        *(map(case.without_folders, verdict.grounds) if is_public else verdict.grounds),
    ]
    if not (race and verdict.mending):
        return Statement(heading, sentences)
    advice, stored = "To mend the league, run:", case.audit.stored.get(race.number)
    number, placings = stored and stored.number, case.audit.league.players.placings
    if stored and stored.status == race.status and not race.is_live:
        if race.status != "finished":
            return Statement(heading, [*sentences, f"The league has it as {race.status} already."])
        if placings(stored.entrants) == placings(race.results):
            return Statement(heading, [*sentences, "The league has the replay's result already."])
    if not (number or race.opening.name):
        advice = f"This race has no name, so check its number with adjudicator races. {advice}"
    if folder and not number:
        advice = f"The league does not have this race, so import it first. {advice}"
    words = ["adjudicator", "say", "--race", str(number or quotable(race.title)), verdict.mending]
    words += ["--league", folder] if folder and not is_public else []
    return Statement(heading, sentences, advice, command_line(words))
