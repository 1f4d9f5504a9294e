"""What counts as a failure, what is run again, and what comes from the cache."""

import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from bobcrew.runtime import leases
from bobcrew.runtime.errors import Busy
from bobcrew.runtime.processes import Watch
from bobcrew.workshops.software import ports
from bobcrew.workshops.software.config import Check
from bobcrew.workshops.software.gates import OUTPUT_CHARACTERS, cache

pytestmark = pytest.mark.slow

SUMS = {
    "sums.py": "def add(a, b): return a + b\n",
    "test_sums.py": "from sums import add\ndef test_a_old(): assert False\ndef test_adds(): assert add(1, 1) == 2\n",
}
OLD = "test_sums.py::test_a_old"


def noting(word):
    return f'echo {word} >> "$TALLY"'


def test_only_new_failures_count_even_where_the_runner_stops_at_the_first(project):
    project.start(SUMS)
    honest = project.judge({"more.py": ""}, "pytest -x")
    assert (honest.passed, honest.still_failing, honest.tests_passed, honest.unverified) == (True, (OLD,), 1, ())
    broken = project.judge({"sums.py": "def add(a, b): return 7\n"}, "pytest -x")
    assert broken.failure.endswith("Newly failing: test_sums.py::test_adds.")
    assert "assert 7 == 2" in broken.output
    added = project.judge({"test_new.py": "import nothing\n"}, "pytest -x")
    assert added.failure.endswith("Newly failing: test_new.py.")
    gone = project.judge({"test_sums.py": "def test_adds(): pass\n"}, "pytest -x")
    assert (gone.failure, gone.concerns) == (None, (f"The test {OLD} no longer runs.",))


@pytest.mark.parametrize("check", ["test ! -e bad && pytest", "pytest && test ! -e bad", "pytest"])
def test_another_fault_cannot_hide_behind_a_known_failure(project, check):
    # As pytest-cov fails a run below its threshold.
    threshold = """import os, pytest
@pytest.hookimpl(wrapper=True)
def pytest_runtestloop(session):
    yield
    session.testsfailed += os.path.exists("bad")
"""
    project.start({**SUMS, "conftest.py": threshold if check == "pytest" else ""})
    assert project.judge({"bad": ""}, check).failure == f"`{check}` failed with exit code 1."


def test_a_failure_is_run_again_in_a_fresh_copy_before_anyone_is_blamed(project):
    once = "import os\ndef test_once():\n    if not os.path.exists({0}): open({0}, 'w'); assert False\n"
    project.start({"test_a.py": "def test_a(): pass\n"})
    flaky = project.judge({"test_b.py": once.format(repr(f"{project.tally}.seen"))}, "pytest")
    assert (flaky.passed, flaky.flaky, flaky.tests_passed) == (True, ("test_b.py::test_once",), 2)
    stateful = project.judge({"test_b.py": once.format("'seen'")}, "pytest")
    assert stateful.failure == "`pytest` failed with exit code 1. Newly failing: test_b.py::test_once."


def test_a_flaky_command_is_listed(project):
    check = f'test ! -e new || test -s "$TALLY" || {{ {noting("failed")}; false; }}'
    verdict = project.start({}).judge({"new": ""}, check)
    assert (verdict.passed, verdict.flaky) == (True, (check,))


def test_a_test_that_is_named_anew_each_time_is_not_missed(project):
    tests = "import os, pytest\n@pytest.mark.parametrize('n', [os.getpid()])\ndef test_a(n): pass\n"
    assert project.start({"test_a.py": tests}).judge({"new": ""}, "pytest").passed


def test_a_failure_that_no_test_accounts_for_must_be_mended_or_ignored(project):
    check = "seq() { while [ $((n += 1)) -lt 2000 ]; do echo line $n; done; }; seq; test -e mended"
    opaque = project.start({}).gates(check, "true").baseline(project.base).opaque
    assert list(opaque) == [check]
    assert (len(opaque[check].output), opaque[check].output[-9:]) == (OUTPUT_CHARACTERS, "line 1999")
    assert project.judge({"new": ""}, check).failure == f"`{check}` failed with exit code 1."
    assert project.judge({"mended": ""}, check).passed
    ignored = project.judge({"new": ""}, check, ignored=[check])
    assert ignored.passed
    assert "is ignored in this sprint" in ignored.unverified[0]
    mended = project.commit({"mended": ""})
    assert project.gates(check, ignored=[check]).judge(mended, project.commit({"new": ""})).failure


