"""Keeps every test away from the caller's keys, agents, home and network."""

import gc
import itertools
import os
import shutil
import signal
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import settings

from support import gitea, tools
from support import postgres as postgresql
from support.bob import Bob, Repository
from support.crew import Crew
from support.game import Game
from support.model_server import ModelServer
from support.rcon_server import RconServer
from support.team import Machine
from support.unsynced import skip_the_disk
from support.web import Site

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

# A real coding agent on the caller's PATH must not be found, so tests get a PATH of these alone.
PROGRAMS = (
    *("sh", "bash", "env", "git", "git-upload-pack", "node", "cat", "sleep", "mkdir", "rm", "touch", "grep", "sed"),
    *("ls", "ln", "mv", "dirname", "basename", "uname", "cksum", "tail", "head", "cp", "chmod", "wc", "sort", "date"),
    *("git-receive-pack", "make", "npm", "ssh-keygen"),
)
PLUGINS = ("hypothesispytest", "anyio", "xdist", "xdist.looponfail", "timeout", "platformdirs", "simcord")
NOWHERE = "http://127.0.0.1:9"
FOLDERS = itertools.count()


def refuse_other_hosts(event, arguments):
    address = arguments[1] if event == "socket.connect" else arguments if event == "socket.getaddrinfo" else None
    if isinstance(address, tuple) and address[0] not in ("127.0.0.1", "::1", "localhost", None):
        raise RuntimeError(f"A test tried to reach {address[0]}")


sys.addaudithook(refuse_other_hosts)
skip_the_disk()
# Collecting makes little garbage, and searching for it would take a quarter of the time.
gc.disable()
# A shell starts a background job deaf to Ctrl-C, and its children would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, as many tests wait for a timeout or another process."""
    return os.cpu_count() + 1


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="give each test's home a store on PostgreSQL")


def pytest_generate_tests(metafunc):
    if mark := metafunc.definition.get_closest_marker("both_databases"):
        marks = [pytest.mark.slow, *[pytest.mark.long] * mark.kwargs.get("long", False)]
        metafunc.parametrize("database", ["sqlite", pytest.param("postgres", marks=marks)], indirect=True)


def pytest_sessionfinish():
    gitea.RUNNING.close()


def pytest_collection_modifyitems(items):
    # Otherwise every full collection walks all that the test modules import.
    gc.freeze()
    gc.set_threshold(20_000, 20, 20)
    gc.enable()
    # A long test that started last would leave the other workers idle.
    items.sort(key=lambda item: item.get_closest_marker("timeout") is None)


@pytest.fixture
def tmp_path(tmp_path_factory):
    """pytest's own lists the folders of all earlier tests to find a free number."""
    return tmp_path_factory.mktemp(f"test{next(FOLDERS)}", numbered=False)


@pytest.fixture(scope="session")
def git_settings(tmp_path_factory):
    """In place of the machine's. Otherwise each commit, fetch and push starts one more process, to tidy up."""
    file = tmp_path_factory.mktemp("git") / "config"
    file.write_text("[maintenance]\nauto = false\n[receive]\nautogc = false\n[core]\nfsync = none\n")
    return file


@pytest.fixture(scope="session")
def programs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("programs")
    for name in PROGRAMS:
        if found := shutil.which(name):
            (folder / name).symlink_to(found)
    return folder


@pytest.fixture(autouse=True)
def _clean_environment(programs, git_settings, tmp_path, monkeypatch):
    for name in set(os.environ) - {"CI", "PYTEST_CURRENT_TEST"}:
        monkeypatch.delenv(name)
    monkeypatch.setattr("bobcrew.runtime.secrets._kept", set())
    (tmp_path / "user").mkdir()
    (tmp_path / "desk").mkdir()
    monkeypatch.chdir(tmp_path / "desk")
    for name, value in {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{programs}",
        "HOME": tmp_path / "user",
        "BOB_HOME": tmp_path / "home",
        "BOB_ENCODER": tools.TOOLS / "encoder",
        # The default search does its networking in Rust, past the hook above.
        "BOB_WEB__SEARCH_URL": NOWHERE,
        "LANG": "C.UTF-8",
        "GIT_CONFIG_SYSTEM": git_settings,
        # The plugins of Bob's own environment would take longer to load than a test's small suite takes to run.
        "PYTEST_ADDOPTS": " ".join(f"-p no:{name}" for name in PLUGINS),
        # No test speaks TLS, and each new HTTP client would spend a tenth of a second loading certificates.
        "SSL_CERT_DIR": tmp_path / "user",
        # Child processes get a proxy that nothing listens on, for every host but loopback.
        **dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"), NOWHERE),
        **dict.fromkeys(("NO_PROXY", "no_proxy"), "127.0.0.1"),
    }.items():
        monkeypatch.setenv(name, str(value))


@pytest.fixture(scope="session", autouse=True)
def _compiled_once():
    """Each command in this process opens an engine, which would compile every statement again."""
    from bobcrew.runtime.store import database

    create, dialects, compiled = database.create_engine, {}, {}

    def sharing(*arguments, **keywords):
        engine = create(*arguments, **keywords, execution_options={"compiled_cache": compiled})
        # The dialect is part of the cache's key.
        if engine.name == "sqlite":
            engine.dialect = dialects.setdefault(engine.name, engine.dialect)
        return engine

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(database, "create_engine", sharing)
        yield


