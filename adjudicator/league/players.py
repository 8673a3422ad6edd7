"""Who a speaker is (G14). A player is known by a name that no other player has.

Each name belongs to a place: a game, a Discord or a forum. The same name turning up in another
place is somebody else, who gets that place after their name, until a host links the two.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Literal, TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace

from adjudicator.games.play import Result
from adjudicator.journal.entries import Speaker
from adjudicator.race import refusals
from adjudicator.race.race import Race
from adjudicator.settings.model import Settings
from parsers.chat.wordings import is_account
from parsers.messages import YOU, Author
from parsers.text import NAME_LIMIT, plain

T = TypeVar("T")
S = TypeVar("S", bound=Struct)
Named = Literal["player", "team", "mount"]

_WORLD_MARK = "@"
_NOT_IN_A_NAME = str.maketrans('"“”=', "'''-")


class Fact(Struct, frozen=True):
    """Something that a league knows apart from its races. A later one overrides an earlier."""

    entry: int
    """The id of the ruling that made it."""


class Link(Fact, frozen=True):
    """`name` is another name of `player`'s, or nobody's if that is blank."""

    name: str
    player: str


class Rename(Fact, frozen=True):
    """`name` is shown as `new_name` or, if that is blank, as itself again."""

    kind: Named
    owner: str
    """One who has had the mount, since two players' mounts can have one name."""
    name: str
    new_name: str


class Claim(Fact, frozen=True):
    """The player that a name in a game is."""

    place: str
    name: str
    player: str
    has_account: bool = False
    """They have been seen on a line that shows an account."""


class Account(Fact, frozen=True):
    """The player that an account on Discord or a forum is."""

    site: str
    id: str
    name: str
    player: str


class Home(Fact, frozen=True):
    """The first world or realm that a player acted with, which tells them from a namesake."""

    name: str
    world: str


class Obeyed(Fact, frozen=True):
    """A place in which a host's name has been obeyed, and so holds."""

    name: str
    place: str


class Who(Struct, frozen=True):
    """A speaker, once the league has worked out who that is."""

    name: str
    written: str = ""
    """The name on the line, or the account's. Only this can be a host's."""
    place: str = ""
    by_account: bool = True
    is_host: bool = False
    """They may give a host's commands, on a line that shows as much as their name needs."""
    could_be: Sequence[str] = ()
    """The players that the name fits, if there are several."""
    facts: tuple[Fact, ...] = ()
    """What the league learns of them, if their act is accepted."""


