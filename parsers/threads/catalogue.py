"""The list of platforms, and how a saved file or an address is recognised as one of theirs."""

import re
from collections.abc import Sequence
from datetime import datetime
from urllib.parse import urlsplit

import msgspec

from parsers.chat.wordings import TemplateError
from parsers.text import decode
from parsers.threads.posts import Foreign, Page, Platform, Unreadable

NAMES = ("discord", "discourse", "invision", "xenforo", "phpbb")
SUFFIXES = (".json", ".html", ".htm", ".xhtml", ".mhtml", ".mht")
EXPORT_LIMIT, PAGE_LIMIT = 256 * 10**6, 32 * 10**6

_JSON = re.compile(rb'\s*\{.*?"(?:guild|post_stream|error_type)"\s*:', re.DOTALL)
_HTML = re.compile(
    rb"\s*(?:<!--.*?-->\s*)*+<(?:!doctype |\?xml |html[ >]|head>|body[ >]|article |div )",
    re.I | re.S,
)
_WEB_ARCHIVE = re.compile(rb"(?:[\w-]+:.*\n)+?MIME-Version: ")
_NO_PROOF = re.compile(rb"\W*AuthorID\W+Author\W+Date|=+\s+Guild: ")
# A key and a tag, since a player can type the bare words.
_TOPIC = re.compile(rb'"post_stream"\s*:')
_HTML_EXPORT = re.compile(rb'<div class="?chatlog__')
_EXPORT_AS_JSON = (
    "this export cannot prove who rolled. In DiscordChatExporter, export the channel as JSON"
)
_NOT_OURS = "this is not JSON from DiscordChatExporter or from Discourse"
_BEFORE_ANY_SIGN = 64
_PART = re.compile(r" ?\[part (\d+)\]")


def platform(name: str) -> Platform:
    if name == "discord":
        from parsers.threads.discord import PLATFORM

        return PLATFORM
    from parsers.threads import discourse, forums

    return next(
        p for p in (discourse.PLATFORM, *(f.platform for f in forums.FORUMS)) if p.name == name
    )


def is_thread(opening: bytes, name: str) -> bool:
    """An export that is being rewritten may not have got as far as any sign."""
    if is_named_as_one(name) and opening.lstrip()[:1] in b"{[<":
        return True
    return any(sign.match(opening) for sign in (_JSON, _HTML, _WEB_ARCHIVE, _NO_PROOF))


def is_named_as_one(name: str) -> bool:
    return name.lower().removesuffix(".gz").endswith(SUFFIXES)


def check_selector(selector: str) -> None:
    from parsers.threads.markup import is_selector

    if not is_selector(selector):
        raise TemplateError("it is no CSS selector")


def without_part(name: str) -> str:
    return _PART.sub("", name)


def read(
    data: bytes,
    name: str,
    dice: Sequence[str],
    saved_at: datetime,
    platform: str = "",
    encoding: str = "",
) -> Page:
    """The posts in a saved file. Raises Unreadable.

    `dice` has the league's own selectors. A `platform`, one of NAMES, overrules any guess.
    """
    try:
        return _read(data, name, dice, saved_at, platform, encoding)
    except Foreign as problem:
        if not platform:
            raise
        raise Foreign(
            f"it has no public posts in the {platform} format. Name another, or leave out --format"
        ) from problem


def _read(
    data: bytes, name: str, dice: Sequence[str], saved_at: datetime, forced: str, encoding: str
) -> Page:
    opening = data[:65536]
    looks_like_json = opening.lstrip()[:1] in b"{["
    is_json = looks_like_json and forced in ("", "discord", "discourse")
    looks_like_export = b'"guild"' in opening and not _TOPIC.search(opening)
    is_export = is_json and (forced == "discord" if forced else looks_like_export)
    if len(data) > (limit := EXPORT_LIMIT if is_export else PAGE_LIMIT):
        advice = ". Export it in parts, with --partition 100mb" * is_export
        raise Unreadable(f"it is over {limit // 10**6} MB{advice}")
    if not is_json:
        if forced in ("", "discord") and (_NO_PROOF.match(opening) or _HTML_EXPORT.search(data)):
            raise Unreadable(_EXPORT_AS_JSON)
        from parsers.threads import forums

        return forums.read_page(decode(_unpacked(data), encoding), dice, saved_at, platform=forced)
    try:
        if is_export:
            from parsers.threads import discord

            part = _PART.search(name)
            return discord.read_export(data, int(part[1]) if part else 1)
        from parsers.threads import discourse

        return discourse.read(decode(data), dice)
    except msgspec.ValidationError as error:
        if b'"error_type"' in opening:
            raise Unreadable("it holds the forum's refusal. Log in, and save it again") from None
        if looks_like_export if is_export else b'"post_stream"' in opening:
            raise Unreadable(f"it is not as the program wrote it ({error})") from None
        raise Foreign(_NOT_OURS) from None
    except (msgspec.DecodeError, UnicodeError, RecursionError, OverflowError) as error:
        if not _JSON.match(opening) and len(data) > _BEFORE_ANY_SIGN:
            raise Foreign(_NOT_OURS) from None
        raise Unreadable(
            f"it is cut off or damaged ({error}). Let the export finish, or make it again"
        ) from None


def _unpacked(data: bytes) -> bytes:
    """A browser's "single file" is a mail, whose first part is the page."""
    if not _WEB_ARCHIVE.match(data):
        return data
    import email

    parts = email.message_from_bytes(data).walk()
    page = next(
        (p.get_payload(decode=True) for p in parts if p.get_content_subtype() == "html"), b""
    )
    return page if isinstance(page, bytes) else b""


# The addresses of a forum's pages.

_PAGE_IN_PATH = re.compile(r"/(?:page[-/]\d+|post-\d+|unread|latest)/?$")
_LATER_PAGE = re.compile(r"(?:page[-/=]|start=|[?&]p=|post-|comment=)[1-9]|/(?:unread|latest)$")
_SECRET_PARAMETER = re.compile(r"(?i)(?:s|sid|\w*(?:key|token|hash|sess|auth|pass)\w*)=")
_PAGE_PARAMETER = re.compile(r"(?:page|start|f|p|hilit|do|comment|tab|view)=")


def is_later_page(address: str) -> bool:
    return bool(_LATER_PAGE.search(address))


def without_secrets(address: str) -> str:
    """A forum puts the reader's session in its links."""
    return _without(address, _SECRET_PARAMETER)


def first_page(address: str) -> str:
    """Invision and XenForo may have the whole path in the query."""
    return _PAGE_IN_PATH.sub("/", _without(without_secrets(address), _PAGE_PARAMETER))


def _without(address: str, unwanted: re.Pattern[str]) -> str:
    parts = urlsplit(address)
    query = "&".join(pair for pair in parts.query.split("&") if not unwanted.match(pair))
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], query=query, fragment="").geturl()
