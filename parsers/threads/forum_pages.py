"""Reads one page of a thread, saved or live, from any of the forums that we know."""

import re
from collections.abc import Sequence
from datetime import datetime
from operator import attrgetter
from urllib.parse import urljoin, urlsplit

from selectolax.lexbor import LexborNode

from parsers.messages import Author
from parsers.threads import markup
from parsers.threads.addresses import first_page, is_later_page, without_secrets
from parsers.threads.forums import FORUMS, Forum, attribute, board_zone, text
from parsers.threads.posts import Foreign, Page, Post, Thread, Unreadable, in_utc, span

LOGIN = (
    "the forum shows a login page in place of the thread. If that is for members only, log in "
    "with your browser, save its pages in a folder, and give that folder"
)

_KNOWN = "Discourse, Invision, XenForo and phpBB are read"
_UNKNOWN = f"it is no thread of a forum that is known. {_KNOWN}, and Discord's JSON exports"
_PRIVATE_ADDRESS = re.compile(r"/(?:messenger|conversations|direct-messages)/|ucp\.php")
_DISCOURSE = "this is a Discourse page, which holds few of its posts. Give the topic's address"


def read(html: str, dice: Sequence[str], now: datetime, address: str = "") -> Page:
    """A post with no date that can be read is dated `now`. A live page has an `address`."""
    root = markup.parse(html).root
    for forum in FORUMS:
        if root and (nodes := [n for n in root.css(forum.post) if n.css_first(forum.body)]):
            if _is_cut_off(html.lower()):
                raise Unreadable("the page is cut off. Let it load, and save it again")
            page = _Page(forum, root, now, address).read(nodes, dice)
            if page.entries:
                return page
    raise why_not_a_thread(html)


def _is_cut_off(html: str) -> bool:
    return "<body" in html and "</body" not in html and "</html" not in html


def why_not_a_thread(html: str) -> Unreadable:
    if re.search(r"""(?i)type=["']?password""", html):
        return Unreadable(f"{LOGIN}. Only {_KNOWN}")
    return Unreadable(_DISCOURSE) if 'content="Discourse' in html else Foreign(_UNKNOWN)


class _Page:
    def __init__(self, forum: Forum, root: LexborNode, now: datetime, address: str) -> None:
        self._forum = forum
        self._root = root
        self._now = now
        self._address = without_secrets(address)
        self._zone = board_zone(text(root, "#page-footer"))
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
        return Page(
            thread=self._thread,
            entries=entries,
            covers=span(entries[number > 1 :]),  # Some forums show the first post on every page.
            number=number,
            is_open=not following,
            is_paged=bool(following or root.css_first(f"link[rel=prev], {self._forum.this_page}")),
            next=following and urljoin(self._address, following),
            resume=self._address,
            first=self._first if number > 1 or is_later_page(self._address) else "",
        )

    def _number(self) -> int:
        shown = text(self._root, self._forum.this_page)
        found = re.search(r"page[-/=](\d{1,6})\b", self._own) or re.fullmatch(r"(\d{1,6})", shown)
        return int(found[1]) if found else int(bool(self._own) and not is_later_page(self._own))

    def _post(self, node: LexborNode, dice: Sequence[str]) -> Post | None:
        forum, body = self._forum, node.css_first(self._forum.body)
        found = re.search(r"\d{1,18}", node.attributes.get(forum.id_attribute) or "")
        if not (found and body):
            return None
        parts = markup.parts(body, (*forum.dice, *dice), [forum.edit_mark])
        is_edited = any(mark.text().strip() for mark in node.css(forum.edit_mark))
        body.decompose()  # So that no name or time in a quote is taken for the post's own.
        user_id, name, written = forum.byline(node)
        at = self._when(written)
        name, site = name.strip() or "a guest", self._thread.site.partition("//")[2]
        return Post(
            id=int(found[0]),
            author=Author(f"{forum.platform.name} {site}".strip(), user_id, name, name),
            at=at or self._now,
            is_dated=at is not None,
            content="\n".join(part.text for part in parts),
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
