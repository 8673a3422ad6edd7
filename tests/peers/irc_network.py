"""A real IRC server, client and dice bot on loopback, and people to talk in their channel."""

import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from tests.support import eventually

CHANNEL, BOT = "#race", "Dicey"
_LOOPBACK = "127.0.0.1"
_SECONDS_TO_ANSWER = 30
_PATH = os.pathsep.join((str(Path(sys.executable).parent), *os.get_exec_path(), "/usr/sbin"))
PROGRAMS = {
    name: shutil.which(name, path=_PATH) for name in ("ngircd", "weechat-headless", "supybot")
}

_SERVER = f"""
[Global]
Name = irc.test
Info = Test
Listen = {_LOOPBACK}
MotdPhrase = Hello
[Limits]
MaxConnectionsIP = 0
MaxNickLength = 20
MaxPenaltyTime = 0
[Options]
DNS = no
Ident = no
PAM = no
"""
# Its limits on flooding are lifted, since these players roll as fast as it answers.
_BOT = f"""
supybot.nick: {BOT}
supybot.networks: test
supybot.networks.test.servers: {_LOOPBACK}:{{port}}
supybot.networks.test.ssl: False
supybot.networks.test.channels: {CHANNEL}
supybot.reply.whenAddressedBy.chars: @
supybot.plugins: Games
supybot.plugins.Games: True
supybot.abuse.flood.command: False
supybot.protocols.irc.throttleTime: 0
supybot.drivers.poll: 0.05
"""


class Network(ExitStack):
    """Leaving it ends every process and connection that it started."""

    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self._people = {}

    def start(self):
        """Returns the client's log of the channel."""
        self._start_server()
        self._ear = self._connect("Onlooker")
        self._start_bot()
        return self._start_client()

    def join(self, nick):
        self._people[nick] = self._connect(nick)
        self._hear(nick, "JOIN")

    def rename(self, nick, new):
        self._people[new] = self._people.pop(nick)
        self._people[new].send(f"NICK {new}")
        self._hear(nick, "NICK")

    def say(self, nick, text):
        """Returns once the server has passed it on, so that everybody hears one order."""
        self._people[nick].send(f"PRIVMSG {CHANNEL} :{text}")
        self._hear(nick, "PRIVMSG")

    def roll(self, nick, dice):
        """The faces, as the bot gave them to the channel."""
        self.say(nick, f"@dice {dice}")
        answer = self._hear(BOT, "PRIVMSG").partition(f":{nick}: ")[2]
        return [int(face) for face in re.findall(r"\d+", answer)]

    def _hear(self, nick, command):
        return self._ear.wait_for(rf":{nick}!\S+ {command} ")

    def _connect(self, nick):
        link = self.enter_context(socket.create_connection(self._address, _SECONDS_TO_ANSWER))
        person = _Person(link, self.enter_context(link.makefile(encoding="utf-8")))
        person.send(f"NICK {nick}", f"USER player 0 * :{nick}")
        person.wait_for(r"\S+ 001 ")
        person.send(f"JOIN {CHANNEL}")
        person.wait_for(r"\S+ 366 ")
        return person

    def _start_server(self):
        """It is handed an open socket, as systemd would, so that nothing can take its port."""
        (settings := self.folder / "ngircd.conf").write_text(_SERVER)
        hand_over = ("sh", "-c", 'LISTEN_PID=$$ LISTEN_FDS=1 exec "$@" 3<&0 </dev/null', "sh")
        with socket.create_server((_LOOPBACK, 0)) as listener:
            self._address = listener.getsockname()
            self._run("server", *hand_over, PROGRAMS["ngircd"], "-nf", settings, stdin=listener)

    def _start_bot(self):
        (settings := self.folder / "bot.conf").write_text(_BOT.format(port=self._address[1]))
        self._run("bot", PROGRAMS["supybot"], "--allow-root", settings)
        self._hear(BOT, "JOIN")

    def _start_client(self):
        home, port = self.folder / "weechat", self._address[1]
        commands = (
            "/set logger.file.flush_delay 0",
            f"/server add test {_LOOPBACK}/{port} -nossl -notls -nicks=Scribe -autojoin={CHANNEL}",
            "/connect test",
        )
        options = ("--dir", home, "--plugins", "irc,logger", "--run-command", ";".join(commands))
        self._run("client", PROGRAMS["weechat-headless"], *options)
        self._hear("Scribe", "JOIN")
        log = home / "logs" / f"irc.test.{CHANNEL}.weechatlog"
        eventually(log.exists)
        return log

    def _run(self, name, *command, stdin=subprocess.DEVNULL):
        output = self.enter_context((self.folder / f"{name}.out").open("wb"))
        process = subprocess.Popen(
            command, cwd=self.folder, stdin=stdin, stdout=output, stderr=output
        )
        self.callback(process.wait)
        self.callback(process.kill)


class _Person:
    def __init__(self, link, lines):
        self._link, self._lines = link, lines

    def send(self, *lines):
        self._link.sendall("".join(f"{line}\r\n" for line in lines).encode())

    def wait_for(self, pattern):
        for line in self._lines:
            if re.match(pattern, line):
                return line
        raise ConnectionError(f"The server hung up before {pattern!r}")
