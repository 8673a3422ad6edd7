from adjudicator.net import back_off


def test_the_wait_doubles_up_to_the_longest():
    assert [back_off(n, 0.5, 3) for n in (1, 2, 3, 4, 10**6)] == [0.5, 1, 2, 3, 3]


def test_a_wait_that_is_asked_for_can_only_lengthen_it():
    assert [back_off(2, 0.5, 3, asked) for asked in (0.1, 60)] == [1, 60]
