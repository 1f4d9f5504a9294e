import asyncio
import logging

import pytest
from sqlalchemy import select

from bobcrew.runtime.inbox import Message
from support.services.slack import SlackSocket


@pytest.fixture
def slack(request, monkeypatch, caplog):
    caplog.set_level(logging.INFO, "bobcrew")
    monkeypatch.setattr("bobcrew.channels.retrying.FIRST_WAIT_SECONDS", 0.05)
    with getattr(request, "param", SlackSocket)() as running:
        for name, value in {**running.variables, "BOB_SLACK__ALLOW": running.owner.lower()}.items():
            monkeypatch.setenv(name, str(value))
        yield running
    logged = "\n".join(record.getMessage() for record in caplog.get_records("call"))
    assert (running.faults, "fault of its own" in logged) == ([], False)
    assert not [secret for secret in running.secrets if secret in logged]


@pytest.fixture
def stored(home):
    def texts():
        with home.store.read() as session:
            return session.scalars(select(Message.text).order_by(Message.id)).all()

    return texts


@pytest.fixture
def logged_in(slack):
    """Runs a coroutine function with the service, and nothing else of Bob's."""
    from bobcrew.channels.slack.service import connect
    from bobcrew.runtime.settings import Settings

    def run(use):
        async def main():
            async with connect(Settings().slack) as service:
                return await use(service)

        return asyncio.run(main())

    return run