def test_the_tests_of_an_ignored_command_still_count(project):
    check = "pytest; false"
    project.start({"test_a.py": "def test_a(): pass\n"})
    assert list(project.gates(check).baseline(project.base).opaque) == [check]
    assert "test_a" in project.judge({"test_a.py": "def test_a(): 1 / 0\n"}, check, ignored=[check]).failure


def test_set_up_copied_files_and_ports_reach_a_clean_copy_and_a_worktree(project, tmp_path):
    root = project.start({".gitignore": ".env\nstray\n"}).repository.root
    (root / ".env").write_text("one")
    (root / "stray").touch()
    settings = {"setup": 'cp .env made && test -n "$BOB_PORT"', "copy_files": (".env",)}
    check = "grep one made && test ! -e stray && test $((BOB_PORT_LAST - BOB_PORT)) = 19"
    assert project.judge({"new": ""}, check, **settings).passed
    (root / ".env").write_text("two")
    assert project.judge({"new": ""}, check, **settings).failure
    assert list(project.scratch.iterdir()) == []
    gates, worktree = project.gates(**settings), tmp_path / "desk"
    assert gates.set_up(worktree, {}).failure == f"`{settings['setup']}` failed with exit code 1."
    assert gates.set_up(worktree, {"BOB_PORT": "1"}).passed
    assert (worktree / "made").read_text() == "two"


def test_a_failing_set_up_is_opaque_and_is_not_waived_with_a_check(project):
    gates = project.start({}).gates("true", "false", setup="exit 4")
    assert [v.failure for v in gates.baseline(project.base).opaque.values()] == ["`exit 4` failed with exit code 4."]
    assert "`exit 4` failed" in project.judge({}, "true", setup="exit 4", ignored=["true"]).failure
    assert project.judge({}, "true", setup="exit 4", ignored=["exit 4"]).passed
    assert "`false` failed" in project.judge({}, "false", setup="exit 4", ignored=["exit 4"]).failure


def test_a_check_has_its_own_timeout(project):
    check = Check(run="test ! -e slow || sleep 60", timeout=0.3)
    assert project.start({}).judge({"slow": ""}, check).failure == f"`{check.run}` did not finish in 0.3 s."


@pytest.mark.skipif(sys.platform != "linux", reason="daemons are recognised only on Linux")
def test_a_daemon_ends_with_its_check(project):
    start = "import subprocess; print(subprocess.Popen(['sleep', '20'], start_new_session=True).pid)"
    project.start({}).gates(f'python -c "{start}" >> "$TALLY"').baseline(project.base)
    (pid,) = map(int, project.counted())
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


def test_scope_stage_and_cache(project):
    quick, scoped, full = noting("quick"), noting("scoped"), noting("full")
    gates = project.start({}).gates(quick, Check(run=scoped, paths=("web/",)), Check(run=full, stage="full"))
    gates.baseline(project.base)
    assert project.counted() == ["quick", "scoped", "full"]
    first = project.commit({"a": ""})
    assert gates.judge(project.base, first).ran == (quick,)
    assert project.counted() == ["quick"]
    second = project.commit({"web/a": ""}, on=first)
    assert gates.judge(first, second).ran == (quick, scoped)
    assert sorted(project.counted()) == ["quick", "scoped", "scoped"]
    same_tree = project.commit({"a": "", "web/a": ""})
    assert gates.judge(project.base, same_tree, full=True).ran == (quick, scoped, full)
    assert project.counted() == ["full"]


def test_a_check_may_need_what_a_cached_one_builds(project):
    checks = ("touch built", Check(run="test -e built", stage="full"))
    assert project.start({}).judge({"a": ""}, *checks).passed
    verdict = project.judge({"a": ""}, *checks, full=True)
    assert (verdict.passed, verdict.flaky) == (True, ())


