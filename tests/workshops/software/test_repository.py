from pathlib import Path

import pytest

from bobcrew.workshops.software.repository import Repository, normalized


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
