"""The addresses of a forum's pages."""

import re
from urllib.parse import urlsplit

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
