import threading

import pytest

from bobcrew.channels import warming
from bobcrew.runtime import encoder, encoder_files
from bobcrew.runtime.home import open_home
from support import tools

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("home")]


def warm(monkeypatch):
    """Returns once it has come to the garbage collector, which it must not change for the other tests."""
    stopping = threading.Event()
    monkeypatch.setattr(encoder, "_opened", {})
    monkeypatch.setattr(warming.gc, "freeze", stopping.set)
    warming.Warming(open_home()).run(stopping)


def test_it_loads_the_encoder_and_asks_the_model_nothing(model, monkeypatch):
    tools.need("encoder")
    warm(monkeypatch)
    assert len(encoder._opened) == 1
    assert model.requests == []


def test_it_downloads_nothing_and_leaves_a_wrong_model_for_a_message_to_report(monkeypatch, caplog):
    monkeypatch.delenv("BOB_ENCODER")
    monkeypatch.setenv("BOB_MODEL", "no-provider")
    monkeypatch.setattr(encoder_files, "download", lambda: pytest.fail("It began a download."))
    warm(monkeypatch)
    assert encoder._opened == {}
    assert caplog.text == ""
