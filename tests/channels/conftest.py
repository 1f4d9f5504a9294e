import pytest

from support.pigeon import Pigeon


@pytest.fixture
def pigeon(monkeypatch):
    return Pigeon(monkeypatch)
