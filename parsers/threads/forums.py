"""Reads a page of an Invision, XenForo or phpBB thread, saved or live."""

import json
import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from operator import attrgetter
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

from msgspec import Struct
from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser, LexborNode

from parsers.messages import Author
from parsers.text import plain
from parsers.threads import markup
from parsers.threads.catalogue import first_page, is_later_page, without_secrets
from parsers.threads.dice import FANCYDICE, FANCYDICE_BOX, read_fancydice
from parsers.threads.posts import (
    Foreign,
    Page,
    Platform,
    Thread,
    ThreadPost,
    Unreadable,
    content_of,
    in_utc,
    span,
)

# Where each forum puts each thing on a page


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
    if at := _marked_time(post):
        return at
    for shape in _PHPBB_DATES:
        with suppress(ValueError):
            return datetime.strptime(written.strip(), shape)
    return None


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
    platform=Platform(name="phpbb", title="phpBB thread", dice=read_fancydice, kinds=(FANCYDICE,)),
    post=":is(div, article, section, li).post",
    post_id=_phpbb_id,
    byline=_prosilver,
    body="div.content",
    edit_mark="div.notice",
    dice=(FANCYDICE_BOX,),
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


# Reading a page

LOGIN = (
    "the forum shows a login page in place of the thread. If that is for members only, log in "
    "with your browser, save its pages in a folder, and give that folder"
)

_KNOWN = "Discourse, Invision 4, XenForo 2 and phpBB 3 are read"
_UNKNOWN = f"it is no thread of a forum that is known. {_KNOWN}, and Discord's JSON exports"
_PRIVATE_ADDRESS = re.compile(r"/(?:messenger|conversations|direct-messages)/|ucp\.php")
_NOT_READ = f"and that forum is not read. Only {_KNOWN}"
_NO_POSTS = (
    "with no posts that can be read. Save a page of the thread itself, in the forum's default theme"
)
_AS_JSON = (
    "which holds few of its posts. Give the topic's address, or save that address with "
    ".json?print=true after it"
)
_POST_TAGS = ":is(div, article, section, li, tr, td, table, blockquote)"
_ANY_POST = re.compile(r"(?i)(?:^| )(?:post|message|comment|reply|topic|thread|forum)")
_LOGIN_TITLE = re.compile(r"(?i)\b(?:log|sign)[ -]?in\b")


class _Software(NamedTuple):
    """A forum program, as known by a page of its that cannot be read."""

    name: str
    sign: str
    posts: str
    advice: str = _NOT_READ


def _made_by(name: str) -> str:
    return f"meta[name=generator][content*='{name}' i]"


_SOFTWARE = (
    _Software("Discourse", _made_by("Discourse"), ".crawler-post, .topic-post", _AS_JSON),
    _Software("XenForo 1", "html#XenForo, .messageList .messageText", ".messageText"),
    _Software("XenForo 2", "html#XF", "article.message", _NO_POSTS),
    _Software(
        "vBulletin",
        f"{_made_by('vBulletin')}, #vbulletin_html, #vbulletin_css, [id^=post_message_]",
        "[id^=post_message_], .js-post",
    ),
    _Software(
        "Simple Machines (SMF)",
        f"{_made_by('SMF')}, #forumposts, a[href*='simplemachines.org'][title]",
        "#forumposts",
    ),
    _Software(
        "MyBB",
        f"{_made_by('MyBB')}, .post_body[id^=pid_], #copyright a[href*='mybb.com']",
        ".post_body",
    ),
    _Software(
        "ProBoards",
        f"{_made_by('ProBoards')}, script[src*='proboards.com'], link[href*='proboards.com']",
        "tr.post",
    ),
    _Software("NodeBB", f"{_made_by('NodeBB')}, [component='post/content']", "[component=post]"),
    _Software("Flarum", "#flarum-loading, #flarum-content", ".Post-body"),
    _Software("Vanilla", "body#vanilla_discussion_index, body.Vanilla", ".ItemComment"),
    _Software("Invision 3", "#ipboard_body, #ipbwrapper", ".post_block, .postcolor"),
    _Software("Invision", "body.ipsApp, [data-ips-hook]", "[id^=elComment_]", _NO_POSTS),
    _Software("phpBB 2", "span.postbody", "span.postbody"),
    _Software("phpBB", "body#phpbb, .copyright a[href*='phpbb.com']", ".postbody", _NO_POSTS),
)


def read_page(
    html: str, dice: Sequence[str], now: datetime, address: str = "", platform: str = ""
) -> Page:
    """The posts on a page, as any forum's or only as those of `platform`.

    A post with no date that can be read is dated `now`. A live page has an `address`.
    """
    root = markup.parse(html).root
    for forum in (forum for forum in FORUMS if platform in ("", forum.platform.name)):
        if root and (nodes := [n for n in root.css(forum.post) if n.css_first(forum.body)]):
            page = _Page(forum, root, now, address).read(nodes, dice)
            if page.entries and _is_cut_off(html.lower()):
                raise Unreadable("the page is cut off. Let it load, and save it again")
            if page.entries:
                return page
    problem = why_not_a_thread(html)
    # The page's own forum would be blamed for having no posts, when it was not even tried.
    is_untried = platform and root and any(root.css_first(f"{f.post} {f.body}") for f in FORUMS)
    raise Foreign(_UNKNOWN) if is_untried else problem


