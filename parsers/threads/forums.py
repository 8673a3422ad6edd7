"""Where Invision, XenForo and phpBB put each thing on a thread's page."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace
from selectolax.lexbor import LexborNode

from parsers.text import plain
from parsers.threads import fancydice
from parsers.threads.posts import Platform, Unreadable


class Byline(NamedTuple):
    user_id: str
    name: str
    at: datetime | None
    """With no time zone if the page gives only the board's own time."""


class Forum(Struct, frozen=True, kw_only=True):
    platform: Platform
    post: str
    post_id: Callable[[LexborNode], str]
    """Gives text with the post's number in it, or else none."""
    byline: Callable[[LexborNode], Byline]
    body: str
    edit_mark: str
    dice: tuple[str, ...] = ()
    next_page: str
    this_page: str
    thread_id: re.Pattern[str]
    """In the page's own address."""
    own_address: str = "link[rel=canonical], meta[property='og:url']"
    private: str
    """Is on the page of a private conversation, which otherwise looks like a thread."""
    post_address: str
    """After the address of the thread's first page."""


def attribute(within: LexborNode, selector: str, name: str) -> str:
    found = within.css_first(selector)
    return (found.attributes.get(name) or "") if found else ""


def text(within: LexborNode, selector: str) -> str:
    found = within.css_first(selector)
    return plain(found.text()) if found else ""


def _marked_time(post: LexborNode) -> datetime | None:
    with suppress(ValueError):
        return datetime.fromisoformat(attribute(post, "time[datetime]", "datetime"))
    with suppress(ValueError, OverflowError, OSError):
        return datetime.fromtimestamp(int(attribute(post, "time[data-time]", "data-time")), UTC)
    return None


def _invision(post: LexborNode) -> Byline:
    with suppress(ValueError, LookupError, TypeError, OverflowError, OSError):
        data = json.loads(attribute(post, "[data-quotedata]", "data-quotedata"))
        at = datetime.fromtimestamp(int(data["timestamp"]), UTC)
        return Byline(str(data["userid"] or ""), str(data["username"]), at)
    profile = re.search(r"profile/(\d+)", attribute(post, ".cAuthorPane_author a", "href"))
    name = text(post, ".cAuthorPane_author")
    return Byline(profile[1] if profile else "", name, _marked_time(post))


def _xenforo(post: LexborNode) -> Byline:
    user_id = attribute(post, ":is(.message-user, .message-name) [data-user-id]", "data-user-id")
    return Byline(user_id.lstrip("0"), post.attributes.get("data-author") or "", _marked_time(post))


_PHPBB_DATES = ("%a %b %d, %Y %I:%M %p", "%a %b %d, %Y %H:%M", "%d %b %Y, %H:%M", "%Y-%m-%d %H:%M")
_PHPBB_ZONE = re.compile(r"times are UTC ?(?:([-+]) ?(\d\d?)(?::(\d\d))?)?(?: hours?)?( \[ ?DST)?")


_PHPBB_ID = re.compile(r"(?:p|post_content|profile)\d+")
_PHPBB_NAME = ":is(strong, .username, .username-coloured)"


def _phpbb_id(post: LexborNode) -> str:
    """A theme may move the id to an anchor inside or before the post, or keep only links to it."""
    if re.match(r"p\D*\d", post.id or ""):
        return post.id or ""
    before = post.prev
    while before and not before.is_element_node:
        before = before.prev
    marked = [*post.css("[id], a[name]"), *([before] if before and before.tag == "a" else [])]
    names = [node.attributes.get(key) or "" for node in marked for key in ("id", "name")]
    link = attribute(post, ":is(h3, .author) a[href*='#p']", "href")
    return next(filter(_PHPBB_ID.fullmatch, [*names, link.rpartition("#")[2]]), "")


def _phpbb_user(post: LexborNode, within: str) -> str:
    found = re.search(r"[?&]u=(\d+)", attribute(post, f"{within} a[href*=memberlist]", "href"))
    return found[1] if found else ""


