"""Small files in the shape of real exports and pages, and other shapes of the same kinds."""

import pytest

from adjudicator.errors import BadInput
from adjudicator.settings.model import Reading
from adjudicator.sources.threads import read_threads
from parsers.chat.speech import Conventions
from parsers.messages import Roll
from parsers.threads import catalogue
from parsers.threads.posts import Unreadable
from scripts.simulate import START
from scripts.simulate_posts import WAYS, Story, saved
from tests.support import FIXTURES, append
from tests.threads.support import refusals, rolls

CASES = FIXTURES / "cases" / "chat"
LOGIN_BAR = '<form><input name="login"><input type="password"></form>'


@pytest.mark.parametrize(
    ("name", "counted", "refused"),
    [
        ("discord-avrae-inline", ["Wren 14", "Tam 12"], []),
        ("discord-avrae-inline-comment", ["Wren 14"], []),
        ("discord-avrae-rr", ["Wren 14"], ["not-due"] * 2),
        ("discord-maiden-semicolon", ["Wren 14"], ["not-due"]),
        ("discord-maiden-simple", ["Wren 14"], []),
        ("discord-rollem-next", ["Wren 14"], []),
        ("discourse-system-edit", ["Wren 14"], []),
        ("discourse-wrong-request", ["Tam 2"], ["wrong-die"]),
    ],
)
def test_real_rolls_count_and_nobody_is_accused(name, counted, refused, run):
    report = run("audit", CASES / f"{name}.json", "--json").json
    assert (rolls(report), [reason for _, reason in refusals(report)]) == (counted, refused)
    assert not {"typed imitation", "edited post"} & {each["kind"] for each in report["findings"]}


@pytest.mark.parametrize("name", ["discord-maiden-2020", "discord-rollem-spoiler"])
def test_a_whole_race_is_read(name, run):
    report = run("audit", CASES / f"{name}.json", "--json").json
    results = [(row["place"], row["racer"]) for row in report["races"][0]["results"]]
    assert (results, report["refused"]) == ([(1, "Pemberly"), (2, "Quillon")], [])


def test_a_drivers_two_dice_are_one_roll():
    (thread,) = read_threads([CASES / "discord-2d20.json"], Reading(), ())
    (roll,) = (x.message for x in thread.read(Conventions())[1] if isinstance(x.message, Roll))
    assert (roll.name, roll.value, roll.dice, roll.faces) == ("Jax", 28, "2d20", (11, 17))


def posts_in(html):
    page = catalogue.read(html.encode(), "a.html", (), START)
    return page, [entry.read(page.thread) for entry in page.entries]


def test_a_phpbb_theme_with_an_anchor_in_each_post(run):
    assert "3 posts" in run("check", CASES / "phpbb-theme-anchor.html").out


WHO = '<a href="memberlist.php?mode=viewprofile&amp;u=5" class="username">Wren</a>'
WHEN = "Mon Mar 02, 2026 8:11 pm"
BYLINE, BODY = f'<p class="author">by {WHO} » {WHEN}</p>', '<div class="content">!join</div>'


@pytest.mark.parametrize(
    "post",
    [
        f'<div class="post"><a name="p11"></a>{BYLINE}{BODY}</div>',
        f'<a id="p11"></a> <div class="post">{BYLINE}{BODY}</div>',
        f'<article class="post" id="p11"><span class="author">by {WHO} » {WHEN}</span>'
        f"{BODY}</article>",
        f'<div class="post"><div id="post_content11">{BYLINE}{BODY}</div></div>',
        f'<div class="post"><h3><a href="?p=11#p11">Re</a></h3>{BYLINE}{BODY}</div>',
        f'<div class="post" id="p11"><dl class="postprofile"><dt>{WHO}</dt></dl>'
        f'<p class="author">{WHEN}</p>{BODY}</div>',
    ],
)
def test_themes_that_derive_from_prosilver(post):
    _, (found,) = posts_in(f"<html><body>{post}</body></html>")
    author = found.author
    assert (found.id, author.id, author.nickname, found.content) == (11, "5", "Wren", "!join")
    assert f"{found.at:%F %R}" == "2026-03-02 20:11"


def subsilver(number, body, after=""):
    return (
        f'<table class="tablebg"><tr><td><a name="p{number}"></a><b class="postauthor">Wren</b>'
        '</td><td><table><tr><td class="gensmall"><div><b>Post subject:</b> Re: Cup</div>'
        f"<div><b>Posted:</b> {WHEN}&nbsp;</div></td></tr></table></td></tr>"
        f'<tr><td></td><td><table><tr><td><div class="postbody">{body}</div>'
        f'<div class="postbody"><br>_________________<br>!retire</div>{after}</td></tr></table>'
        f'</td></tr><tr><td></td><td><div class="gensmall">{WHO}</div></td></tr></table>'
    )


