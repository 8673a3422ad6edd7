"""What is owed gets there in the end, once, however a service misbehaves."""

import pytest

NOT_FOUND = ({"code": 0, "message": "404: Not Found"}, 404)


@pytest.mark.parametrize("fault", [200, 401, 403, 404, 405, NOT_FOUND])
def test_an_odd_answer_from_discord_is_retried(fault, webhook, catch_up, chat):
    for text in (chat.opening(), chat.rolls(("Wren", 20))):
        webhook.faults = [fault]
        assert "works again" in catch_up(text).err
    assert "Wren rolls 20" in webhook.messages.pop("1001")["embeds"][0]["fields"][-1]["value"]
    assert webhook.messages == {}


@pytest.mark.parametrize("fault", [200, 403, 404])
def test_an_odd_answer_from_a_forum_is_retried(fault, forum, catch_up, chat):
    forum.faults = [fault]
    catch_up(chat.race())
    assert "Cup: finished" in forum.text


def test_a_message_that_is_never_found_is_posted_anew(webhook, catch_up, chat):
    catch_up(chat.opening())
    webhook.faults = [NOT_FOUND] * 3
    catch_up(chat.rolls(("Wren", 20)))
    assert "Wren rolls 20" in str(webhook.messages["1002"])


def test_an_invalid_token_stops_the_posting(webhook, catch_up, chat):
    webhook.faults = [({"code": 50027}, 401)]
    assert "has stopped" in catch_up(chat.race()).err
    assert len(webhook.requests) == 1
