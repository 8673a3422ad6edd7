"""The names of a league's players, teams and mounts, and what each is shown as (G21).

What is stored keeps the name that it had. A new name is turned back into that one when an act is
heard, and takes its place whenever something is shown.
"""

import re
from collections import defaultdict
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, TypeVar

from msgspec import Struct

from adjudicator.journal.naming import Kind, in_words, size_of, swapped
from adjudicator.league.players import Account, Claim, Fact, Link, Named, Rename
from adjudicator.league.seasons import FIRST_SEASON, Profile
from adjudicator.race.rulings import Ruling
from adjudicator.race.sheet import SPREADSHEET
from parsers import declarations as d

if TYPE_CHECKING:
    from adjudicator.league.league import League

T = TypeVar("T")

RENAMING = "G21"

_NAMED: tuple[Named, ...] = "player", "mount", "team"
# A car that was bought without a name is called after its buyer, as in "Wren's hatch".
_AFTER_ITS_OWNER = re.compile(r"(.+)('s [a-z].*)")
# How a sentence shows which is meant, where a team or a mount has a player's name.
_LEADS_TO: dict[Named, re.Pattern[str]] = {
    "team": re.compile(r"(?:(?:joins|races)(?: with .+)? for|joins|leaves|team) \Z"),
    "mount": re.compile(r"with \Z"),
}


class Bearer(Struct):
    """A player, a team or a mount, by the name that it is stored under."""

    kind: Named
    name: str
    riders: list[str] = []
    """All who have had a mount or raced for a team, the latest last."""

    @property
    def owner(self) -> str:
        return self.riders[-1] if self.kind == "mount" else ""


