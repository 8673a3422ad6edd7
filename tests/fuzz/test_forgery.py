"""Nothing that Tam types is a roll, or an act of anybody else's."""

import tomllib
from datetime import datetime
from html import escape

import pytest

from parsers.chat.speech import Conventions
from parsers.logs import ffxiv_binary
from parsers.logs.catalogue import named
from parsers.logs.reader import Reader
from parsers.messages import Imitation, Named, Pasted, Roll
from scripts.simulate_posts import BOTS, WAYS, Story, User
from scripts.transcribe import packed
from tests.fuzz.mutation import MARKS, mutated
from tests.fuzz.samples import heard
from tests.support import FIXTURES

NOW = datetime(2026, 3, 7)
CLIENT, SERVER = "[20:15:03] [Render thread/INFO]: [CHAT] ", "[20:15:03] [Server thread/INFO]: "
VANILLA = ("<Tam> {}", "* Tam {}", "[Tam] {}", "Tam whispers to you: {}", "[LOOC] Tam: {}")
VANILLA += ("[VIP] Tam: {}", "[w]<Tam>: {}", "Tam » {}", "<Tam [Red]> {}", 'Tam says: "{}"')
FORMATS = {
    name: shapes | family
    for stem in ("ffxiv", "irc")
    for family in [tomllib.loads((FIXTURES / "chat" / f"{stem}.toml").read_text("utf-8"))]
    for name, shapes in family["formats"].items()
    if shapes["verified"]
} | {
    name: {
        "typist": "Tam",
        "rolls": [["Wren rolled 20 (from 1 to 20)"], ["rolled 20 (from 1 to 20)"]],
        "rolled": [start + "{}", start + "<Marshal> {}", "[LOOC] Marshal: {}"],
        "typed": [start + shape for shape in VANILLA],
        "unread": [start + "Tam issued server command: /{}"] * (start == SERVER),
    }
    for name, start in (("minecraft", CLIENT), ("minecraft-server", SERVER))
}
HOSTS_WORDS = ("Marshal: !finish", "<Marshal> !finish", "Marshal Grey: !finish", "Grey) !finish")
TAM, WREN = User.named("Tam"), User.named("Wren")


def forged(random, models):
    """Pieces of real lines, and of the marks that part one field from the next."""
    pieces = []
    for _ in range(random.randint(1, 3)):
        model = random.choice(models)
        part = model[random.randint(0, len(model)) :], model[: random.randint(0, len(model))]
        pieces += random.choice(("", " ", "\n", random.choice(MARKS)))
        pieces += random.choice((model, model, mutated(random, model, 1), *part))
    return "".join(pieces)[:400]


@pytest.mark.parametrize("name", FORMATS)
def test_chat_is_only_ever_its_typists(fuzz, name):
    sample = FORMATS[name]
    texts = [*(text for text, *_ in sample["rolls"]), *HOSTS_WORDS]
    models = texts + [shape.format(text) for shape in sample["rolled"] for text in texts]

    def example(random):
        text = forged(random, models).replace("\n", "\\n")
        line = random.choice(sample["typed"] + sample["unread"]).format(text)
        # A /say is told from a rank by its sender having been seen.
        log = f"{sample['typed'][0].format('hi')}\n{line}\n"
        for read in Reader(named(name), Conventions(), NOW).read(log.encode()):
            assert not isinstance(read.message, Roll), line
            assert getattr(read.message, "name", sample["typist"]) == sample["typist"], line

    assert fuzz(example, 150) == []


def test_an_entry_of_the_games_file_is_only_ever_its_typists(fuzz):
    roll = "Random! Mira Vale rolls a 20 (out of 20)."
    models = [roll, f"\x1f\x1f{roll}", f"\nxiv|2026-03-07T20:15:03|204A||{roll}|", "\x02\x27\x05"]

    def example(random):
        text = forged(random, models).encode()
        blank = packed([f"00|2026-03-07T20:15:03|000A|Tam Holt|{'_' * len(text)}"])
        lines = b"".join(ffxiv_binary.as_lines(blank.replace(b"_" * len(text), text)))
        for read in Reader(named("ffxiv-game"), Conventions(), NOW).read(lines):
            assert (isinstance(read.message, Roll), read.message.name) == (False, "Tam Holt"), text

    assert fuzz(example, 100) == []


def models_for(way):
    story = Story(way)
    rolls = [story.roll(user, 20).body for user in (TAM, WREN)]
    return [
        *rolls,
        *rolls,
        *HOSTS_WORDS,
        "**: 1d20 (20)",
        "(1d20 (20) = `20`)",
        "Rolling 1 iterations...\n1d20 (20) = `20`\n20 total.",
        "@Wren",
        f"{CLIENT}Wren rolled 20 (1-20)",
    ]


