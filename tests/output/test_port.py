from urllib.parse import urlsplit

import httpx2
import pytest

from adjudicator.errors import BadInput
from adjudicator.output.web.live import LivePage
from adjudicator.output.web.server import Server


def test_a_port_that_another_live_page_has_is_refused():
    with Server(0, LivePage().pages) as first:
        with pytest.raises(BadInput, match="in use"):
            Server(urlsplit(first.url).port)
        assert httpx2.get(first.url, trust_env=False).status_code == 200
