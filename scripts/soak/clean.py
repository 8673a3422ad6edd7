"""Makes the league that a soaked one should be, by one import of undamaged logs.

Each decision that the soaked league has kept is written into them, as if typed in chat there.
"""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Any

from adjudicator.importing import import_files
from adjudicator.journal.entries import Entry
from adjudicator.reconstruction.card import Card
from adjudicator.settings.model import Settings
from adjudicator.sources.finished import survey
from adjudicator.store.database import FILE_NAME
from adjudicator.store.league_file import open_copy
from scripts.simulate import HOST
from scripts.simulate_posts import Post, Story, discord_export
from scripts.soak.process import Broken

SETTINGS = Settings().given((HOST,))
_IDLE_WORDS = "I would take the shortcut"
"""From the host, they make an entry that only shows the time, as a watcher's deadline does."""


def select(league: Path, sql: str) -> list[dict[str, Any]]:
    with closing(sqlite3.connect(league / FILE_NAME)) as db:
        db.row_factory = sqlite3.Row
        return list(map(dict, db.execute(sql)))


def entries_of(league: Path) -> tuple[list[Entry], list[Entry]]:
    """Each act once and in order: those of the game's logs, and those of the thread."""
    with open_copy(league, SETTINGS) as file, file.reading():
        journal, races = file.journal, {it.number: it.channel for it in file.record.sheets()}
        threads = {log.channel for log in journal.logs.values() if log.thread}
        every = [entry for log in journal.logs.values() for entry in journal.entries_in(log)]
    in_log, in_thread = both = list[Entry](), list[Entry]()
    for entry in sorted(every, key=lambda entry: entry.position):
        channel = races.get(entry.about) if entry.via == "terminal" else entry.channel
        if entry.via != "terminal" or entry.has_counted:
            (in_thread if channel in threads else in_log).extend([entry] * (not entry.same_as))
    return both


def import_cleanly(
    soaked: Path, commands: dict[int, str], lines: list[bytes], posts: list[Post]
) -> Path:
    """`commands` has the words of each decision in the soaked league, by its entry."""
    in_log, in_thread = entries_of(soaked)
    plain_log, plain_thread = entries_of(_import(soaked.with_name("plain"), lines, posts))
    sql = "select number from races order by name like 'Postal%', opening"
    numbers = {row["number"]: number for number, row in enumerate(select(soaked, sql), 1)}

    def decisions(stored: list[Entry], plain: list[Entry]) -> Said:
        return _decisions(_lines_of(stored, plain), commands, numbers)

    said, log = decisions(in_log, plain_log), []
    for number, line in enumerate(lines, 1):
        chat = (f" [Render thread/INFO]: [CHAT] <{HOST}> {text}\n" for text in said[number])
        log += [line, *(line[:10] + text.encode() for text in chat)]
    said, story = decisions(in_thread, plain_thread), Story()
    for post in posts:
        story.at = post.at
        story.post(post.user, post.body, mentions=post.mentions)
        for text in said[post.number]:
            story.say(HOST, text)
    return _import(soaked.with_name("clean"), log, story.posts)


Said = dict[int, list[str]]
"""The commands that follow each line or post."""


def _lines_of(stored: list[Entry], plain: list[Entry]) -> list[tuple[Entry, int]]:
    """Each stored entry, with the line of the undamaged source that it is on or after."""
    heard = [entry for entry in stored if entry.is_heard]
    for found, wanted in zip([*heard, None], [*plain, None], strict=False):
        if (found and found.key) != (wanted and wanted.key):
            raise Broken(f"The journal differs.\n  stored {_told(found)}\n  wanted {_told(wanted)}")
    own = {entry.id: twin.line for entry, twin in zip(heard, plain, strict=True)}
    placed, line = [], 1
    for entry in stored:
        if entry.via == "deadline":  # What was decided since comes after the silence.
            line = min((later for later in own.values() if later > line), default=line + 1) - 1
        placed.append((entry, line := own.get(entry.id, line)))
    return placed


def _told(entry: Entry | None) -> str:
    return f"{entry.act} from {entry.speaker.name}, line {entry.line}" if entry else "nothing"


def _decisions(
    placed: Iterable[tuple[Entry, int]], commands: dict[int, str], numbers: dict[int, int]
) -> Said:
    """A command names races and entries by their numbers, which differ in the clean league."""
    said, added, new_lines = defaultdict(list), 0, {}
    for entry, line in placed:
        added += not entry.is_heard
        if entry.via == "deadline":
            said[line].append(_IDLE_WORDS)
        elif not entry.is_heard:
            text = re.sub(r"entry (\d+)", lambda it: new_lines[int(it[1])], commands[entry.id])
            words, because, reason = text.partition(" because")
            race = f" in race {numbers[entry.about]}" if entry.about else ""
            said[line].append(f"!{words}{race}{because}{reason}")
        new_lines[entry.id] = str(line + added)
    return said


def _import(folder: Path, lines: list[bytes], posts: list[Post]) -> Path:
    folder.mkdir()
    (log := folder / "latest.log").write_bytes(b"".join(lines))
    (export := folder / "track.json").write_text(discord_export(posts), "utf-8")
    for path in (log, export):
        found = survey([path], settings=SETTINGS).copy
        import_files(folder, SETTINGS, [path], found, None, Card(), lambda _: None, merge=False)
    return folder
