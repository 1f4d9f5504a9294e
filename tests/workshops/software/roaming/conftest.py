import pytest

from bobcrew.runtime.home import open_home
from support.bob import Repository
from support.roaming import Roaming


@pytest.fixture
def remote(repo, tmp_path):
    repo.git("clone", "--bare", ".", str(tmp_path / "remote.git"))
    repo.git("remote", "add", "origin", (tmp_path / "remote.git").as_uri())
    return Repository(tmp_path / "remote.git")


@pytest.fixture
def sprint(postgres, home, repo, remote):
    return Roaming.submit(home, repo)


@pytest.fixture
def other(sprint, tmp_path):
    home = open_home(tmp_path / "other")
    yield home
    home.store.close()
