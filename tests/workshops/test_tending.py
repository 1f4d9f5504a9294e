"""A worker's look after delivered work, which comes at any time."""

from bobcrew.runtime.store.database import StoreFailed
from bobcrew.workshops import registry


def test_a_database_that_is_down_is_no_fault_of_bobs_own(home, monkeypatch, caplog):
    def down():
        raise StoreFailed("The database is down.")

    monkeypatch.setattr(home.store, "read", down)
    registry.tend(home)
    assert caplog.messages == ["The database is down."]
    assert not (home.path / "logs" / "crash.log").exists()
