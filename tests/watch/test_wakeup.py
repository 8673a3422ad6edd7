from adjudicator.watch.watcher import Wakeup
from tests.support import append, eventually


def test_a_change_with_no_call_means_polling_until_calls_come_again(log):
    with Wakeup([log.parent]) as wakeup:
        wakeup.wait(0)
        assert wakeup.is_reliable
        wakeup.note_change()
        wakeup.wait(0)
        assert not wakeup.is_reliable

        def is_trusted_after_a_line():
            append(log, "line\n")
            wakeup.wait(1)
            wakeup.note_change()
            return wakeup.is_reliable

        assert eventually(is_trusted_after_a_line)


def test_a_change_that_is_found_just_before_its_call_raises_no_doubt(log):
    with Wakeup([log.parent]) as wakeup:
        wakeup.wait(0)
        append(log, "line\n")
        wakeup.note_change()
        wakeup.wait(5)
        assert wakeup.is_reliable
