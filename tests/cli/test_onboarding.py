"""What `bob next` does where no configuration loads."""

import os
from pathlib import Path

import pytest

from bobcrew.workshops.software import config, repairing

pytestmark = pytest.mark.slow

BROKEN = '# Mine.\r\ncheks = ["make test"]\r\nprotected = ["spec/"]\r\nparallel = many\r\n'


def test_an_empty_folder_becomes_a_repository_without_a_question(bob, home):
    ran = bob("next")
    assert (ran["state"], ran["next"], len(ran["files"])) == ("greenfield", "plan", 6)


def test_a_folder_with_files_waits_for_a_yes(bob, home):
    (bob.folder / "main.py").touch()
    assert bob("next", code=3)["options"] == ["yes", "no"]
    assert list(bob.folder.iterdir()) == [bob.folder / "main.py"]
    ran = bob("next", "--yes")
    assert (ran["state"], ran["next"], len(ran["files"])) == ("existing_no_docs", "discover", 6)


def test_the_users_home_needs_an_answer_of_their_own(bob, home):
    bob.folder = Path.home()
    assert "stays as it is" in bob.text("answer", bob("next", "--yes", code=3)["question"], "no").out
    assert list(bob.folder.iterdir()) == []


def test_a_repair_is_shown_first_and_keeps_what_was_written(bob, repo):
    repo.commit({".bob/config.toml": BROKEN})
    assert "`bob next` repairs it" in bob("init", code=2)["error"]
    asked = bob("next", code=3)["error"]
    assert '+checks = ["make test"]' in asked
    assert "Line 4 could not be used" in asked
    assert "bob init" not in asked
    assert repo.git("status", "--porcelain") == ""
    outcome = bob("next", "--yes")["outcome"]
    (copy,) = (bob.home / "backups").rglob("*.toml")
    assert str(copy) in outcome
    assert copy.read_bytes() == BROKEN.encode()
    assert config.load(repo.root) == config.Config(checks=("make test",), protected=("spec/",))


@pytest.mark.parametrize(("answer", "text"), [("leave", BROKEN), ("repair", "parallel = few")])
def test_a_file_stays_if_the_repair_is_declined_or_it_has_changed_since(bob, repo, answer, text):
    repo.commit({".bob/config.toml": BROKEN})
    question = bob("next", code=3)["question"]
    (repo.root / config.CONFIG).write_text(text)
    bob("answer", question, answer)
    assert (repo.root / config.CONFIG).read_bytes() == text.encode()


def test_a_missing_file_is_written_unasked_from_the_last_commit_or_else_from_detection(bob, repo):
    repo.commit({".bob/notes": "Mine.", ".bob/config.toml": 'checks = ["mine"]\n', "go.mod": ""})
    (repo.root / config.CONFIG).unlink()
    assert (bob("next")["checks"], repo.git("status", "--porcelain")) == (["mine"], "")
    (repo.root / config.CONFIG).unlink()
    repo.commit({})
    assert (bob("next")["checks"], (repo.root / ".bob/notes").read_text()) == (["go test ./..."], "Mine.")


@pytest.mark.parametrize(
    ("name", "make"),
    [
        (".bob", lambda path: path.write_text("Mine.")),
        (".bob/config.toml", lambda path: (path / "mine").mkdir(parents=True)),
        (".bob/config.toml", lambda path: path.symlink_to("gone")),
        (".bob/config.toml", lambda path: path.write_bytes(bytes(range(256)))),
    ],
    ids=["a file for the folder", "a folder", "a broken link", "binary"],
)
def test_what_cannot_be_read_at_all_is_moved_aside(bob, repo, name, make):
    (path := repo.root / name).parent.mkdir(exist_ok=True)
    make(path)
    inode = path.lstat().st_ino
    ran = bob("next", "--yes")
    assert (ran["step"], ran["next"], Path(f"{path}.broken").lstat().st_ino) == ("repair_config", "plan", inode)
    assert "checks and protected paths cannot be recovered" in ran["outcome"]


@pytest.mark.parametrize("extra", [0, 1])
def test_only_so_many_lines_are_salvaged(repo, extra):
    repo.commit({".bob/config.toml": "paralel = 2" + "\n" * (repairing.MAX_SALVAGED_LINES + extra)})
    assert bool(repairing.propose(repo.root).obstacle) == bool(extra)


@pytest.mark.skipif(os.geteuid() == 0, reason="root may read any file")
def test_a_file_that_bob_may_not_read_is_for_its_owner_to_open(bob, repo):
    repo.commit({".bob/config.toml": ""})
    (repo.root / config.CONFIG).chmod(0)
    assert "Run: chmod u+r " in bob("next", "--yes", code=2)["error"]
