"""A forum post's HTML as the lines that a reader sees, with quotes, code and dice told apart."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from parsers.text import plain
from parsers.threads.posts import LINK, MOST_LINES, Part, PartKind, Unreadable

DEPTH_LIMIT = 2000

_QUOTES = (
    "blockquote, q, aside.quote, aside.onebox, .ipsQuote, .bbCodeBlock--quote, "
    ".tablebg :is(.quotetitle, .quotecontent)"
)
_CODE = "pre, .codebox, .bbCodeBlock--code, .tablebg :is(.codetitle, .codecontent)"
# A cell is no line of its own, and the tables that we post hold players' names.
_UNREAD = "table, script, style, button, summary, .signature, .message-signature, .lightbox-wrapper"
_BLOCKS = frozenset("p div br hr li dd dt h1 h2 h3 h4 h5 h6 details section ul ol center".split())
# Marked as Markdown would, so that what is only shown, or is struck out, is no command.
_MARKS = {"code": "`"} | dict.fromkeys(("s", "del", "strike"), "~")
_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)")
_LEFT_OPEN = "p li dd dt td th tr option br hr img input link meta source wbr path use".split()


def parse(html: str) -> LexborHTMLParser:
    """The parser's time grows with the square of the depth, so that is counted first."""
    if html.count("<") > DEPTH_LIMIT:
        depth, opened = 0, Counter[str]()
        for closes, tag in _TAG.findall(html.lower()):
            step = -bool(opened[tag]) if closes else tag not in _LEFT_OPEN
            opened[tag] += step
            if (depth := depth + step) > DEPTH_LIMIT:
                raise Unreadable(f"its tags are nested over {DEPTH_LIMIT} deep")
    return LexborHTMLParser(html)


def is_selector(text: str) -> bool:
    try:
        LexborHTMLParser("").css(text)
    except SelectolaxError:
        return False
    return True


def parts(body: LexborNode, dice: Sequence[str], unread: Sequence[str] = ()) -> list[Part]:
    """`dice` has the selectors of what a dice add-on writes."""
    selectors: dict[PartKind | None, str] = {
        "item": "li",
        "code": _CODE,
        "dice": ", ".join(dice),
        "quote": _QUOTES,
        None: ", ".join((_UNREAD, *unread)),
    }
    kinds = {n.mem_id: kind for kind, css in selectors.items() if css for n in body.css(css)}
    lines: list[tuple[PartKind, list[str]]] = [("own", [])]
    for kind, text in _pieces(body, kinds):
        if text is None or kind != lines[-1][0]:
            lines.append((kind, []))
        lines[-1][1].append(text or "")
    found = (Part(kind, plain("".join(pieces))) for kind, pieces in lines)
    return [part for part in found if part.text][:MOST_LINES]


def _pieces(
    body: LexborNode, kinds: dict[int, PartKind | None]
) -> Iterator[tuple[PartKind, str | None]]:
    """Text in the order of reading, with None where a line ends."""
    stack: list[tuple[PartKind, LexborNode | str | None]] = [("own", body)]
    while stack:
        outer, node = stack.pop()
        if node is None or isinstance(node, str):
            yield outer, node
        elif node.is_text_node:
            first, *rest = _lines(node.text_content or "", outer)
            yield outer, first
            yield from ((outer, piece) for line in rest for piece in (None, line))
        elif node.tag == "img":
            alt = node.attributes.get("alt") or ""
            yield outer, alt if alt in (":game_die:", "🎲") else ""
        elif node.tag == "a" and node.mem_id not in kinds and not _is_name(node):
            yield outer, LINK * bool(node.text().strip())
        elif node.is_element_node and (kind := kinds.get(node.mem_id, outer)):
            is_quoted_dice = (kind, outer) == ("dice", "quote")
            kind = kind if outer in ("own", "item") or kind == "quote" else outer
            if kind == "dice":
                yield from ((kind, None), (kind, node.text(separator=" ")))
                continue
            mark = _MARKS.get(node.tag or "", "") if kind in ("own", "item") else ""
            edge = None if node.tag in _BLOCKS or kind != outer or is_quoted_dice else ""
            inside = (edge, mark, *node.iter(include_text=True), mark, edge)
            stack += ((kind, piece) for piece in reversed(inside) if piece != "")


def _is_name(link: LexborNode) -> bool:
    return link.text().lstrip().startswith("@") or "href" not in link.attributes


def _lines(text: str, kind: PartKind) -> list[str]:
    return text.split("\n") if kind == "code" else [text]
