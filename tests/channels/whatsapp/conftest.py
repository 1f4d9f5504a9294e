import json
import logging

import pytest

from support.services.whatsapp import CloudApi


@pytest.fixture
def api(home, monkeypatch, caplog):
    caplog.set_level(logging.INFO)
    monkeypatch.setattr("bobcrew.channels.retrying.FIRST_WAIT_SECONDS", 0.01)
    with CloudApi() as running:
        for name, value in {**running.variables, "BOB_WHATSAPP__ALLOW": json.dumps(["+44 7700 900001"])}.items():
            monkeypatch.setenv(name, str(value))
        yield running
    assert not running.faults
    logged = "\n".join(record.getMessage() for record in caplog.get_records("call"))
    assert not [word for word in ("fault of its own", *running.secrets) if word in logged]
