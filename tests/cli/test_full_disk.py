"""A sprint on a full disk waits for room. The fault run does the same on a disk that is really full."""

import shutil

import pytest

from bobcrew.runtime.jobs import outages
from bobcrew.workshops.software.git import GitFailed
from support.crew import statuses


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["exit 1", "exit 0"])
def test_it_uses_up_no_retry_and_fails_no_task(bob, crew, monkeypatch, ending):
    full, usage = crew.folder / "full", shutil.disk_usage

    def seen(path):
        return usage(path)._replace(free=outages.LEAST_FREE_BYTES - full.exists())

    monkeypatch.setattr(shutil, "disk_usage", seen)
    crew.configure(retries=0, collaborators=0)
    crew.task("a", f"test $call = 2 || {{ touch $here/full; {ending}; }}; touch a")

    assert "A disk is full" in bob("sprint", "run", code=1)["error"]

    assert (bob.jobs(), crew.calls) == (["interrupted"], ["a"])
    full.unlink()
    assert statuses(bob("resume", "continue")) == ["done"]


def test_git_has_words_of_its_own_for_it():
    assert outages.is_full_disk(GitFailed("fatal: sha1 file 'index.lock' write error. Out of diskspace"))
    assert not outages.is_full_disk(GitFailed("fatal: not a git repository"))
