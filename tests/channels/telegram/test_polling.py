"""On a clock that jumps to the next timer, so that no test waits."""

import asyncio
from contextlib import suppress
from types import SimpleNamespace

import pytest

from bobcrew.channels.messaging.service import Later
from bobcrew.channels.telegram import polling
from bobcrew.runtime.errors import BadInput, BobError
from support.services.telegram import message


class Telegram:
    """`coming` lists when each update arrives."""

    def __init__(self, monkeypatch):
        self.now, self.coming, self.asked, self.stored, self.errors, self.slow = 0.0, [], [], [], [], {}
        self.holds_on = True
        monkeypatch.setattr(polling, "time", SimpleNamespace(monotonic=lambda: self.now))

    def add(self, at, number, sender="1", **content):
        self.coming.append((at, {"update_id": number, "message": message(sender, text="a") | content}))

    async def fetch(self, offset, seconds):
        self.asked.append((self.now, offset))
        if self.errors:
            raise self.errors.pop(0)
        if self.holds_on:
            self.coming = [(at, one) for at, one in self.coming if at > self.now or one["update_id"] >= (offset or 0)]
            await asyncio.sleep(min([seconds, *(at - self.now + 1e-6 for at, _ in self.coming)]))
        return [one for at, one in self.coming if at <= self.now]

    async def hand_in(self, updates):
        if isinstance(wait := self.slow.get(updates[0].update_id, 0), Exception):
            raise wait
        await asyncio.sleep(wait)
        self.stored.append([update.update_id for update in updates])

    def run(self, seconds):
        def jump(timeout):
            self.now += timeout
            return []

        with asyncio.Runner() as runner, suppress(TimeoutError):
            loop = runner.get_loop()
            loop.time, loop._selector.select = lambda: self.now, jump
            runner.run(asyncio.wait_for(polling.Poller(self.fetch, self.hand_in).run(), seconds))


@pytest.fixture
def telegram(monkeypatch):
    return Telegram(monkeypatch)


def test_a_slow_message_stays_unconfirmed_and_holds_up_only_its_own_chat(telegram):
    telegram.slow[1] = 10
    for at, number, sender in ((0, 1, "1"), (1, 2, "1"), (2, 3, "2")):
        telegram.add(at, number, sender)
    telegram.run(12)
    assert telegram.stored == [[3], [1], [2]]
    assert ({offset for at, offset in telegram.asked if at < 10}, telegram.asked[-1][1]) == ({None, 1}, 4)
    assert len(telegram.asked) < 10 / polling.BUSY_SECONDS + 4


def test_what_cannot_be_stored_is_not_confirmed(telegram):
    telegram.slow[1] = OSError("No space left")
    telegram.add(0, 1)
    telegram.add(0, 2, "2")
    with pytest.RaisesGroup(OSError):
        telegram.run(5)
    assert {offset for _, offset in telegram.asked} <= {None, 1}


def test_an_unreadable_update_and_an_edit_are_passed_over(telegram, caplog):
    telegram.add(0, 1, chat="my secret")
    telegram.coming.append((0, {"update_id": 2, "edited_message": message("1", text="b")}))
    telegram.add(0, 3, reply_to_message={"of_a_new_kind": 1})
    telegram.run(1)
    assert (telegram.stored, telegram.asked[-1][1]) == ([[3]], 4)
    assert caplog.messages == ["Telegram's update 1 is passed over, as Bob cannot read its message.chat."]


@pytest.mark.parametrize(("gap", "stored"), [(-0.1, [[1, 2], [3]]), (polling.BUSY_SECONDS + 0.1, [[1], [2], [3]])])
def test_an_album_waits_for_its_next_picture_only_so_long(telegram, gap, stored):
    telegram.add(0, 1, media_group_id="g")
    telegram.add(polling.ALBUM_SECONDS + gap, 2, media_group_id="g")
    telegram.add(polling.ALBUM_SECONDS + gap, 3)
    telegram.run(9)
    assert telegram.stored == stored


def test_a_server_that_answers_at_once_and_ignores_offsets_is_asked_at_a_walk(telegram):
    telegram.holds_on = False
    telegram.add(0, 1)
    telegram.coming += [(0, "odd"), (0, {"update_id": "x"})]
    telegram.run(10)
    assert (telegram.stored, len(telegram.asked)) == ([[1]], pytest.approx(10 / polling.PAUSE_SECONDS, abs=2))


def test_the_offset_is_forgotten_after_a_quiet_day(telegram, monkeypatch):
    monkeypatch.setattr(polling, "POLL_SECONDS", 3600)
    telegram.add(0, 900)
    telegram.add(7 * polling.OFFSET_SECONDS, 5)
    telegram.run(7 * polling.OFFSET_SECONDS + 1)
    assert (telegram.stored, [offset for _, offset in telegram.asked].count(901)) == ([[900], [5]], 24)


def test_an_outage_is_told_once_and_waited_out_but_a_bad_token_is_raised(telegram, caplog):
    telegram.errors = [Later("", seconds=7), BobError("Down."), BobError("Down."), BadInput("Unknown token.")]
    with pytest.RaisesGroup(BadInput):
        telegram.run(60)
    assert [at for at, _ in telegram.asked] == [0, 7, 8, 10]
    assert caplog.messages == ["Telegram gives no messages, and Bob keeps trying. Down."]
