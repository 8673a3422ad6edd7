"""A ruling as one line of text."""

from adjudicator.referee.rulings import Ruling


def ruling_line(ruling: Ruling, file: str = "") -> str:
    source = f"line {ruling.line}" if ruling.line else ruling.origin.via
    verdict = f"Refused ({ruling.reason}): " if ruling.reason else ""
    struck = "[Struck] " if ruling.struck_by else ""
    where = f"{file} {source}" if file and ruling.line else source
    words = f"{struck}{verdict}{ruling.message}"
    return f"{ruling.origin.at:%H:%M:%S}  {where:<9}  {ruling.rule:<3}  {words}"
