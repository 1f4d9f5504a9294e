import pytest

from support.services.discord.strict import StrictDiscord


@pytest.fixture
def peer(home, monkeypatch, caplog):
    monkeypatch.setattr("bobcrew.channels.retrying.FIRST_WAIT_SECONDS", 0.05)
    with StrictDiscord() as running:
        people = {"BOB_DISCORD__ALLOW": running.owner, "BOB_DISCORD__GUESTS": running.guest}
        for name, value in (running.variables | people).items():
            monkeypatch.setenv(name, value)
        yield running
    assert not running.faults
    logged = "\n".join(record.getMessage() for record in caplog.get_records("call"))
    assert "fault of its own" not in logged
    assert running.secrets[0] not in logged
