"""Settings, Bob's home, and the errors of a wrong set-up."""

import sqlite3
import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("BOB_MODEL_TIMEOUT", "soon", "BOB_MODEL_TIMEOUT"),
        ("BOB_BASE_URL", "localhost:8080", "BOB_BASE_URL"),
        ("BOB_BASE_URL", "http://host:port", "BOB_BASE_URL"),
        ("BOB_API_KEY", "sécret", "BOB_API_KEY"),
        ("BOB_DATABASE_URL", "mysql://bob:sécret@127.0.0.1/bob", "BOB_DATABASE_URL"),
        ("BOB_DATABASE_URL", "postgresql://bob:sécret@127.0.0.1:9/bob", "BOB_DATABASE_URL"),
        ("BOB_MODEL", "test", "names no provider"),
        ("BOB_MODEL", "nobody:model", "nobody"),
        ("BOB_MODEL", "anthropic:claude-sonnet-5-5", "ANTHROPIC_API_KEY"),
        ("BOB_MODEL", "openrouter:anthropic/claude-sonnet-5.5", "OPENROUTER_API_KEY"),
    ],
)
def test_a_bad_setting_gets_one_line_and_loses_nothing(bob, monkeypatch, name, value, cause):
    bob("say", "build a Minecraft castle", "--room", "other")
    monkeypatch.setenv(name, value)
    failed = bob.text("say", "hello", code=None)
    assert failed.code in (1, 2)
    assert cause in failed.err
    assert failed.err.count("\n") == 1
    assert "sécret" not in failed.err
    monkeypatch.delenv(name)
    assert bob("project", "status", "--room", "other")["phase"] == "discovery"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('modle = "none"', "Did you mean 'model'?"),
        ("\nmodel = none", "line 2"),
        ("model_timeout = -1", "model_timeout"),
        ("[ask]\n\ndolars = 1", "'ask.dolars' on line 3. Did you mean 'ask.dollars'?"),
        ("[mcp.a]\ncommand = 'a'\n[mcp.b]\ncomand = 'b'", "'mcp.b.comand' on line 4"),
        ("[github]\nurl = 'https://a.test'\n[gitea]\nurl = 'a'", "config.toml on line 4"),
    ],
)
def test_a_bad_config_file_is_named_and_left_alone(bob, content, cause):
    bob.home.mkdir()
    (bob.home / "config.toml").write_text(content)
    error = bob("jobs", code=2)["error"]
    assert cause in error
    assert "config.toml" in error
    assert (bob.home / "config.toml").read_text() == content


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_config_file_reads_the_same_however_it_was_saved(bob, encoding):
    bob.home.mkdir()
    (bob.home / "config.toml").write_bytes('# für mich\r\nmodel = "ollama:qwen3"\r\n'.encode(encoding))
    assert bob("model")["model"] == "ollama:qwen3"


def test_a_choice_of_model_is_remembered_and_a_variable_outranks_it(bob, monkeypatch):
    bob.home.mkdir()
    (bob.home / "config.toml").write_text("# mine\n")
    bob("model", "nonsense", code=2)
    assert bob("model", "ollama:qwen3")["model"] == "ollama:qwen3"
    assert (bob.home / "config.toml").read_text() == '# mine\nmodel = "ollama:qwen3"\n'
    monkeypatch.setenv("BOB_MODEL", "None")
    assert bob("model")["model"] == "none"


@pytest.mark.parametrize("place", ["file", "file/home"])
def test_an_unwritable_home_gets_one_clear_error(bob, tmp_path, monkeypatch, place):
    (tmp_path / "file").write_text("mine")
    monkeypatch.setenv("BOB_HOME", str(tmp_path / place))
    bob.separate = True
    failed = bob.text("--yes", "build a Minecraft castle", code=2)
    assert "Set BOB_HOME" in failed.err
    assert failed.err.count("\n") == 1
    assert (tmp_path / "file").read_text() == "mine"


@pytest.mark.parametrize("name", ["bob.db", "jobs.db"])
def test_a_damaged_database_is_named_and_left_alone(bob, name):
    bob.separate = True
    bob.home.mkdir()
    (bob.home / name).write_text("not a database" * 100)
    assert name in bob("--yes", "build a hut", code=1)["error"]
    assert (bob.home / name).read_text() == "not a database" * 100


def test_a_home_from_a_newer_release_is_refused(bob):
    bob("jobs")
    with sqlite3.connect(bob.home / "bob.db") as store:
        store.execute("UPDATE alembic_version SET version_num = '9999'")
    assert "newer release" in bob("jobs", code=3)["error"]


def test_doctor_passes_with_nothing_set_and_says_what_is_absent(bob):
    checks = {check["name"]: check["status"] for check in bob("doctor")["checks"]}
    absent = ("model", "agent", "claude", "codex", "opencode", "gemini", "builtin", "search")
    present = ("home", "variables", "encoder", "git", "jobs")
    assert checks == dict.fromkeys(present, "ok") | dict.fromkeys(absent, "note")


def test_doctor_names_a_misspelt_variable(bob, monkeypatch):
    monkeypatch.setenv("BOB_MODLE", "none")
    assert "does not read BOB_MODLE" in bob.text("doctor").out


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [("jbos list", "`bob jobs`"), ("help", "`bob --help`"), ("nxet", "`bob next`"), ("mc build a big house", "quotes")],
)
def test_a_mistyped_command_is_not_taken_for_a_message(bob, arguments, advice):
    assert advice in bob(*arguments.split(), code=2)["error"]


def test_doctor_tries_the_model(bob, model, monkeypatch):
    model.script("ready")
    assert bob("doctor")["ok"]
    monkeypatch.setenv("BOB_API_KEY", "wrong")
    assert "rejected the key" in bob("doctor", code=1)["error"]


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [(["--help"], "sqlalchemy numpy dbos pydantic_ai"), (["say", "build a castle"], "alembic numpy dbos pydantic_ai")],
)
def test_a_command_imports_only_what_it_uses(bob, arguments, unwanted):
    bob("jobs")
    script = f"import sys; from bobcrew.cli.main import run; run({arguments}); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not set(loaded.splitlines()[-1].split()) & set(unwanted.split())
