"""Races as lines of chat, and ways to save that chat as a log or an export."""

import json
import os
import re
import zlib
from datetime import datetime, timedelta

_SAID = re.compile(r"<(.+?)> (.*)")
_ROLLED = re.compile(r"(.+) rolled (\d+) \(from 1 to (\d+)\)")
_AVRAE = {"id": "261302296103747584", "name": "Avrae", "nickname": "Avrae", "isBot": True}


def roll(who, value, sides=20):
    return f"{who} rolled {value} (from 1 to {sides})"


def rolls(who, *values):
    return [roll(who, value) for value in values]


def pits(*racers):
    """Each snail stops, and has its burst in the next round."""
    return [roll(racer, 1, 3) for racer in racers]


def opening(setup, *racers, host="Marshal"):
    joins = [f"<{racer}> !join" for racer in racers]
    return [f"<{host}> !race {setup}", *joins, f"<{host}> !start"]


def sprint(name, winner, loser, host="Marshal", options=""):
    """A whole snail race: four commands, two pit stops, and three d20."""
    setup = " ".join(filter(None, ["snail", name and f'"{name}"', "length 2", options]))
    dice = [*pits(winner, loser), roll(winner, 20), *rolls(loser, 15, 12)]
    return opening(setup, winner, loser, host=host) + dice


def long_dice(winner, loser):
    """The 13 dice of a snail race of length 4."""
    bursts = [*rolls(winner, 14, 3, 16), *rolls(loser, 7, 18, 2)]
    rounds = [roll(winner, 11), roll(loser, 13), roll(winner, 19), *rolls(loser, 10, 17)]
    return pits(winner, loser) + bursts + rounds


def long_race(name, winner, loser):
    return opening(f'snail "{name}" length 4', *sorted((winner, loser))) + long_dice(winner, loser)


def drivers(*names):
    """Gives each 2000 credits and a car, such as TamCar. Each car is slower than the last."""
    lines = []
    for index, name in enumerate(names):
        ratings = f"accel 7 top {220 - 30 * index} corner 4 grip 4 control 5"
        lines.append(f"<Marshal> !register {name} driver skill 60 races 100")
        lines.append(f"<Marshal> !register {name} car {name}Car {ratings}")
    return lines


def drag_race(*before_the_start, host="Marshal"):
    """A car race of Wren and Tam that needs no dice: the faster car wins at `!start`."""
    *entries, start = opening('car "Run" track straight', "Wren", "Tam", host=host)
    return [*entries, *before_the_start, start]


def when(text):
    """`20:00` is on 7 March 2026, and `03-14 20:00` a week later. Seconds may follow."""
    return datetime.fromisoformat(f"2026-{text}" if "-" in text else f"2026-03-07 {text}")


def timed(lines, step=2):
    """Each line with its time. They start at 20:00, and a `when` among them moves the clock."""
    at = when("20:00")
    for line in lines:
        if isinstance(line, datetime):
            at = line
        else:
            yield at, line
            at += timedelta(seconds=step)


def save(path, text, at):
    """A log that has no date in it is dated by its file's time."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    os.utime(path, (at.timestamp(), at.timestamp()))
    return path


def minecraft(path, *lines, user="Marshal"):
    """Saves a client's log. Saved again with more lines, it is that log grown longer."""
    chat = list(timed(lines))
    login = chat[0][0] - timedelta(minutes=1)
    text = f"[{login:%H:%M:%S}] [Render thread/INFO]: Setting user: {user}\n" + "".join(
        f"[{at:%H:%M:%S}] [Render thread/INFO]: [System] [CHAT] {line}\n" for at, line in chat
    )
    return save(path, text, chat[-1][0])


def discord(path, *lines, server=1, channel=1, accounts=None):
    """Saves a channel's export, with Avrae's dice.

    A speaker's account is their nickname in lower case, unless `accounts` gives another.
    """

    def member(nickname):
        account = (accounts or {}).get(nickname, nickname.lower())
        number = 10**17 + zlib.crc32(account.encode())
        return {"id": str(number), "name": account, "nickname": nickname, "isBot": False}

    messages = []
    for index, (at, line) in enumerate(timed(lines)):
        if said := _SAID.fullmatch(line):
            author, content, mentions = member(said[1]), said[2], []
        else:
            who, value, sides = _ROLLED.fullmatch(line).groups()
            author, mentions = _AVRAE, [member(who)]
            content = (
                f"<@{member(who)['id']}>  :game_die:\n"
                f"**Result**: 1d{sides} ({value})\n**Total**: {value}"
            )
        messages.append(
            {
                "id": str(10**18 + server * 10**9 + channel * 10**6 + index),
                "type": "Default",
                "timestamp": at.astimezone().isoformat(),
                "timestampEdited": None,
                "content": content,
                "author": author,
                "embeds": [],
                "mentions": mentions,
            }
        )
    export = {
        "guild": {"id": str(server), "name": f"Server {server}"},
        "channel": {"id": f"{server}0{channel}", "type": "GuildTextChat", "name": "track"},
        "messages": messages,
    }
    return save(path, json.dumps(export, indent=1), at)


def phpbb(path, *lines, first_post):
    """Saves a thread's page, with nothing in it to say which thread it is."""
    members, posts = {}, []
    for number, (at, line) in enumerate(timed(lines, step=60), first_post):
        if said := _SAID.fullmatch(line):
            who, content = said.groups()
        else:
            who, value, sides = _ROLLED.fullmatch(line).groups()
            content = f'<div class="dicebox">1d{sides} =&gt; {value} =&gt; {value}</div>'
        member = members.setdefault(who, len(members) + 2)
        profile = f"./memberlist.php?mode=viewprofile&amp;u={member}"
        posts.append(
            f'<div id="p{number}" class="post"><p class="author">by <strong>'
            f'<a href="{profile}">{who}</a></strong> &raquo; {at:%a %b %d, %Y %I:%M %p}</p>'
            f'<div class="content">{content}</div></div>\n'
        )
    footer = '<div id="page-footer">All times are UTC</div>'
    page = f"<!DOCTYPE html><html><head></head><body>\n{''.join(posts)}{footer}</body></html>\n"
    return save(path, page, at)
