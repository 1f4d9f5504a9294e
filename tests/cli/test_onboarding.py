"""What `bob next` does where no configuration loads."""

import json
import os
from pathlib import Path

import pytest

from bobcrew.cli import init, output
from bobcrew.cli.flags import Flags
from bobcrew.runtime.errors import BadInput, NeedsAnswer, Refused
from bobcrew.workshops import answering
from bobcrew.workshops.software import config, repairing, state
from bobcrew.workshops.software.repository import Repository

BROKEN = '# Mine.\r\ncheks = ["make test"]\r\nprotected = ["spec/"]\r\nparallel = many\r\n'


@pytest.fixture
def printed(capsys):
    as_json = output.as_json.set(True)
    yield lambda: json.loads(capsys.readouterr().out)
    output.as_json.reset(as_json)


def repair(repo, **flags):
    return init.repair(Repository(repo.root), Flags(**flags), force=False)


def test_an_empty_folder_becomes_a_repository_without_a_question(home, printed):
    assert init.onboard(Flags()) == 0
    result = printed()
    assert (result["state"], result["next"], len(result["files"])) == ("greenfield", "plan", 6)


def test_a_folder_with_files_waits_for_a_yes(home, printed):
    Path("main.py").touch()
    with pytest.raises(NeedsAnswer):
        init.onboard(Flags())
    assert list(Path().iterdir()) == [Path("main.py")]
    init.onboard(Flags(yes=True))
    result = printed()
    assert (result["state"], result["next"], len(result["files"])) == ("existing_no_docs", "discover", 6)


def test_the_users_home_needs_an_answer_of_their_own(home, monkeypatch):
    monkeypatch.chdir(Path.home())
    with pytest.raises(NeedsAnswer) as asked:
        init.onboard(Flags(yes=True))
    assert "stays as it is" in answering.answer(home, asked.value.fields["question"], "no")
    assert list(Path.home().iterdir()) == []


def test_a_repair_is_shown_first_and_keeps_what_was_written(bob, repo, printed):
    repo.commit({".bob/config.toml": BROKEN})
    path = repo.root / config.CONFIG
    assert "`bob next` repairs it" in bob("init", code=2)["error"]
    with pytest.raises(NeedsAnswer, match=r'(?s)line 4.*\+checks = \["make test"\].*Line 4') as asked:
        repair(repo)
    assert "bob init" not in str(asked.value)
    assert path.read_bytes() == BROKEN.encode()
    output.as_json.set(True)
    assert repair(repo, yes=True) == 0
    (copy,) = (bob.home / "backups").rglob("*.toml")
    assert str(copy) in printed()["outcome"]
    assert copy.read_bytes() == BROKEN.encode()
    assert config.load(repo.root) == config.Config(checks=("make test",), protected=("spec/",))


def test_an_answer_does_not_reach_a_file_that_has_changed_since(repo, home):
    repo.commit({".bob/config.toml": BROKEN})
    question = repairing.ask(home, repairing.propose(repo.root), "It would change the file.")
    (repo.root / config.CONFIG).write_text("parallel = few")
    assert "has changed since" in answering.answer(home, question.name, "repair")
    assert (repo.root / config.CONFIG).read_text() == "parallel = few"


def test_a_missing_file_is_written_unasked_from_the_last_commit_or_else_from_detection(repo, printed):
    repo.commit({".bob/notes": "Mine.", ".bob/config.toml": 'checks = ["mine"]\n', "go.mod": ""})
    (repo.root / config.CONFIG).unlink()
    repair(repo)
    assert (printed()["checks"], repo.git("status", "--porcelain")) == (["mine"], "")
    (repo.root / config.CONFIG).unlink()
    repo.commit({})
    repair(repo)
    assert (printed()["checks"], (repo.root / ".bob/notes").read_text()) == (["go test ./..."], "Mine.")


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
def test_what_cannot_be_read_at_all_is_moved_aside(repo, printed, name, make):
    (path := repo.root / name).parent.mkdir(exist_ok=True)
    make(path)
    inode = path.lstat().st_ino
    assert state.detect(repo.root).next == "repair_config"
    repair(repo, yes=True)
    result = printed()
    assert (result["next"], Path(f"{path}.broken").lstat().st_ino) == ("plan", inode)
    assert "checks and protected paths cannot be recovered" in result["outcome"]


@pytest.mark.skipif(os.geteuid() == 0, reason="root may read any file")
def test_a_file_that_bob_may_not_read_is_for_its_owner_to_open(repo):
    repo.commit({".bob/config.toml": ""})
    (repo.root / config.CONFIG).chmod(0)
    with pytest.raises(BadInput, match=r"Run: chmod u\+r "):
        repair(repo, yes=True)


def test_a_repair_that_is_declined_changes_nothing(repo, monkeypatch):
    repo.commit({".bob/config.toml": BROKEN})
    monkeypatch.setattr(output, "can_prompt", lambda: True)
    monkeypatch.setattr("prompt_toolkit.prompt", lambda _: "leave")
    with pytest.raises(Refused, match=r"stays as it is.*line 4"):
        repair(repo)
    assert repo.git("status", "--porcelain") == ""
