import pytest


@pytest.fixture
def chats(home, bob, monkeypatch):
    """Two owners who have written before. Name it after any fixture that changes the settings."""
    from bobcrew.workshops.minecraft.building import Build
    from support import chats

    for name, value in chats.VARIABLES.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(Build, "picture", lambda build: b"picture")
    monkeypatch.setattr(Build, "viewer", lambda build: b"viewer")
    made = chats.Chats()
    for owner in (chats.OWNER, chats.OTHER_OWNER):
        made.say(owner, "/help")
    yield made
    made.close()


@pytest.fixture
def saved_server(home):
    """One that no test here reaches."""
    (home.path / "config.toml").write_text('[minecraft.servers.survival]\nrcon = "127.0.0.1:9"\npassword = "secret"\n')