class Names:
    """Who bears each name. It looks into that only when asked, or when there are renames."""

    def __init__(self, league: "League") -> None:
        self._league = league
        self._key = league.players.key
        self._renames: dict[tuple[Named, str], list[Rename]] = defaultdict(list)
        """By each name that they take away or give, in lower case."""
        self._sizes: set[int] = set()
        self._bearers: dict[tuple[Named, str], list[Bearer]] = defaultdict(list)
        self._unused: set[str] = set()
        """The players' names that are known only from a link."""
        self._spellings: set[str] = set()
        self._longer: set[str] = set()
        self._unread_facts: list[Fact] = []
        self._deeds_read: dict[str, int] = {}

    def learn(self, fact: Fact) -> None:
        if not isinstance(fact, Rename):
            self._unread_facts.append(fact)
            return
        if fact.kind == "team":
            self._add("team", fact.name, [])
        for name in filter(None, (fact.name, fact.new_name)):
            self._renames[fact.kind, name.casefold()].append(fact)
            self._sizes.add(size_of(name))
            self._meet(name)

    # Who bears a name

    def bearers(self, name: str = "") -> list[Bearer]:
        """Those that have or have had a name, in any letter case. With no name, all of them."""
        self._catch_up()
        if name:
            return [it for kind in _NAMED for it in self._called(kind, name)]
        return [it for alike in self._bearers.values() for it in alike]

    def read_spreadsheets(self) -> None:
        """Takes the names that only their results hold, since they seat nobody in a team."""
        seasons = {FIRST_SEASON, *(it.name for it in self._league.seasons.known.values())}
        for game, season in product(self._league.games, sorted(seasons)):
            for sheet in self._league.sheets_of(game, season):
                for result in sheet.entrants if sheet.channel == SPREADSHEET else ():
                    self._take_names(result, [result.racer])

    def rides(self, player: str, mount: Bearer) -> bool:
        return self._league.players.find(player, mount.riders) is not None

    def _called(self, kind: Named, name: str) -> list[Bearer]:
        found = list(self._bearers.get((kind, name.casefold()), ()))
        for rename in self._renames.get((kind, name.casefold()), ()) if kind != "player" else ():
            alike = self._bearers.get((kind, rename.name.casefold()), ())
            found += (it for it in alike if self._is_of(rename, it) and it not in found)
        if kind == "mount" and not found and (default := _AFTER_ITS_OWNER.fullmatch(name)):
            for other in self._league.players.names_of(default[1]):
                found += self._bearers.get((kind, f"{other}{default[2]}".casefold()), ())
        return found

    def _is_of(self, rename: Rename, bearer: Bearer) -> bool:
        return not rename.owner or self.rides(rename.owner, bearer)

    def _catch_up(self) -> None:
        for fact in self._unread_facts:
            if isinstance(fact, Profile):
                self._take_names(fact, [fact.racer])
            elif isinstance(fact, Claim | Account):
                self._add("player", fact.player, [])
            elif isinstance(fact, Link):
                self._take_link(fact)
        self._unread_facts.clear()
        for game in self._league.career_games:
            entries = self._league.career_book(game).entries
            for deed in (entry.deed for entry in entries[self._deeds_read.get(game.name, 0) :]):
                self._take_names(deed, [*getattr(deed, "owners", ()), deed.racer])
            self._deeds_read[game.name] = len(entries)

    def _take_link(self, link: Link) -> None:
        """A name that nobody has used is free again once it is no longer linked."""
        name = link.name.casefold()
        if link.player:
            is_unused = name in self._unused or not self._bearers.get(("player", name))
            self._add("player", link.player, [])
            self._add("player", link.name, [])
            self._unused |= {name} if is_unused else set()
        elif name in self._unused:
            self._bearers.pop(("player", name), None)

    def _take_names(self, value: Struct, riders: list[str]) -> None:
        def take(kind: Kind, text: str, _owner: str) -> str:
            if kind in ("player", "team", "mount"):
                self._add(kind, text, riders if kind != "player" else [])
            return text

        swapped(value, take)

    def _add(self, kind: Named, name: str, riders: list[str]) -> None:
        if not name:
            return
        self._meet(name)
        if kind == "player":
            self._unused.discard(name.casefold())
        alike = self._bearers[kind, name.casefold()]
        own = (it for it in alike if kind != "mount" or any(self.rides(r, it) for r in riders))
        if (bearer := next(own, None)) is None:
            alike.append(bearer := Bearer(kind, name))
        bearer.riders = [rider for rider in bearer.riders if rider not in riders] + riders

    def _meet(self, name: str) -> None:
        self._spellings.add(name)
        if not _AFTER_ITS_OWNER.fullmatch(name):
            self._longer.add(name.casefold())

    # Hearing

    def as_stored(self, act: T, speaker: str) -> T:
        """An act with each team and mount under the name that the league has stored."""
        if not self._renames or isinstance(act, d.Rename):
            return act
        is_for_racers = not isinstance(act, d.GameAct)
        return swapped(act, partial(self._stored, is_for_racers), owner=speaker)

    def _stored(self, is_for_racers: bool, kind: Kind, text: str, owner: str) -> str:
        sort: Named = "team" if kind == "team" else "mount"
        is_renamed = (sort, text.casefold()) in self._renames or _AFTER_ITS_OWNER.fullmatch(text)
        if kind not in ("team", "mount", "anybody") or not is_renamed:
            return text
        found = self.bearers(text)
        if kind == "anybody" and any(it.kind == "player" for it in found):
            return text
        found = [it for it in found if it.kind == sort]
        if kind == "anybody" and is_for_racers and len(found) == 1:
            # Its stored name may be another racer's mount's too.
            is_shared = len(self._called("mount", found[0].name)) > 1
            return found[0].owner if is_shared else found[0].name
        own = [it for it in found if self.rides(owner, it)]
        return next((it.name for it in (own if kind == "mount" else own or found)), text)

    # Showing

    def shown(self, value: T, kind: Kind = "words", owner: str = "") -> T:
        """Some text, or anything that holds names, as it is to be shown.

        The ruling on a rename is left as it is, or it would not say what the old name was.
        """
        if not self._renames or (isinstance(value, Ruling) and value.rule == RENAMING):
            return value
        self._catch_up()
        return swapped(value, self._shown, kind, owner)

    def _shown(self, kind: Kind, text: str, owner: str) -> str:
        if kind == "words":
            return self._in_words(text, owner)
        self._meet(text)
        if kind == "title":
            return text
        sort: Named = "player" if kind == "anybody" else kind
        new = self._new_name(sort, text, owner)
        if not new and sort == "mount" and (default := _AFTER_ITS_OWNER.fullmatch(text)):
            return self._shown("player", default[1], owner) + default[2]
        return new or text

    def _new_name(self, kind: Named, name: str, owner: str) -> str:
        """Blank if it has not been renamed."""
        renames = self._renames.get((kind, name.casefold()), [])
        if renames and kind != "player":
            alike = self._called(kind, name)
            own = alike if len(alike) == 1 else [it for it in alike if self.rides(owner, it)]
            if not own:
                return ""
            name, renames = own[0].name, self._renames.get((kind, own[0].name.casefold()), [])
            renames = [rename for rename in renames if self._is_of(rename, own[0])]
        own_renames = (it for it in renames[::-1] if it.name.casefold() == name.casefold())
        return next((rename.new_name for rename in own_renames), "")

    def _in_words(self, text: str, owner: str) -> str:
        folded = text.casefold()
        if not any(name in folded for _, name in self._renames):
            return text

        def swap(name: str, before: str) -> str | None:
            if name not in self._spellings:  # A player called Top leaves "top speed" alone.
                return None
            # Of two mounts with one name, it is that of whoever the sentence has named.
            riders = (rider for mount in self._called("mount", name) for rider in mount.riders)
            rider = next((it for it in riders if it in before.rpartition(". ")[2]), owner)
            return self._new_name(self._kind_meant(name, before), name, rider) or None

        return in_words(text, self._sizes, swap, self._longer)

    def _kind_meant(self, name: str, before: str) -> Named:
        kinds = [kind for kind in _NAMED if self._called(kind, name)]
        led_to = (kind for kind in _LEADS_TO if kind in kinds and _LEADS_TO[kind].search(before))
        return next(led_to, kinds[0] if kinds else "player")
