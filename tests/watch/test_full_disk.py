"""A real watcher, with a limit on the size of its files in place of a full disk."""

import sys

import pytest

from tests.support import append, eventually

if sys.platform != "linux":
    pytest.skip("Only Linux can limit another process.", allow_module_level=True)

from scripts.soak.process import Process


@pytest.mark.parametrize("is_full_at_first", [False, True])
def test_a_watcher_waits_for_room_and_loses_nothing(is_full_at_first, tmp_path, log, chat):
    append(log, chat.opening())
    with Process(tmp_path, "", "watch", log, "--host", "Marshal", "--json") as watcher:
        if not is_full_at_first:
            eventually(lambda: len(watcher.out) == 4)
        watcher.limit_files(0)
        append(log, chat.rolls(("Wren", 12)))
        watcher.must("say so", lambda: watcher.times_said("disk is full"))
        append(log, chat.rolls(("Tam", 5)))
        assert not watcher.reaches(lambda: len(watcher.out) > 4, 0.7)
        watcher.limit_files(None)
        watcher.must("carry on", lambda: len(watcher.out) == 6)
    assert (watcher.times_said("disk is full"), watcher.times_said("Traceback")) == (1, 0)


def test_a_single_look_does_not_wait(tmp_path, log, chat):
    append(log, chat.opening())
    with Process(tmp_path, "", "watch", log, "--host", "Marshal", "--once") as watcher:
        watcher.limit_files(0)
        assert (watcher.wait(), len(watcher.err)) == (1, 1)
