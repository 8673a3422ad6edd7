"""Forgetting a player: which names are theirs, and the placeholder that each is given."""

import re
import secrets
from collections.abc import Callable, Container, Iterable, Iterator
from itertools import chain, count

import msgspec
from msgspec import Struct
from sqlite_utils import Database

from adjudicator.errors import BadInput
from adjudicator.games.prose import listed
from adjudicator.journal.entries import Speaker
from adjudicator.journal.forgotten import Forgotten, ForgottenName, unqualified
from adjudicator.league.league import League
from adjudicator.league.players import Account, Rename, as_a_name, shortens
from adjudicator.store import rows
from adjudicator.store.erasure import erase
from adjudicator.store.league_file import LeagueFile
from parsers.chat.wordings import is_account
from parsers.messages import YOU, Author
from parsers.text import plain

_SHORTEST_INSIDE_A_WORD = 3
_DISCORD_ID = re.compile(r"[1-9][0-9]{14,}")


class Forgetting(Struct, frozen=True):
    """What forgetting a player will do."""

    placeholder: str
    """What they will be shown as."""
    placeholders: dict[str, str] = {}
    """By each name of theirs. One for each keeps their links and their namesakes as they are."""
    own_names: list[str] = []
    """Those of them that results are stored under."""
    namesakes: list[str] = []
    """Other players who have one of the names, and so lose it too."""
    ids: list[str] = []
    """Their accounts' on Discord, by which anybody could look them up."""


def forget(typed: str, file: LeagueFile) -> Forgetting:
    """Forgets a player in the league's own file, wholly or not at all."""
    with file.db.writing():
        league = League(file.settings, file.record)
        it, earlier = plan(typed, file.db, league), file.record.forgotten().names
        salt = earlier[0].salt if earlier else secrets.token_hex(16)
        # All their results are shown under one placeholder. No ruling can take that back.
        renames = [Rename(0, "player", "", name, it.placeholder) for name in it.own_names]
        rows.put(file.db, "renames", map(rows.row_of, renames if renames[1:] else ()))
        names = [ForgottenName.of(name, salt, new) for name, new in it.placeholders.items()]
        names += (ForgottenName.of(own, salt, _made_up_id()) for own in it.ids)
        erase(file.db, names, file.settings.reading.logs)
    file.db.execute("vacuum")
    return it


def _made_up_id() -> str:
    """No real one begins with 0."""
    return f"{secrets.randbelow(10**17):018}"


def plan(typed: str, db: Database, league: League) -> Forgetting:
    """Raises BadInput unless a name is the whole of one player's, who is no host."""
    forgotten, players = league.past.forgotten(), league.players
    known = _Known(db, league)
    # An earlier run may not have got to the end.
    if placeholder := forgotten.placeholder_of(typed):
        return Forgetting(known.shown(placeholder))
    player = known.player_called(typed)
    own = [name for name in known.players if players.key(name) == players.key(player)]
    shown = known.shown(player)
    earlier = {name.placeholder for name in forgotten.names}
    spellings = {k: it for k, it in known.names_of(own or [player]).items() if it not in earlier}
    if not spellings:
        raise BadInput(f"{shown} is a placeholder, for a player who is forgotten already.")
    placeholders = _placeholders(spellings, shown, [*known.players, *earlier])
    for host in league.settings.reading.hosts:
        if unqualified(host).casefold() in map(str.casefold, placeholders):
            raise BadInput(
                f"{host} is a host, so cannot be forgotten yet. First take that name out of "
                "`hosts` in league.toml, and see that another host is there."
            )
    mask = Forgotten(
        (ForgottenName.of(name, "", it) for name, it in placeholders.items()), known.players
    ).masked
    namesakes = [name for name in known.players if name not in own and mask(name) != name]
    placeholders |= known.named_after(own, placeholders, mask)
    return Forgetting(mask(shown), placeholders, own, namesakes, known.ids_of(own, spellings))


def _placeholders(spellings: dict[str, str], shown: str, taken: Iterable[str]) -> dict[str, str]:
    """Each is like an account's name only if its own was, since a host's is obeyed by that."""
    in_use = re.findall(r"(?i)anonymous ?(\d+)", " ".join(taken))
    number = next(number for number in map(str, count(1)) if number not in in_use)
    given: dict[str, str] = {}
    for name in sorted(spellings.values(), key=lambda name: name.casefold() != shown.casefold()):
        mark = f"{number}_{len(given) + 1}" if given else number
        given.setdefault(name.casefold(), f"Anonymous{'' if is_account(name) else ' '}{mark}")
    return {spelling: given[name.casefold()] for spelling, name in spellings.items()}


