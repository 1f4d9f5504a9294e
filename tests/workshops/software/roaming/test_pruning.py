"""A worker's clones go once they have lain unused, and take no work with them."""

import os
import time

import pytest

from bobcrew.runtime.jobs.custody import taken_up
from bobcrew.workshops.software import repository
from bobcrew.workshops.software.roaming import clones, homecoming, stays
from bobcrew.workshops.software.sprint import cleanup
from bobcrew.workshops.software.workshop import SoftwareWorkshop
from support.bob import Repository
from support.roaming import Roaming

pytestmark = pytest.mark.slow


@pytest.fixture
def sprint(postgres, home, repo, remote):
    repo.commit({".bob/config.toml": 'checks = ["test ! -f bad"]\nretries = 0\ncollaborators = 0\n'})
    repo.git("push", "origin", "main")
    return Roaming.submit(home, repo, agent="command:touch bad")


def unused(folder, days):
    os.utime(folder, (then := time.time() - days * 86400, then))


def test_a_clone_goes_once_it_is_idle_and_its_work_is_elsewhere(sprint, home, other, repo):
    def why_kept():
        return cleanup.clean(other, 0).kept[str(folder)]

    with taken_up(other, sprint.job) as context:
        clone = Repository(stays.of(sprint.planned, context).root)
    folder = clone.root.parent
    assert "has not ended" in why_kept()
    saved = sprint.carry(other).facts["tasks"][0]["saved"]
    assert "has not reached its checkout" in why_kept()
    homecoming.collect(home, repository.Repository(repo.root))

    for ref, words in ((f"{saved}-unstored", "is nowhere else"), ("refs/heads/mine", "of no sprint")):
        clone.git("update-ref", ref, saved)
        assert words in why_kept()
        clone.git("update-ref", "-d", ref)
    (workspace := other.path / "worktrees" / sprint.job / "t1").mkdir(parents=True)
    assert "has worktrees left" in why_kept()
    workspace.rmdir()
    workspace.parent.rmdir()

    for days in (cleanup.KEPT_DAYS - 0.01, cleanup.KEPT_DAYS + 0.01):
        assert folder.exists()
        unused(folder, days)
        SoftwareWorkshop(other).tend()
    assert (list(folder.parent.iterdir()), "bad" in repo.files(saved)) == ([], True)
    assert clones.opened(other, sprint.planned) == clone.root
    unused(folder, cleanup.KEPT_DAYS + 1)
    clones.opened(other, sprint.planned)
    assert (cleanup.clean(other).removed, cleanup.clean(other, 0).removed) == ([], [str(folder)])


def test_a_clone_that_git_cannot_read_stays_and_half_a_removal_is_finished(bob, home):
    for name in ("broken/app/.git", "half.going/app/.git"):
        (home.path / "clones" / name).mkdir(parents=True)
    assert bob("sprint", "clean", "--days", "0")["kept"] == {
        str(home.path / "clones/broken"): "git cannot tell what it holds"
    }
    assert [path.name for path in (home.path / "clones").iterdir()] == ["broken"]