@pytest.fixture(autouse=True)
def _small_pictures(request, monkeypatch):
    """Drawing a brief's picture at full size would be most of a test's time. A `separate` Bob still does so."""
    if "bob" in request.fixturenames:
        for view in ("FRONT", "SMALL", "SLENDER"):
            monkeypatch.setattr(f"bobcrew.workshops.minecraft.preview.sheet.{view}", (200, 200))


@pytest.fixture(scope="session")
def empty_databases(tmp_path_factory):
    """Made once by Bob and DBOS, as their migrations take longer than most tests."""
    from bobcrew.runtime.home import Fresh, Home
    from bobcrew.runtime.jobs import workflows
    from bobcrew.runtime.settings import Settings
    from bobcrew.runtime.store.database import Store

    folder = tmp_path_factory.mktemp("databases")
    home = Home(path=folder, settings=Settings.model_construct(), store=Store(folder))
    with workflows.launched(workflows.Launch(Fresh(home), advance=None)):
        pass
    home.store.close()
    for name in ("bob.db", "jobs.db"):
        with closing(sqlite3.connect(folder / name)) as database:
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return [folder / "bob.db", folder / "jobs.db"]


@pytest.fixture(autouse=True)
def database(request, _clean_environment):
    """Which one the test's home is on: see the mark `both_databases`, and the option `--postgres`."""
    switched = request.config.getoption("postgres") and {"bob", "home"} & set(request.fixturenames)
    if (name := getattr(request, "param", "postgres" if switched else "sqlite")) == "postgres":
        request.getfixturevalue("postgres")
    return name


@pytest.fixture(autouse=True)
def _used_home(request, tmp_path):
    """Tests of heavier work start with their databases made. The rest, and those marked `new_home`, make their own."""
    heavier = {"repo", "home", "model", "rcon"} & set(request.fixturenames) or "used_home" in request.keywords
    if heavier and "new_home" not in request.keywords:
        (tmp_path / "home").mkdir(mode=0o700)
        for database in request.getfixturevalue("empty_databases"):
            shutil.copy(database, tmp_path / "home")


@pytest.fixture
def bob(tmp_path):
    user = Bob(tmp_path / "home", tmp_path / "desk")
    yield user
    user.end_started()


@pytest.fixture
def repo(bob, tmp_path):
    """A repository with one commit, which `bob` is standing in."""
    repository = Repository.create(tmp_path / "my répo", {"README.md": "A project.\n"})
    bob.folder = repository.root
    return repository


@pytest.fixture
def crew(bob, repo, tmp_path, monkeypatch):
    made = Crew(bob, repo, tmp_path / "crew")
    monkeypatch.setenv("BOB_AGENT", made.agent)
    yield made
    made.let_go()


@pytest.fixture
def killed(bob, crew):
    """A sprint that has landed `a`, and whose agent for `b` runs on with an uncommitted file."""
    crew.task("a")
    crew.task("b", "test -f $here/go || { touch 'half done'; hold; }; rm -f 'half done'; touch b", "--after", "t1")
    running = bob.start("sprint", "run")
    agent = crew.held("b")
    running.kill()
    running.wait()
    return agent


@pytest.fixture
def home():
    from bobcrew.runtime.home import open_home

    opened = open_home()
    yield opened
    opened.store.close()


@pytest.fixture
def server():
    with ModelServer() as running:
        yield running


@pytest.fixture
def model(server, monkeypatch):
    """The scripted server, chosen as Bob's model."""
    for name, value in {"BOB_MODEL": "scripted", "BOB_BASE_URL": f"{server.url}/v1", "BOB_API_KEY": server.key}.items():
        monkeypatch.setenv(name, value)
    return server


@pytest.fixture
def site(monkeypatch):
    """A web site that Bob searches and may read. Name it before `home`, which reads the settings."""
    with Site() as running:
        for name, value in running.variables.items():
            monkeypatch.setenv(name, value)
        yield running


@pytest.fixture
def rcon(monkeypatch):
    """An empty simulated server, `rcon.game`, behind RCON, with its password given to Bob."""
    with RconServer(Game()) as running:
        monkeypatch.setenv("BOB_RCON_PASSWORD", running.password)
        yield running
    assert not running.faults


@pytest.fixture
def postgres(request, monkeypatch):
    """The address of a new database, which Bob is set to use. Name it before `home`, which reads the settings."""
    url = postgresql.server().database(empty="new_home" in request.keywords)
    monkeypatch.setenv("BOB_DATABASE_URL", url)
    yield url
    postgresql.server().drop(url)


@pytest.fixture
def machine(postgres, tmp_path):
    """Makes another machine of the team, given its name and any variables."""
    made = []

    def another(name, **variables):
        made.append(Machine(tmp_path / f"machine {name}", **variables))
        return made[-1]

    yield another
    for process in (process for one in made for process in one.started):
        process.kill()
        process.wait()
