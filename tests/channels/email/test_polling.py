import asyncio
from unittest import mock

import pytest

from bobcrew.channels.email import service
from bobcrew.runtime.channel_settings.email import Email


@pytest.mark.parametrize(("given", "pause"), [({}, 10), ({"poll_seconds": 45}, 45)])
def test_a_mailbox_with_nothing_new_is_left_alone_for_poll_seconds(monkeypatch, given, pause):
    mailbox, desk = mock.AsyncMock(**{"after.return_value": []}), mock.AsyncMock(**{"bookmark.return_value": None})
    monkeypatch.setattr(service.bookmarks, "resumed", mock.Mock())
    monkeypatch.setattr(service.asyncio, "sleep", sleep := mock.AsyncMock(side_effect=TimeoutError))
    with pytest.raises(TimeoutError):
        asyncio.run(service.Mail(Email(**given), mailbox, None).listen(desk))
    sleep.assert_awaited_once_with(pause)