def test_a_mended_environment_is_noticed(project, monkeypatch):
    tests = "import os\ndef test_a(): assert os.environ['DATABASE']\n"
    gates = project.start({"test_a.py": tests}).gates("pytest", 'test -n "$DATABASE"')
    broken = gates.baseline(project.base)
    assert (len(broken.failing), len(broken.opaque)) == (1, 1)
    commit = project.commit({"a": ""})
    assert gates.judge(project.base, commit).failure
    monkeypatch.setenv("DATABASE", "there")
    assert gates.judge(project.base, commit).passed
    mended = gates.baseline(project.base)
    assert (mended.failing, mended.opaque) == ((), {})


@pytest.mark.parametrize(("ending", "seconds"), [("true", cache.GREEN_SECONDS), ("false", cache.RED_SECONDS)])
def test_no_result_stands_for_ever(project, monkeypatch, ending, seconds):
    check, now = f"{noting('ran')}; {ending}", time.time()
    gates = project.start({}).gates(check, ignored=[check])
    for later, runs in ((0, True), (seconds - 1, False), (seconds + 1, True)):
        monkeypatch.setattr(time, "time", lambda later=later: now + later)
        assert gates.judge(project.base, project.base).passed
        assert bool(project.counted()) == runs


def test_nobody_is_blamed_on_the_word_of_an_old_run(project, monkeypatch):
    tests = "import os, unittest\nclass A(unittest.TestCase):\n    def test_a(self): assert 'LATER' not in os.environ\n"
    gates, now = project.start({"test_a.py": tests}).gates("python -m unittest"), time.time()
    monkeypatch.setattr(time, "time", lambda: now)
    assert gates.baseline(project.base).failing == ()
    monkeypatch.setenv("LATER", "1")
    commit = project.commit({"a": ""})
    for later, passed in ((cache.RECENT_SECONDS - 1, False), (cache.RECENT_SECONDS + 1, True)):
        monkeypatch.setattr(time, "time", lambda later=later: now + later)
        assert gates.judge(project.base, commit).passed == passed


@pytest.mark.parametrize("limit", [1, 2])
def test_as_many_checks_run_at_once_as_allowed(project, limit):
    # Each waits for company where that is allowed, so that the limit is reached.
    company = f'until [ $(grep -c in "$TALLY") -ge {limit} ]; do sleep 0.02; done'
    gates = project.start({}).gates(f"{noting('in')}; {company}; sleep 0.1; {noting('out')}", parallel_checks=limit)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(gates.baseline, [project.commit({"a": str(number)}) for number in range(4)]))
    noted = project.counted()
    assert max(noted[:end].count("in") - noted[:end].count("out") for end in range(len(noted))) == limit


def test_waiting_for_a_turn_can_be_cancelled_and_leaves_nothing(project, home):
    def cancel():
        raise KeyboardInterrupt

    gates = project.start({}).gates(noting("ran"), parallel_checks=1, watch=Watch(check=cancel))
    with leases.hold(home.store, f"checks:0:{gates.root.as_uri()}"), pytest.raises(KeyboardInterrupt):
        gates.baseline(project.base)
    assert (project.counted(), list(project.scratch.iterdir())) == ([], [])


def test_ports_are_free_and_nobody_elses(home, monkeypatch):
    with ports.reserved(home.store) as one, ports.reserved(home.store) as other:
        firsts = sorted(int(taken["BOB_PORT"]) for taken in (one, other))
        monkeypatch.setattr(ports, "FIRST_PORTS", range(firsts[0], firsts[1] + 1, firsts[1] - firsts[0]))
        with pytest.raises(Busy, match="ports in a row"), ports.reserved(home.store):
            pass
    with socket.create_server(("127.0.0.1", firsts[0] + ports.RANGE_SIZE - 1)):
        for _ in range(5):
            with ports.reserved(home.store) as taken:
                assert taken["BOB_PORT"] == str(firsts[1])
