from contextlib import closing
from pathlib import Path

import pytest

from bobcrew.runtime.errors import Busy
from bobcrew.runtime.home import open_home
from bobcrew.runtime.jobs.records import Job
from bobcrew.runtime.jobs.roster import HomeRow
from bobcrew.workshops.software.repository import Registration, Repository, normalized, register
from support.repeats import long
from support.roaming import Roaming


@pytest.mark.parametrize(
    "remote",
    [
        "git@Example.com:Team/app.git",
        "https://user:token@example.com/team/app/",
        "ssh://git@example.com:22/team/app.git",
    ],
)
def test_spellings_of_a_remote_share_a_key_that_holds_no_token(remote):
    assert normalized(remote, Path("/clone")) == "example.com/team/app"


def test_clones_of_one_remote_share_a_key_and_so_do_worktrees(repo, tmp_path):
    repo.git("clone", ".", "../first")
    repo.git("clone", f"file://{repo.root}", "../second")
    repo.git("worktree", "add", "../tree")
    first, second, tree = (Repository(tmp_path / name).key for name in ("first", "second", "tree"))
    assert first == second
    assert tree == Repository(repo.root).key


@pytest.mark.slow
@pytest.mark.parametrize("remote", [None, *long("upstream")])
def test_a_teams_sprint_still_holds_its_repository_once_restored_to_sqlite(
    postgres, home, bob, repo, tmp_path, monkeypatch, remote
):
    if remote:
        repo.git("clone", "--bare", ".", str(tmp_path / "remote.git"))
        repo.git("remote", "add", remote, str(tmp_path / "remote.git"))
    job = Roaming.submit(home, repo).job
    bob("store", "backup", backup := str(tmp_path / "bob.tar.gz"))
    bob.home = tmp_path / "restored"
    monkeypatch.setenv("BOB_HOME", str(bob.home))
    monkeypatch.delenv("BOB_DATABASE_URL")
    bob("store", "restore", backup)

    assert bob("sprint", "run", "Another", "--agent", "command:touch b", code=3)["holder"] == job
    with closing((restored := open_home()).store), pytest.raises(Busy, match=job):
        Roaming.submit(restored, repo, approval="from a brief")


@pytest.mark.slow
def test_a_moved_repository_from_before_homes_is_recognised_only_on_its_own_machine(postgres, home, repo, tmp_path):
    def recognised(was_at, *others):
        with home.store.write() as session:
            row = Registration(root=str(was_at), git_dir=str(was_at / ".git"), first_commit=first)
            session.add_all([row, *others])
            session.flush()
            same = register(session, Repository(repo.root)) == row.id
            session.rollback()
        return same

    def team():
        return (
            HomeRow(id="teammate", machine="far"),
            Job(id="old", workshop="software", title="Old", plan={}, settings={}, place=str(old)),
        )

    first, old = repo.git("rev-parse", "HEAD"), tmp_path / "old"
    assert recognised(old)
    assert not recognised(tmp_path / "of a teammate" / "old")
    assert not recognised(old, *team())
    (home.path / "logs/sprints/old").mkdir(parents=True)
    assert recognised(old, *team())
