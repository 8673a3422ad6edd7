"""A ruling as one line of text."""

from adjudicator.referee.rulings import Ruling


def ruling_line(ruling: Ruling, *, linked: bool = True) -> str:
    source = f"line {ruling.line}" if ruling.line else ruling.origin.via
    link = ruling.origin.link if linked else ""
    words = f"{ruling_words(ruling)}  {link}".rstrip()
    return f"{ruling.origin.at:%H:%M:%S}  {source:<9}  {ruling.rule:<3}  {words}"


def ruling_words(ruling: Ruling) -> str:
    verdict = f"Refused ({ruling.reason}): " if ruling.reason else ""
    return f"{'[Struck] ' if ruling.struck_by else ''}{verdict}{ruling.message}"