class Players:
    """Every name that a league knows, and whose it is."""

    def __init__(self) -> None:
        self._links: dict[str, str] = {}
        self._new_names: set[str] = set()
        self._claims: dict[tuple[str, str], Claim] = {}
        self._accounts: dict[str, dict[str, Account]] = defaultdict(dict)
        """By site, and then by id or, where that is not shown, by name."""
        self._places: dict[str, set[str]] = defaultdict(set)
        """Where each player's name is in use."""
        self._local: dict[tuple[str, str], str] = {}
        """By place and name, the players whose name is another's somewhere else."""
        self._with_accounts: set[str] = set()
        self._worlds: dict[str, str] = {}
        self._obeyed: dict[str, set[str]] = defaultdict(set)
        self._known: dict[tuple[Speaker, Settings], Who] = {}
        """The speakers who have been worked out since the last fact, where no race matters."""

    def learn(self, fact: Fact) -> None:
        self._known.clear()
        match fact:
            case Link(_, name, ""):
                self._links.pop(name.casefold(), None)
            case Link(_, name, player):
                self._links[name.casefold()] = player
            case Rename(kind="player"):
                self._new_names.add(fact.new_name.casefold())
            case Claim(_, place, name, player, has_account):
                self._claims[place, name.casefold()] = fact
                self._places[player.casefold()].add(place)
                self._local |= {(place, name.casefold()): player} if name != player else {}
                self._with_accounts |= {player} if has_account else set()
            case Account(_, site, account_id, name, player):
                self._accounts[site][account_id or name] = fact
                self._places[player.casefold()].add(site)
                if (
                    plain_name := player.removesuffix(f" ({name})").casefold()
                ) != player.casefold():
                    is_elsewhere = site not in self._places.get(plain_name, ())
                    self._local |= {(site, plain_name): player} if is_elsewhere else {}
            case Home(_, name, world):
                self._worlds[name.casefold()] = world
            case Obeyed(_, name, place):
                self._obeyed[name.casefold()].add(place)

    # One player's several names

    def main_name(self, name: str) -> str:
        """The name that a player is shown by."""
        while linked := self._links.get(name.casefold()):
            name = linked
        return name

    def key(self, name: str) -> str:
        """The same for all of one player's names, in any letter case."""
        return (self.main_name(name) if self._links else name).casefold()

    def names_of(self, player: str) -> list[str]:
        """All of a player's names, in lower case."""
        key = self.key(player)
        return [key, *(name for name in self._links if self.key(name) == key)]

    def _reserved_in(self, name: str) -> set[str]:
        """A player's new name belongs where their others do, before they have ever used it."""
        names = self.names_of(name) if name.casefold() in self._new_names else ()
        return {place for own in names for place in self._places.get(own, ())}

    def link_of(self, name: str) -> Link:
        """The link that makes a name another of a player's, or that makes another this one's."""
        if player := self._links.get(name.casefold()):
            return Link(0, name, player)
        links = reversed(self._links.items())
        own = (
            Link(0, other, player)
            for other, player in links
            if player.casefold() == name.casefold()
        )
        return next(own, Link(0, name, ""))

    def find(self, name: str, among: Iterable[str]) -> str | None:
        """The one of some players whose name this is."""
        key_of = self.key if self._links else str.casefold
        key = key_of(name)
        for other in among:
            if key_of(other) == key:
                return other
        return None

    def fitting(self, typed: str, among: Iterable[str]) -> list[str]:
        """Those whom a host could mean by a name, or by any part of one. An exact name wins."""
        among, part = list(among), typed.casefold()
        if exact := self.find(typed, among):
            return [exact]
        keys = {self.key(name) for name in (*among, *self._links) if part in name.casefold()}
        return [other for other in among if self.key(other) in keys or part in self.key(other)]

    def resolved(self, by_name: Mapping[str, T], among: Collection[str]) -> dict[str, T]:
        """With each name that a host typed put as that of the only player whom it fits."""
        fits = {name: self.fitting(name, among) for name in by_name}
        return {fits[name][0] if len(fits[name]) == 1 else name: it for name, it in by_name.items()}

    def placings(self, results: Iterable[Result]) -> set[tuple[str, int | None]]:
        """Who came where, in a form that is the same under any of their names."""
        return {(self.key(result.racer), result.place) for result in results}

    def has_account(self, player: str) -> bool:
        return self.find(player, self._with_accounts) is not None

    def in_place(self, act: S, place: str) -> S:
        """An act with each name in it put as the player who has that name where it was typed."""
        if not self._local:
            return act
        typed = ((field, it) for field, it in asdict(act).items() if isinstance(it, str))
        others = {
            field: it for field, name in typed if (it := self._local.get((place, name.casefold())))
        }
        return replace(act, **others) if others else act

    # Speakers

    def who(self, speaker: Speaker, settings: Settings, race: Race | None) -> Who:
        """`race` is the channel's, if one is under way."""
        if speaker.world is not None:
            return self._who(speaker, settings, race)
        if (who := self._known.get((speaker, settings))) is None:
            who = self._known[speaker, settings] = self._who(speaker, settings, race)
        return who

    def _who(self, speaker: Speaker, settings: Settings, race: Race | None) -> Who:
        if speaker.author:
            return self._by_account(speaker.author, settings)
        written, place = speaker.name, speaker.place
        if speaker.is_host or not place:
            is_host = speaker.is_host or self._is_named(written, settings.reading.hosts)
            return Who(written, written, "", speaker.by_account, is_host)
        name, *others = self._namesakes(speaker, settings, race)
        written = name if written == YOU else written
        world, facts = speaker.world or "", list[Fact]()
        is_host = self._holds(written, world, place, settings)
        if world and not self._worlds.get(name.casefold()):
            facts.append(Home(0, name, world))
        claim = self._claims.get((place, name.casefold()))
        if claim is None:
            is_reserved = place not in (self._reserved_in(name) or {place})
            is_taken = (name.casefold() in self._places or is_reserved) and not is_host
            facts.append(claim := Claim(0, place, name, f"{name} ({place})" if is_taken else name))
        player = name if claim.player.casefold() == name.casefold() else claim.player
        could_be = (name, *others) if others else ()
        return Who(player, written, place, speaker.by_account, is_host, could_be, tuple(facts))

    def seen_under_account(self, who: Who) -> Claim | None:
        """What a typed line that shows an account adds to what is known of its speaker."""
        if not (who.place and who.by_account) or who.name in self._with_accounts:
            return None
        claims = (*who.facts, self._claims.get((who.place, who.written.casefold())))
        claim = next((claim for claim in claims if isinstance(claim, Claim)), None)
        return claim and replace(claim, has_account=True)

    def named_by(self, who: Who, names: Iterable[str]) -> list[Claim]:
        """A name that is new to the league belongs to the place in which somebody has typed it."""
        return [
            Claim(0, who.place, name, name)
            for name in dict.fromkeys(names)
            if who.place and name.casefold() not in self._places and not self.link_of(name).player
        ]

    def check_host(self, who: Who, settings: Settings, opener: Who | None) -> Obeyed | None:
        """Raises Refused unless they are a named host or, with none named, the race's opener."""
        hosts, written = settings.reading.hosts, who.written.casefold()
        if hosts and not who.is_host:
            is_elsewhere = self._is_named(written, hosts) and _WORLD_MARK not in who.name
            raise (refusals.host_elsewhere if is_elsewhere else refusals.not_host)(who.name)
        if not (hosts or who.is_host) and opener and self.key(who.name) != self.key(opener.name):
            raise refusals.not_host(who.name)
        needs_account = is_account(who.written) if hosts else opener and opener.by_account
        if needs_account and not who.by_account:
            raise refusals.host_in_character(who.name)
        is_new = hosts and who.place and who.place not in self._obeyed[written]
        return Obeyed(0, who.written, who.place) if is_new else None

    def is_host(self, name: str, settings: Settings, race: Race | None) -> bool:
        """Whether a player's roll is a host's. It gives no authority to command."""
        hosts = settings.reading.hosts
        accounts = [account for site in self._accounts.values() for account in site.values()]
        own = [account.player for account in accounts if self._is_named(account.name, hosts)]
        others = {account.player.casefold() for account in accounts} - set(map(str.casefold, own))
        named = [host for host in hosts if host.casefold() not in others]
        return self.find(name, (*own, *named, *([race.host] if race else ()))) is not None

    def _is_named(self, name: str, hosts: Sequence[str]) -> bool:
        return name.casefold() in (without_world(host).casefold() for host in hosts)

    def _holds(self, name: str, world: str, place: str, settings: Settings) -> bool:
        """Whether a name is a host's, in a place where it was first obeyed or was given again."""
        hosts = settings.reading.hosts
        if world and self._is_named(f"{name}-{world}", hosts):
            return True
        if not (self._is_named(name, hosts) and self._could_be(name, world, settings)):
            return False
        places = self._obeyed.get(name.casefold())
        return not places or place in places or self._is_named(name, settings.given_hosts)

    # Accounts on Discord and forums

    def _by_account(self, author: Author, settings: Settings) -> Who:
        """A player is their account, and races under the name that it first showed."""
        site, name = self._site_of(author), as_a_name(author.account)
        others = self._accounts[site]
        known = others.get(author.id or name) or next(
            (a for a in others.values() if a.name == name and not (author.id and a.id)), None
        )
        if known and known.name == name:
            return Who(known.player, name, site, True, self._holds(name, "", site, settings))
        rivals = (other.name.casefold() for other in others.values() if other is not known)
        if author.is_bot or name.casefold() in rivals:
            name = f"{name} #{author.id[-4:]}"  # Two accounts can have one name, and a bot any.
        is_host = self._holds(name, "", site, settings)
        player = known.player if known else as_a_name(author.nickname) or name
        places = self._places.get(player.casefold(), set()) - {site}
        is_anothers = any(other.player.casefold() == player.casefold() for other in others.values())
        is_taken = is_anothers or (not is_host and (places or self.is_host(player, settings, None)))
        if (is_taken or self._reserved_in(player)) and not known:
            player = f"{player} ({'bot' if author.is_bot else name})"
            while player.casefold() in self._places:
                player += "'"
        account = Account(0, site, known.id if known else author.id, name, player)
        return Who(player, name, site, True, is_host, facts=(account,))

    def _site_of(self, author: Author) -> str:
        """A file may not say which forum it is from. An account's id and name together do."""
        platform, _, host = author.site.partition(" ")
        if author.id not in self._accounts[author.site]:
            for site, accounts in self._accounts.items():
                fits = site == platform if host else site.startswith(f"{platform} ")
                if (
                    fits
                    and (it := accounts.get(author.id))
                    and it.name == as_a_name(author.account)
                ):
                    return site
        return author.site

    # Worlds: a line may show one or not, a client may shorten names, and its owner is "You".

    def _namesakes(self, speaker: Speaker, settings: Settings, race: Race | None) -> list[str]:
        """Whose a name is. Several, when it could be any of theirs."""
        name, world, hosts = speaker.name, speaker.world, settings.reading.hosts
        if world is None:
            return [name]
        if is_owner := name == YOU:
            name = owner_of_log(settings, race)
        if race is None:
            return [name if self._could_be(name, world, settings) else f"{name}@{world}"]
        is_as_before = not world or world == self._worlds.get(name.casefold())
        others = "".join((*race.entrants, *race.rollers, *hosts))
        if is_as_before and name in race.entrants and _WORLD_MARK not in others:
            return [name]  # The usual case, with no namesake about.
        alike = [racer for racer in race.entrants if without_world(racer) == name]
        if not alike and not self.find(name, race.entrants):
            alike = [racer for racer in race.entrants if shortens(name, without_world(racer))]
        players = alike or [name]
        is_hosts = name in map(without_world, (*hosts, race.host))
        if is_hosts and all(_WORLD_MARK in racer for racer in alike):
            players = [name, *alike]  # The host is not racing, though a namesake may be.
        fitting = [player for player in players if self._could_be(player, world, settings)]
        if alike and not world and not is_owner:  # A namesake who is not racing rolls too.
            fitting += sorted(r for r in race.rollers - {*alike} if without_world(r) == name != r)
        return fitting or [f"{name}@{world}"]

    def _could_be(self, player: str, world: str, settings: Settings) -> bool:
        """False if a line's world is not the one that the player is named or has acted with."""
        if not world:
            return True
        key, hosts = player.casefold(), settings.reading.hosts
        named = [player, *(host for host in hosts if without_world(host).casefold() == key)]
        worlds = {name.partition(_WORLD_MARK)[2].casefold() for name in named} - {""}
        worlds = worlds or {self._worlds.get(key, "").casefold()} - {""}
        return not worlds or world.casefold() in worlds


def without_world(name: str) -> str:
    return name.partition(_WORLD_MARK)[0]


def owner_of_log(settings: Settings, race: Race | None) -> str:
    """Whom a log calls "You"."""
    opener = race.host if race and race.origin.via == "chat" else ""
    return settings.reading.me or opener or next(map(without_world, settings.reading.hosts), YOU)


def shortens(one: str, other: str) -> bool:
    """Either may be the short one, since the log's owner is known in full."""
    if "." not in one + other or one.count(" ") != 1 or other.count(" ") != 1:
        return False
    pairs = zip(one.split(), other.split(), strict=True)
    return all(a in (b, f"{b[0]}.") or b == f"{a[0]}." for a, b in pairs)


def as_a_name(name: str) -> str:
    """So that a host can type it in quotes, and it cannot add words to a command."""
    return plain(name).translate(_NOT_IN_A_NAME)[: NAME_LIMIT // 2 - 8].strip()
