"""What to tell a host whose log holds rolls that cannot be counted. Each is said once."""

from collections.abc import Callable
from pathlib import Path

from adjudicator.intake.log_feed import LogFeed
from adjudicator.posts.advice import NO_RESULTS, add_template
from parsers.formats.base import Format
from parsers.messages import Message, Roll, RollRequest
from parsers.near_rolls import suggest_template

_MOST_TEMPLATES = 5
_UNANSWERED_REQUESTS = 3
_LINES_BEFORE_CHAT = 500


class Adviser:
    def __init__(self, settings_path: Path, notify: Callable[[str], None]) -> None:
        self._settings_path = settings_path
        self._notify = notify
        self._templates: set[str] = set()
        self._requests = 0
        self._has_rolls = self._looked_for_chat = False
        self._said = {""}

    def review(self, feed: LogFeed, log_format: Format) -> None:
        is_due = feed.log.lines >= _LINES_BEFORE_CHAT and not self._looked_for_chat
        self._looked_for_chat |= is_due
        for words in (log_format.when_watched, *feed.advice(expects_chat=is_due)):
            if words not in self._said:
                self._said.add(words)
                self._notify(words)

    def consider(self, message: Message) -> None:
        self._has_rolls |= isinstance(message, Roll)
        if isinstance(message, RollRequest):
            self._requests += 1
            if self._requests == _UNANSWERED_REQUESTS and not self._has_rolls:
                self._notify(NO_RESULTS)
        elif len(self._templates) < _MOST_TEMPLATES:
            template = suggest_template(message)
            if template and template not in self._templates:
                self._templates.add(template)
                self._notify(add_template(template, str(self._settings_path)))
