"""Exports, topics, pages and the Discord API's answers, damaged."""

import json
from contextlib import suppress
from functools import cache

import msgspec
import pytest

from parsers.chat.speech import Conventions
from parsers.threads import discord
from parsers.threads.posts import Unreadable
from parsers.threads.reader import ThreadReader
from scripts.simulate import START
from scripts.simulate_posts import WAYS, Story, discord_message, saved
from tests.fuzz import samples
from tests.fuzz.mutation import mutated, mutated_bytes, mutated_json, redated


@cache
def posts_of(way):
    return Story(way).retell(samples.race("snail")).posts[:10]


def damaged(random, text):
    if text.startswith(("{", "[")) and random.random() < 0.9:
        document = json.loads(text)
        for _ in range(random.randint(1, 3)):
            document = mutated_json(random, document)
        text = json.dumps(document)
    else:
        text = mutated(random, text, 12)
    data = (redated(random, text) if random.random() < 0.15 else text).encode()
    return mutated_bytes(random, data) if random.random() < 0.1 else data


@pytest.mark.parametrize("way", WAYS)
def test_a_damaged_thread_is_read_or_refused(fuzz, attempt, tmp_path, way):
    ((name, text),) = saved(WAYS[way], posts_of(way)).items()
    path = tmp_path / name

    def example(random):
        path.write_bytes(damaged(random, text))
        if attempt("check", path, naming=name).status == 0:
            attempt("audit", path, "--full", naming=name)
            if random.random() < 0.3:
                attempt("import", path, "--host", "marshal", naming=name)

    assert fuzz(example, 6) == []


def test_a_damaged_answer_from_discord_is_read_or_refused(fuzz):
    channel = discord.channel("1", "2")

    def example(random):
        posts = posts_of(random.choice(("avrae", "dice-maiden", "rollem")))
        data = damaged(random, json.dumps(list(map(discord_message, posts))))
        with suppress(Unreadable, msgspec.DecodeError):
            read = discord.read_api(data, channel, START, lambda _: None)
            lines = ThreadReader(channel, Conventions()).read(read)
            assert all(1 <= line.number <= len(read) for line in lines)

    assert fuzz(example, 100) == []