def test_subsilver():
    quote = '<div class="quotetitle">Tam wrote:</div><div class="quotecontent">!pit</div>'
    page, (first, second) = posts_in(
        '<html><body><table><tr><td class="gensmall"><b><a href="?t=7">1</a>, <strong>2</strong>, '
        '<a href="?t=7&amp;start=20">3</a></b></td></tr></table>'
        + subsilver(11, f"{quote}!join")
        + subsilver(12, "Hello", '<span class="gensmall">Last edited by Wren</span>')
        + "</body></html>"
    )
    assert (page.number, page.next) == (2, "?t=7&start=20")
    assert first.parts == [("quote", "Tam wrote:"), ("quote", "!pit"), ("own", "!join")]
    assert (first.id, first.author.id, f"{first.at:%F %R}") == (11, "5", "2026-03-02 20:11")
    assert (first.edited, second.edited) == (False, True)


def test_a_theme_that_runs_its_posts_together_is_refused():
    one_table = (subsilver(11, "a") + subsilver(12, "b")).replace(
        '</table><table class="tablebg">', ""
    )
    with pytest.raises(Unreadable, match="prosilver"):
        posts_in(f"<html><body>{one_table}</body></html>")


@pytest.mark.parametrize(
    ("page", "words"),
    [
        (CASES / "discourse-saved-page.html", ("Discourse", ".json")),
        (CASES / "xenforo1-with-login-bar.html", ("XenForo 1", "not read")),
        ('<div id="post_message_5">!join</div>', ("vBulletin", "not read")),
        ('<div id="forumposts"><div class="post">!join</div></div>', ("SMF", "not read")),
        ('<div class="post_body" id="pid_5">!join</div>', ("MyBB", "not read")),
        (
            '<script src="//storage.proboards.com/a.js"></script><table><tr class="post"></table>',
            ("ProBoards", "not read"),
        ),
        ('<body id="phpbb"><div class="postbody">!join</div>', ("phpBB", "default theme")),
        ('<div class="comment">a</div><div class="comment">b</div>', ("no thread of a forum",)),
    ],
)
def test_a_public_page_with_a_login_bar_is_no_login_page(page, words, run, tmp_path):
    if isinstance(page, str):
        page = append(tmp_path / "a.html", f"<html>{page}{LOGIN_BAR}</html>")
    said = run("audit", page, fails=True).err.partition(".html: ")[2]
    assert all(word in said for word in words) and "login" not in said


@pytest.mark.parametrize(
    "page",
    [
        '<body id="phpbb"><div class="message">Log in to view this forum.</div>',
        '<title>Sign in</title><li class="forum-link">A</li><li class="forum-link">B</li>',
        '<meta name="generator" content="Discourse 3.4">',
        '<meta name="generator" content="vBulletin 4.2">',
    ],
)
def test_a_login_page_is_called_one(page, run, tmp_path):
    path = append(tmp_path / "a.html", f"<html>{page}{LOGIN_BAR}</html>")
    assert "login page" in run("audit", path, fails=True).err


@pytest.mark.parametrize("way", ["avrae", "discobot", "fancydice", "xenforo add-on"])
@pytest.mark.parametrize("platform", catalogue.NAMES)
def test_a_named_platform_is_the_only_one_tried(way, platform, tmp_path):
    story = Story(way)
    story.open()
    ((name, text),) = saved(WAYS[way], story.posts).items()
    paths = [append(tmp_path / name, text)]
    if platform == WAYS[way]:
        assert len(read_threads(paths, Reading(), paths, platform)[0].entries) == 4
    else:
        with pytest.raises(BadInput, match=f"no public posts in the {platform} format"):
            read_threads(paths, Reading(), paths, platform)


def test_a_named_platform_overrules_a_guess():
    story = Story("fancydice")
    story.open()
    (page,) = saved("phpbb", story.posts).values()
    stray = '<article id="elComment_1"><div data-role="commentContent">An advert</div></article>'
    data = page.replace("<body>", f"<body>{stray}").encode()
    pages = [catalogue.read(data, "a.html", (), START, platform) for platform in ("", "phpbb")]
    assert [(p.thread.platform, len(p.entries)) for p in pages] == [("invision", 1), ("phpbb", 4)]


def test_a_format_that_is_given_overrules_the_guess(run):
    page = CASES / "phpbb-theme-anchor.html"
    assert "3 posts" in run("check", page, "--format", "phpbb").out
    assert "no public posts" in run("check", page, "--format", "xenforo", fails=True).err


def test_a_drivers_two_d20_may_come_in_one_roll(run):
    report = run("audit", CASES / "discord-2d20.json", "--full").out
    assert "45 + 28 = 73" in report
    assert "Jax can race, with a total skill of 73" in report
