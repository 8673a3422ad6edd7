import pytest

from tests.support import append


@pytest.mark.parametrize("command", ["!alias Gossip = Rumour", "!enter Gossip"])
def test_the_names_in_a_players_refused_command_are_not_stored(command, run, league, log, chat):
    append(log, f"{chat.opening('snail')}[20:05:00] [Render thread/INFO]: [CHAT] <Tam> {command}\n")
    assert "1 refused" in run("import", log, "--host", "Marshal").out
    assert b"Gossip" not in (league / "league.db").read_bytes()