class _Known:
    """The players of a league, and every name that its lines have shown for them."""

    def __init__(self, db: Database, league: League) -> None:
        self._league, self._key = league, league.players.key
        league.names.read_spreadsheets()
        self._bearers = league.names.bearers()
        self.players = [it.name for it in self._bearers if it.kind == "player"]
        self._accounts = [fact for fact in league.past.facts() if isinstance(fact, Account)]
        written = db.execute("select distinct speaker from entries")
        self._speakers = [msgspec.json.decode(speaker, type=Speaker) for (speaker,) in written]
        self._authors = [
            author
            for speaker in self._speakers
            for author in filter(None, (speaker.author, speaker.pasted_by, *speaker.mentions))
        ]
        logs = map(rows.log_from, db.query("select * from logs"))
        self._nicks = [pair for log in logs for pair in log.memory.players.items()]

    def shown(self, player: str) -> str:
        return self._league.names.shown(self._league.players.main_name(player), "player")

    def player_called(self, typed: str) -> str:
        """Somebody whose every line was refused is no player, and can be forgotten all the same."""
        bystanders = [it.name for it in self._speakers] + [it.account for it in self._authors]
        candidates = chain(
            ((name, name) for name in self.players),
            ((name, player) for player in self.players for name in self._also_called([player])),
            ((name, name) for name in bystanders if name != YOU),
            ((it.nickname, it.account) for it in self._authors),
        )
        for name, player in candidates:
            if name.casefold() == typed.casefold():
                return player
        fitting = {
            self.shown(name): None for name in self._league.players.fitting(typed, self.players)
        }
        advice = f" Give the whole name: {listed(list(fitting), 'or')}." if fitting else ""
        raise BadInput(f'No player is called "{typed}".{advice}')

    def names_of(self, own: list[str]) -> dict[str, str]:
        """Each way that a player's names are written, with the name that it is a way of writing."""
        mine = {self._key(name) for name in own}
        anothers = {name.casefold() for name in self.players if self._key(name) not in mine}
        anothers |= {unqualified(host).casefold() for host in self._league.settings.reading.hosts}
        # An account is enough to be rid of a name that only borrows another player's.
        by_account = {it.player for it in self._accounts}
        names = [unqualified(name) for name in own if name not in by_account]
        names += (name for name in self._also_called(own) if name.casefold() not in anothers)
        names += (it.name for it in self._accounts if it.player in own)
        spellings = {name: name for name in names}
        for name in names:
            short = (it.name for it in self._speakers if shortens(it.name, name))
            for spelling in (plain(name), as_a_name(name), *filter(self._fits_only_one, short)):
                spellings.setdefault(spelling, name)
        return {spelling: name for spelling, name in spellings.items() if spelling not in ("", YOU)}

    def ids_of(self, own: list[str], names: Container[str]) -> list[str]:
        """A forum's ids are too short to be told from other numbers."""
        ids = [it.id for it in self._accounts if it.player in own]
        ids += (it.id for it in self._authors if it.account in names and not self._is_a_players(it))
        return [it for it in dict.fromkeys(ids) if _DISCORD_ID.fullmatch(it)]

    def _fits_only_one(self, short: str) -> bool:
        return sum(shortens(short, unqualified(name)) for name in self.players) < 2

    def _also_called(self, own: list[str]) -> Iterator[str]:
        """Their nicknames and nicks, and the names that a dice plugin gives beside theirs."""
        names = {name.casefold() for name in own}
        accounts = [it for it in self._accounts if it.player in own]
        yield from (unqualified(it.player) for it in accounts)
        for author in self._authors:
            account = as_a_name(author.account)
            theirs = (author.id == it.id if it.id else account == it.name for it in accounts)
            if any(theirs) or (account.casefold() in names and not self._is_a_players(author)):
                yield from (author.nickname, author.account)
        pairs = [(it.name, other) for it in self._speakers if (other := it.account or it.bracket)]
        for pair in (*pairs, *self._nicks):
            if not names.isdisjoint(map(str.casefold, pair)):
                yield from pair

    def _is_a_players(self, author: Author) -> bool:
        return any(
            (it.id, it.name) == (author.id, as_a_name(author.account)) for it in self._accounts
        )

    def named_after(
        self, own: list[str], placeholders: dict[str, str], mask: Callable[[str], str]
    ) -> dict[str, str]:
        """Placeholders for those of their mounts and teams that hide a name in a word: WrenCar."""
        long_enough = [name for name in placeholders if len(name) >= _SHORTEST_INSIDE_A_WORD]
        by_name = {name.casefold(): placeholders[name] for name in long_enough}
        inside = re.compile(
            "|".join(map(re.escape, sorted(long_enough, key=len)[::-1])) or "(?!)", re.I
        )
        return {
            it.name: inside.sub(lambda found: by_name.get(found[0].casefold(), ""), it.name)
            for it in self._bearers
            if it.kind != "player" and any(self._league.names.rides(name, it) for name in own)
            if inside.search(it.name) and mask(it.name) == it.name and it.name not in self.players
        }