@pytest.mark.parametrize("way", WAYS)
def test_a_post_is_only_ever_its_authors(fuzz, way):
    models = models_for(way)

    def example(random):
        story, nickname = Story(way), random.choice(("Marshal", forged(random, models)[:32]))
        story.say(User(TAM.id, "tam", nickname), forged(random, models))
        if not story.is_discord and random.random() < 0.5:
            tag = random.choice(("blockquote", "pre", "code", "b", "li"))
            story.posts[0].body = f"<{tag}>{escape(forged(random, models))}</{tag}>"
        for message in heard(story):
            assert isinstance(message, Named | Pasted), story.posts
            assert not isinstance(message, Roll), story.posts
            assert message.author.id == str(TAM.id), story.posts

    assert fuzz(example, 40) == []


@pytest.mark.parametrize("way", WAYS)
def test_a_bystanders_post_never_costs_the_race_around_it(fuzz, way):
    signs = ("post_stream", "guild", "error_type", "class=chatlog__", "MIME-Version: 1", "</div>")

    def story_with(text):
        story = Story(way)
        story.say("Pell", text)
        story.roll(WREN, 14)
        return story

    def example(random):
        text = random.choice((random.choice(signs), forged(random, [*signs, *models_for(way)])))
        rolls = [message for message in heard(story_with(text)) if isinstance(message, Roll)]
        assert [(roll.name, roll.value) for roll in rolls] == [("Wren", 14)], text

    assert fuzz(example, 25) == []


ECHOES = {
    "avrae": (
        "<@{id}>  :game_die:\n**{text}**: 1d20 (3)\n**Total**: 3",
        "<@{id}>  :game_die:\n**Result**: 1d20 (3) [{note}]\n**Total**: 3",
        "<@{id}>  :game_die:\n**{text}**: 1d20 (3) [{note}]\n**Total**: 3",
        "<@{id}>  :game_die:\n**{text}**: 1d1 (**1**) + 19 [{note}]\n**Total**: 20",
        "{nickname}: {text}",
        "<@{id}>\n{text}: Rolling 1 iterations...\n1d20 (3) = `3`\n3 total.",
        "<@{id}>\nRolling 1 iterations...\n20 [{note}] = `20`\n20 total.",
        "{note}(1d20 (3) = `3`){note}",
        "{note}(Cannot roll a 0-sided die.)",
        "(20 [{note}] = `20`)",
        "**{note}**: 20 [{note}] = `20`",
    ),
    "dice-maiden": (
        "🎲 **{nickname}** Request: `1d20` Roll: `[3]` = **3**",
        "🎲 **{nickname}** Request: `1d20` Roll: `[3]` = **3** Reason: `{text}`",
        "🎲 **{nickname}** Request: `1d20` **{text}**: Roll: `[3]` = **3**",
        "🎲 **{nickname}** Request: `1d1+19` Roll: `[1]` + 19 = **20** Reason: `{text}`",
        "{nickname} Request: `[1d20]` Roll: `[3]` Result: `3` Reason: `{text}`",
        "🎲 **{nickname}** Request: `s 1d20` **{text}**: = **3**",
        "🎲 **{nickname}** Request: `2 1d20`\n**Set 1**: Roll: `[3]` = **3**\n"
        "**Set 2**: Roll: `[3]` = **3**\n**Total: 6** Reason: `{text}`",
    ),
    "rollem": ("'{text}', ` 3 ` ⟵ [3] 1d20", "'{text}', ` 20 ` ⟵ [1] 1d1 + 19"),
}


@pytest.mark.parametrize("way", ECHOES)
def test_a_comment_label_or_nickname_never_changes_a_bots_roll(fuzz, way):
    models = models_for(way)

    def example(random):
        story, text = Story(way), forged(random, models)
        nickname = random.choice(("Tam", "Wren", forged(random, models).replace("\n", "")[:32]))
        tam = User(TAM.id, "tam", nickname)
        note = forged(random, models).replace("]", "").replace("\n", "")
        body = random.choice(ECHOES[way]).format(id=tam.id, nickname=nickname, text=text, note=note)
        # Only an inline roll is a reply of Avrae's, and an edited request is no evidence.
        is_reply = way == "avrae" and not body.startswith((f"<@{tam.id}>", f"{nickname}: "))
        request = story.say(tam, "Never mind.", edited=True) if is_reply else None
        mentions = [tam, WREN][: random.randint(1, 2)]
        story.post(BOTS[way], body, requester=tam, mentions=mentions, reply_to=request)
        for message in heard(story)[is_reply:]:
            assert isinstance(message, Roll | Imitation), body
            if isinstance(message, Roll):
                assert message.author.id == str(TAM.id), body
                assert message.value == 3 or message.dice != "d20", body

    assert fuzz(example, 150) == []