def _phpbb_time(post: LexborNode, written: str) -> datetime | None:
    at = _marked_time(post)
    for shape in () if at else _PHPBB_DATES:
        with suppress(ValueError):
            at = datetime.strptime(written.strip(), shape)
    return at


def _prosilver(post: LexborNode) -> Byline:
    """Some themes name the author only beside the post, and leave the date in the byline."""
    line = text(post, ".author")
    by, mark, when = line.partition("»")
    name = text(post, f".author {_PHPBB_NAME}") or text(post, ".author a[href*=memberlist]")
    user = _phpbb_user(post, ".author")
    if not name and (name := text(post, ".postprofile :is(.username, .username-coloured)")):
        user = _phpbb_user(post, ".postprofile dt")
    at = _phpbb_time(post, when if mark else line)
    return Byline(user, name or by.removeprefix("by ").strip(), at)


def _subsilver(post: LexborNode) -> Byline:
    if len(post.css(".postauthor")) > 1:
        raise Unreadable(
            "this phpBB theme does not keep its posts apart. Choose prosilver as the board's style"
        )
    when = text(post, "td.gensmall > div:last-child").partition(": ")[2]
    user = _phpbb_user(post, "div.gensmall >")
    return Byline(user, text(post, ".postauthor"), _phpbb_time(post, when))


def board_zone(footer: str) -> tzinfo | None:
    """phpBB says at the foot of a page which zone its times are in."""
    if not (found := _PHPBB_ZONE.search(plain(footer))):
        return None
    sign, hours, minutes, summer = found.groups("")
    offset = timedelta(hours=int(hours or 0) % 15, minutes=int(minutes or 0))
    return timezone((-offset if sign == "-" else offset) + timedelta(hours=bool(summer)))


_PROSILVER = Forum(
    platform=Platform(
        name="phpbb", title="phpBB thread", dice=fancydice.read, kinds=(fancydice.KIND,)
    ),
    post=":is(div, article, section, li).post",
    post_id=_phpbb_id,
    byline=_prosilver,
    body="div.content",
    edit_mark="div.notice",
    dice=(fancydice.SELECTOR,),
    next_page=".pagination a[rel=next], .pagination .next a, .display-options a.right-box",
    this_page=".pagination li.active, .pagination > span > strong",
    thread_id=re.compile(r"[?&]t=(\d+)"),
    own_address="link[rel=canonical], h2 a[href*='viewtopic.php']",
    private=".post.pm",
    post_address="p={0}#p{0}",
)
FORUMS = (
    Forum(
        platform=Platform(name="invision", title="Invision thread"),
        post="article[id^=elComment_]",
        post_id=lambda post: post.id or "",
        byline=_invision,
        body="[data-role=commentContent]",
        edit_mark="span[data-excludequote]",
        next_page=".ipsPagination_next:not(.ipsPagination_inactive) a",
        this_page=".ipsPagination_active",
        thread_id=re.compile(r"topic/(\d+)"),
        private="[data-pagemodule=messaging], [data-quotedata*='\"messaging\"']",
        post_address="do=findComment&comment={}",
    ),
    Forum(
        platform=Platform(name="xenforo", title="XenForo thread"),
        post="article.message[data-content]",
        post_id=lambda post: post.attributes.get("data-content") or "",
        byline=_xenforo,
        body=".message-body .bbWrapper",
        edit_mark=".message-lastEdit",
        next_page="a.pageNav-jump--next",
        this_page=".pageNav-page--current",
        thread_id=re.compile(r"[./](\d+)/?$"),
        private="[data-template^=conversation], [data-content^=conversation]",
        post_address="post-{}",
    ),
    _PROSILVER,
    replace(
        _PROSILVER,
        post="table.tablebg:has(> tbody > tr > td > .postauthor)",
        byline=_subsilver,
        body="div.postbody",
        edit_mark="div.postbody ~ span.gensmall:not(.error), div.postbody ~ * .row3 > .gensmall",
        next_page="td.gensmall > b > strong ~ a[href*='start=']",
        this_page="td.gensmall > b > strong",
    ),
)
