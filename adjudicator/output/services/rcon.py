"""Says in the game what the host would otherwise paste, for those who run the server."""

import json
import re
from collections import deque
from collections.abc import Callable, Sequence

from mctools import RCONClient
from mctools.errors import MCToolsError

from adjudicator.net import Disconnected, Failure, TryLater
from adjudicator.output import paste
from adjudicator.output.services.posting import Poster
from adjudicator.output.views import News, Reminder, Scenes

PORT = 25575
TIMEOUT_SECONDS = 5

_HOST = re.compile(r"([\w-]{1,63}\.)*[\w-]{1,63}\.?")
_MOST_QUEUED = 4


class RconServer:
    """A Minecraft server's remote console."""

    name = "RCON"

    def __init__(self, rcon_address: str, rcon_password: str) -> None:
        host, _, port = rcon_address.partition(":")
        if not _HOST.fullmatch(host) or (port and not (port.isdecimal() and 0 < int(port) < 65536)):
            raise Disconnected(f"the address should be like localhost:{PORT}")
        self._host, self._port, self._password = host, int(port or PORT), rcon_password
        self._client: RCONClient | None = None

    def tell(self, line: str) -> None:
        text = json.dumps({"text": line, "color": "gold"}, ensure_ascii=False)
        try:
            if self._client is None:
                self._client = RCONClient(self._host, self._port, timeout=TIMEOUT_SECONDS)
                self._client.login(self._password)
            if self._client.is_authenticated():
                self._client.command(f"tellraw @a {text}")
                return
        except (OSError, MCToolsError):
            failure: Failure = TryLater(
                "the server does not answer. Check enable-rcon and the address"
            )
        except Exception:  # The library reads whatever comes back as a packet, unchecked.
            failure = TryLater("what answers there is not RCON. Check the address and rcon.port")
        else:
            failure = Disconnected("the password is not rcon.password in server.properties")
        self.close()
        raise failure

    def close(self) -> None:
        if self._client:
            self._client.proto.sock.close()
        self._client = None


class ChatPoster(Poster):
    """Posts paste lines to the game's chat. Old lines give way to new, and none is stored."""

    def __init__(self, server: RconServer, notify: Callable[[str], None]) -> None:
        super().__init__(server.name, 0.2, notify)
        self._server = server
        self._lines: deque[str] = deque(maxlen=_MOST_QUEUED)
        self._unsent: str | None = None
        self._has_looked = False

    def __exit__(self, *_: object) -> None:
        super().__exit__()
        self._server.close()

    def show(self, news: Sequence[News], scenes: Scenes) -> None:
        if self._has_looked:
            lines = [line for item in news if (line := _line_for(item))]
        else:
            lines = [s.paste for s in scenes() if s.race and s.race.sheet.is_live]
        self._has_looked = True
        for line in lines:
            self._queue(line)

    def remind(self, reminder: Reminder) -> None:
        self._queue(reminder.line)

    def _queue(self, line: str) -> None:
        if line not in self._lines:
            self._lines.append(line)
            self._news.set()

    def post(self) -> None:
        while self._unsent or self._lines:
            self._unsent = self._unsent or self._lines.popleft()
            self._server.tell(self._unsent)
            self._unsent = None


def _line_for(news: News) -> str | None:
    """A refusal is told at once, since nobody has to paste it."""
    is_refusal = news.ruling.reason and news.is_public and not news.is_retried
    return news.paste or (paste.answer_line(news.ruling) if is_refusal else None)
