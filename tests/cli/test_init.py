"""`bob init`, and the configuration that it reads and writes."""

import os
import tomllib

import pytest

from bobcrew.workshops.software import config, layout


@pytest.mark.parametrize("command", [["init"], ["backlog", "list"], ["intent", "list"]])
def test_outside_a_repository_there_is_one_clear_error(bob, command):
    failed = bob.text(*command, code=2)
    assert "not in a git repository" in failed.err
    assert failed.err.count("\n") == 1
    assert list(bob.folder.iterdir()) == []


def test_init_writes_the_config_and_folders_and_commits_nothing(bob, repo):
    head = repo.git("rev-parse", "HEAD")
    assert bob("init", "--check", "test 1 = 1", "--check", 'echo "a, b"')["checks"] == ["test 1 = 1", 'echo "a, b"']
    assert repo.git("status", "--porcelain").split()[1::2] == [".ai/", ".bob/", "REPO_CONVENTION.md", "docs/", "tests/"]
    assert repo.git("rev-parse", "HEAD") == head
    assert bob("init")["files"] == []


def test_init_overwrites_nothing_and_writes_through_no_link(bob, repo, tmp_path):
    repo.commit({"ARCHITECTURE.md": "Mine.", "repo_convention.md": "Mine.", "tests": "A file."})
    (repo.root / ".ai").symlink_to(tmp_path / "user")
    ran = bob("init")
    assert ran["files"] == [str(repo.root / name) for name in (".bob/config.toml", "docs/decisions/.gitkeep")]
    assert ran["left_out"] == {
        ".ai/skills/": ".ai is a link",
        "tests/acceptance/": "tests is a file",
        layout.ARCHITECTURE: "ARCHITECTURE.md is there already",
        layout.CONVENTION: "repo_convention.md differs from it only in case",
    }
    assert (repo.git("diff"), list((tmp_path / "user").iterdir())) == ("", [])
    assert "bob skills reconcile" in bob.text("init").out


def test_init_with_new_checks_keeps_the_users_settings_and_a_copy(bob, repo):
    mine = '# mine\nagent = "command:x"\nchecks = ["old"]\n'
    repo.commit({".bob/config.toml": mine})
    bob("init", "--check", "new")
    assert (repo.root / ".bob/config.toml").read_text() == mine.replace("old", "new")
    assert [path.read_text() for path in (bob.home / "backups").rglob("*.toml")] == [mine]


@pytest.mark.parametrize(
    ("files", "checks"),
    [
        ({"tests/unit/test_a.py": ""}, ["python -m pytest -q"]),
        ({"package.json": '{"scripts": {"test": "node t.js"}}'}, ["npm test"]),
        ({"package.json": "[]"}, []),
        ({"Makefile": "all:\ntest: all\n"}, ["make test"]),
        ({"go.mod": ""}, ["go test ./..."]),
        ({"Cargo.toml": ""}, ["cargo test"]),
    ],
)
@pytest.mark.slow
def test_init_detects_checks(bob, repo, files, checks):
    repo.commit(files)
    assert bob("init")["checks"] == checks


@pytest.mark.parametrize(
    "mine",
    [
        'checks = [\n  "old",\n  { run = "e2e", paths = ["web/"] },  # mine\n]\n',
        'parallel = 5\n\n[[checks]]\nrun = "e2e"  # mine\npaths = ["web/"]\n\n[permissions]\nnetwork = true\n',
        '[checks]\nrun = "e2e"  # mine\npaths = ["web/"]\n',
    ],
)
@pytest.mark.slow
def test_new_checks_leave_those_that_are_tables_whole(bob, repo, mine):
    repo.commit({".bob/config.toml": mine})
    path = repo.root / ".bob/config.toml"
    assert "tables stay" in bob.text("init", "--check", "new").out
    assert {check.run: check.paths for check in config.load(repo.root).all_checks} == {"e2e": ("web/",), "new": ()}
    assert "# mine" in path.read_text()
    assert tomllib.loads(path.read_text()) | {"checks": 0} == tomllib.loads(mine) | {"checks": 0}
    assert bob("init", "--check", "new", "--check", "e2e")["files"] == []


def test_init_reports_the_installed_agents_and_the_one_in_use(bob, repo, tmp_path, monkeypatch):
    bare = bob("init")
    assert (bare["agents"], bare["agent"]) == ([], None)
    assert "No sprint can run yet" in bob.text("init").out
    for program in ("codex", "claude"):
        (tmp_path / program).touch(mode=0o755)
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}{os.pathsep}{tmp_path}")
    found = bob("init")
    assert (found["agents"], found["agent"]) == (["claude", "codex"], "claude")
    monkeypatch.setenv("BOB_AGENT", "command:theirs")
    assert bob("init")["agent"] == "command:theirs"
    (repo.root / ".bob/config.toml").write_text('agent = "command:mine"')
    assert "Sprints will use command:mine" in bob.text("init").out
    (repo.root / ".bob/config.toml").write_text('agent = "clod"')
    assert bob("init")["agent"] is None