def _is_cut_off(html: str) -> bool:
    return "<body" in html and "</body" not in html and "</html" not in html


def why_not_a_thread(html: str) -> Unreadable:
    """What a page is instead. It is Foreign unless it has posts, or stands in for them."""
    page = markup.parse(html)
    software = next((each for each in _SOFTWARE if page.css_first(each.sign)), None)
    has_posts = bool(software and page.css_first(software.posts))
    if not has_posts and _is_login_page(page):
        if software and software.advice == _NOT_READ:
            return Unreadable(f"this is a login page of {software.name}, {_NOT_READ}")
        return Unreadable(f"{LOGIN}. Only {_KNOWN}")
    if not software:
        return Foreign(_UNKNOWN)
    problem = Unreadable if has_posts or software.advice == _AS_JSON else Foreign
    return problem(f"this is a page of {software.name}, {software.advice}")


def _is_login_page(page: LexborHTMLParser) -> bool:
    """Many a public page has a login bar, so it must be titled as one, or list nothing else."""
    if not page.css_first("input[type=password i]"):
        return False
    if (title := page.css_first("title")) and _LOGIN_TITLE.search(title.text()):
        return True
    classes = (node.attributes.get("class") or "" for node in page.css(f"{_POST_TAGS}[class]"))
    rows = Counter(found[0].strip() for found in map(_ANY_POST.search, classes) if found)
    return max(rows.values(), default=0) < 2


class _Page:
    def __init__(self, forum: Forum, root: LexborNode, now: datetime, address: str) -> None:
        self._forum = forum
        self._root = root
        self._now = now
        self._address = without_secrets(address)
        self._zone = board_zone(text(root, "#page-footer, p.datetime"))
        own = attribute(root, forum.own_address, "href")
        self._own = urljoin(address, own or attribute(root, forum.own_address, "content"))
        # The address that was fetched is surer than the one that the page gives itself.
        firsts = list(map(first_page, filter(None, (address, self._own)))) or [""]
        self._first = next(filter(forum.thread_id.search, firsts), firsts[0])
        scheme, host, *_ = urlsplit(firsts[0])
        site = f"{scheme}://{host}" if scheme in ("http", "https") else ""
        found = forum.thread_id.search(self._first)
        self._thread = Thread(forum.platform.name, found[1] if found else self._first, site)

    def read(self, nodes: list[LexborNode], dice: Sequence[str]) -> Page:
        root = self._root
        if root.css_first(self._forum.private) or _PRIVATE_ADDRESS.search(self._own):
            raise Foreign("this is a private conversation, and only a public thread counts")
        posts = {post.id: post for node in nodes if (post := self._post(node, dice))}
        entries, number = sorted(posts.values(), key=attrgetter("id")), self._number()
        following = attribute(root, f"link[rel=next], {self._forum.next_page}", "href")
        is_paged = bool(following or root.css_first(f"link[rel=prev], {self._forum.this_page}"))
        thread = self._thread
        if entries and not (thread.id or is_paged):  # With no address, its first post tells it.
            thread = Thread(thread.platform, f"post {entries[0].id}", thread.site)
        first, last = span(entries[number > 1 :])  # Some forums show the first post on every page.
        return Page(
            thread=thread,
            entries=entries,
            covers=(0 if number == 1 else first, last),
            number=number,
            is_open=not following,
            is_paged=is_paged,
            next=following and urljoin(self._address, following),
            resume=self._address,
            first=self._first if number > 1 or is_later_page(self._address) else "",
        )

    def _number(self) -> int:
        shown = text(self._root, self._forum.this_page)
        found = re.search(r"page[-/=](\d{1,6})\b", self._own) or re.fullmatch(r"(\d{1,6})", shown)
        return int(found[1]) if found else int(bool(self._own) and not is_later_page(self._own))

    def _post(self, node: LexborNode, dice: Sequence[str]) -> ThreadPost | None:
        forum, body = self._forum, node.css_first(self._forum.body)
        if not body:
            return None
        parts = markup.parts(body, (*forum.dice, *dice), [forum.edit_mark])
        is_edited = any(mark.text().strip() for mark in node.css(forum.edit_mark))
        body.decompose()  # So that no name, time or id in a quote is taken for the post's own.
        if not (found := re.search(r"\d{1,18}", forum.post_id(node))):
            return None
        user_id, name, written = forum.byline(node)
        at = self._when(written)
        name, site = name.strip() or "a guest", self._thread.site.partition("//")[2]
        return ThreadPost(
            id=int(found[0]),
            author=Author(f"{forum.platform.name} {site}".strip(), user_id, name, name),
            at=at or self._now,
            is_dated=at is not None,
            content=content_of(parts),
            parts=parts,
            link=self._link(found[0]),
            edited=is_edited,
        )

    def _when(self, at: datetime | None) -> datetime | None:
        """A live deadline is kept in UTC, so a time in an unknown zone is no use to it."""
        zone = (at.tzinfo if at else None) or self._zone
        return in_utc(at.replace(tzinfo=zone)) if at and (zone or not self._address) else None

    def _link(self, post_id: str) -> str:
        first, ending = self._first, self._forum.post_address.format(post_id)
        if "=" in ending:
            return f"{first}{'&' if '?' in first else '?'}{ending}"
        return f"{first.rstrip('/')}/{ending}"
