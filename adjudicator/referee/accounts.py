"""On Discord and forums a player is their account (G14), and races under the name first shown.

A name is taken by an account's first accepted act, so a bystander cannot take a racer's.
"""

import re

from msgspec.structs import replace

from adjudicator.referee import listener, refusals
from adjudicator.referee.facts import Account
from adjudicator.referee.league import League
from adjudicator.referee.listener import Heard
from adjudicator.referee.race import Race
from parsers.messages import PASTED, Author, Imitation, Message, Named, Pasted, Roll, Speech
from parsers.text import NAME_LIMIT, plain

_MENTION = re.compile(r'["“]?<@(\d+)>["”]?')
_NOT_IN_A_NAME = str.maketrans('"“”=', "'''-")


def listen(message: Message, league: League, race: Race | None) -> Heard | None:
    if isinstance(message, Pasted):
        return _pasted(message, league, race)
    if not isinstance(message, Named) or message.author is None:
        return listener.listen(message, league, race)
    account, is_bot, named = (
        account_of(message.author, league),
        message.author.is_bot,
        list[Account](),
    )
    if isinstance(message, Roll) and league.is_hosts(account):
        take(league, account)  # Their roll may be for somebody else, which goes by their name.
    if isinstance(message, Speech) and message.mentions:
        message, named = _with_names(message, league)
    heard = listener.listen(replace(message, name=account.player), league, race)
    if heard is None:
        return None
    if not is_bot:
        speaker = replace(heard.speaker, written=account.name)
        return replace(heard, speaker=speaker, accounts=(account, *named))
    if isinstance(message, Imitation):
        return heard
    return replace(heard, objection=refusals.from_a_bot(account.player, heard.host_only))


def by_name(message: Message, league: League) -> Message | None:
    """For a race with no commands, where no sign-up says who is who."""
    if isinstance(message, Pasted):
        return message.chat if league.is_hosts(account_of(message.author, league)) else None
    if not isinstance(message, Named) or message.author is None:
        return message
    account = account_of(message.author, league)
    if message.author.is_bot:
        return replace(message, name=account.player) if isinstance(message, Imitation) else None
    if isinstance(message, Roll) or league.is_hosts(account):
        take(league, account)
    return replace(message, name=account.player, author=None)


def account_of(author: Author, league: League) -> Account:
    """As it is stored, or as it would be."""
    others = league.accounts[author.site]
    name = _clean(author.account)
    known = others.get(author.id or name) or next(
        (a for a in others.values() if a.name == name and not (author.id and a.id)), None
    )
    if known and known.name == name:
        return known
    rivals = [other for other in others.values() if other is not known]
    if author.is_bot or any(other.name.casefold() == name.casefold() for other in rivals):
        name = f"{name} #{author.id[-4:]}"  # Two accounts can have one name, and a bot any.
    player = known.player if known else _clean(author.nickname) or name
    account = Account(league.next_ruling_id, author.site, author.id, name, player)
    taken = {other.player.casefold() for other in rivals}
    poses_as_host = league.find(player, league.host_names) and not league.is_hosts(account)
    if not known and (poses_as_host or player.casefold() in taken):
        player = f"{player} ({'bot' if author.is_bot else name})"
        while player.casefold() in taken:
            player += "'"
    return replace(account, player=player, id=known.id if known else author.id)


def take(league: League, account: Account) -> None:
    held = league.accounts[account.site].get(account.key)
    if held is None or held.name != account.name:
        league.note(account)


def _clean(name: str) -> str:
    """So that a host can type it in quotes, and it cannot add words to a command."""
    return plain(name).translate(_NOT_IN_A_NAME)[: NAME_LIMIT // 2 - 8].strip()


def _with_names(speech: Speech, league: League) -> tuple[Speech, list[Account]]:
    authors, named = {author.id: author for author in speech.mentions if not author.is_bot}, []

    def name(found: re.Match[str]) -> str:
        if found[1] not in authors:
            return found[0]
        named.append(account := account_of(authors[found[1]], league))
        return f'"{account.player}"'

    return replace(speech, text=_MENTION.sub(name, speech.text)), named


def _pasted(pasted: Pasted, league: League, race: Race | None) -> Heard | None:
    """G15. With no host named, whoever opens a race is its host."""
    poster, chat = account_of(pasted.author, league), pasted.chat
    could_host = race is None or race.host.casefold() == poster.player.casefold()
    if league.is_hosts(poster) if league.settings.reading.hosts else could_host:
        return listener.listen(chat, league, race)
    if isinstance(chat, Speech):
        return None
    imitation = Imitation("", chat.value, chat.dice, PASTED, author=pasted.author)
    return listen(imitation, league, race)
