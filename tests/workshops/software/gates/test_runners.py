"""Each real runner gives the same three tests the same names in every copy, and a skipped one is noticed."""

import json
import os
import shutil
from pathlib import Path

import pytest

from support import tools
from support.repeats import long

pytestmark = pytest.mark.slow

CARGO = shutil.which("cargo")
RUSTUP_HOME = os.environ.get("RUSTUP_HOME") or (CARGO and str(Path(CARGO).parents[2] / ".rustup"))

PYTEST = """import os, pytest
class TestSums:
    def test_old(self): assert False
    @pytest.mark.parametrize("place", [os.getcwd()])
    def test_place(self, place): pass
def test_adds(): pass
"""
UNITTEST = """import unittest
class Sums(unittest.TestCase):
    def test_old(self): self.fail()
    def test_place(self): pass
    def test_adds(self): pass
"""
JAVASCRIPT = """describe("sums", () => {
  it("old", () => { throw new Error("old"); });
  it("adds", () => {});
  it("adds", () => { });
});
"""
GO = """package sums
import "testing"
func TestOld(t *testing.T) { t.Fatal("--- PASS: TestOld (0.00s)") }
func TestAdds(t *testing.T) { t.Run("small", func(t *testing.T) { }) }
"""
RUST = """#[test] fn old() { panic!() }
#[test] fn place() {}
#[test] fn adds() {}
"""


def assert_told_apart(project, check, file, text, skipping, old, skipped):
    gates = project.gates(check)
    baseline = gates.baseline(project.base)
    assert (baseline.failing, baseline.opaque) == ((old,), {})
    verdict = gates.judge(project.base, project.commit({file: text.replace(*skipping)}))
    assert verdict.failure is None, verdict.output
    assert verdict.concerns == (f"The test {skipped} is skipped, or marked as expected to fail.",)
    assert (verdict.still_failing, verdict.tests_passed) == ((old,), 1)


@pytest.mark.parametrize("recipe", ["PYTHONPATH=. pytest", *long("python -m pytest -q", "cd tests && pytest -x")])
def test_pytest_behind_make(project, recipe):
    project.start({"tests/test_sums.py": PYTEST, "Makefile": f"test:\n\t{recipe}\n"})
    skipping = ("def test_adds(): pass", "def test_adds(): pytest.skip()")
    names = ("tests/test_sums.py::TestSums::test_old", "tests/test_sums.py::test_adds")
    assert_told_apart(project, "make test", "tests/test_sums.py", PYTEST, skipping, *names)


@pytest.mark.parametrize("prefix", ["", "PYTHONPATH=. "])
def test_every_pytest_of_a_command_reports_but_none_that_a_test_starts(project, prefix):
    nesting = """import subprocess, sys
def test_nests(tmp_path):
    (tmp_path / "test_inner.py").write_text("def test_fails(): assert False")
    assert subprocess.run([sys.executable, "-m", "pytest"], cwd=tmp_path).returncode == 1
"""
    project.start({"test_a.py": nesting, "test_b.py": "def test_b(): pass\n"})
    verdict = project.judge({}, f"{prefix}pytest test_a.py && {prefix}pytest test_b.py")
    assert (verdict.passed, verdict.tests_passed, verdict.unverified) == (True, 2, ())


@pytest.mark.parametrize(
    ("command", "settings"),
    [("pytest", "--junitxml=out/own.xml"), ("PYTHONPATH=. pytest --junitxml=out/own.xml", "")],
)
def test_the_users_own_junit_file_and_options_are_kept(project, monkeypatch, command, settings):
    monkeypatch.setenv("PYTEST_ADDOPTS", os.environ["PYTEST_ADDOPTS"] + " -k 'not never'")
    tests = "def test_a(): pass\ndef test_never(): assert False\n"
    project.start({"test_a.py": tests, "pytest.ini": f"[pytest]\naddopts = {settings}\n"})
    verdict = project.judge({}, f"{command} && grep test_a out/own.xml")
    assert (verdict.passed, verdict.tests_passed, verdict.still_failing) == (True, 1, ())


def test_a_report_that_a_test_has_written_is_not_the_checks(project):
    nesting = """import pytest
def test_nests(): assert pytest.main(["inner.py", "--junitxml=junit.xml"]) == 1
"""
    project.start({"test_a.py": nesting, "inner.py": "def test_fails(): assert False"})
    verdict = project.judge({}, "pytest")
    assert (verdict.passed, verdict.tests_passed, verdict.still_failing) == (True, 1, ())


def test_pytest_with_xdist(project, monkeypatch):
    monkeypatch.delenv("PYTEST_ADDOPTS")
    project.start({"test_a.py": "def test_a(): pass\ndef test_b(): pass\n"})
    assert project.judge({}, "pytest -n 1").tests_passed == 2


def test_unittest(project):
    project.start({"tests/test_sums.py": UNITTEST})
    skipping = ("test_adds(self): pass", "test_adds(self): self.skipTest('')")
    names = ("tests/test_sums.py::Sums::test_old", "tests/test_sums.py::Sums::test_adds")
    assert_told_apart(
        project, "python -m unittest discover -f -s tests", "tests/test_sums.py", UNITTEST, skipping, *names
    )


def test_a_unittest_module_that_loads_again_is_not_missed(project):
    project.start({"test_sums.py": "import sums\n" + UNITTEST})
    assert project.gates("python -m unittest").baseline(project.base).failing == ("test_sums.py",)
    verdict = project.judge({"sums.py": ""}, "python -m unittest")
    assert (verdict.passed, verdict.tests_passed) == (True, 2)


def test_a_runner_that_counts_unittests_failures_itself(project):
    runner = """import unittest, test_sums
result = unittest.TextTestRunner().run(unittest.defaultTestLoader.loadTestsFromModule(test_sums))
exit(len(result.failures) + len(result.errors))
"""
    project.start({"test_sums.py": UNITTEST, "manage.py": runner})
    skipping = ("test_adds(self): pass", "test_adds(self): self.skipTest('')")
    names = ("test_sums.py::Sums::test_old", "test_sums.py::Sums::test_adds")
    assert_told_apart(project, "python manage.py", "test_sums.py", UNITTEST, skipping, *names)


@pytest.mark.parametrize(
    ("check", "file"), [("python -m pytest", "conftest.py"), ("python -m unittest", "__init__.py")]
)
def test_a_folder_that_loads_again_is_not_missed(project, check, file):
    project.start({"tests/__init__.py": "", f"tests/new/{file}": "import sums\n", "tests/new/test_a.py": UNITTEST})
    verdict = project.judge({"sums.py": ""}, check)
    assert (verdict.passed, verdict.tests_passed) == (True, 2), verdict


def test_the_projects_own_sitecustomize_and_code_come_first(project):
    project.start({"pyproject.toml": "", "src/sitecustomize.py": "MARK = 1\n", "src/bobcrew/__init__.py": "MARK = 2\n"})
    assert project.judge({}, "python -c 'import sitecustomize, bobcrew; sitecustomize.MARK + bobcrew.MARK'").passed


@pytest.mark.parametrize(
    ("script", "heading"),
    [
        ("node --test --test-reporter=spec", 'const { describe, it } = require("node:test");\n'),
        pytest.param("jest --bail", "", marks=pytest.mark.long),
        pytest.param("vitest run --globals", "", marks=pytest.mark.long),
    ],
)
def test_javascript_behind_npm(project, monkeypatch, script, heading):
    programs = tools.need("javascript_runners") / "node_modules/.bin"
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}{os.pathsep}{programs}")
    monkeypatch.setenv("npm_config_update_notifier", "false")
    manifest = {"scripts": {"test": script}, "jest": {"transform": {}, "cacheDirectory": ".cache"}}
    project.start({"sums.test.js": heading + JAVASCRIPT, "package.json": json.dumps(manifest)})
    skipping = ('it("adds", () => { })', 'it.skip("adds", () => { })')
    names = ("sums.test.js::sums::old", "sums.test.js::sums::adds #2")
    assert_told_apart(project, "npm test", "sums.test.js", heading + JAVASCRIPT, skipping, *names)


def test_a_node_test_file_that_crashes_is_not_hidden_by_a_known_failure(project):
    heading = 'const { describe, it } = require("node:test");\n'
    project.start({"sums.test.js": heading + JAVASCRIPT})
    assert "Newly failing: new.test.js" in project.judge({"new.test.js": "syntax error"}, "node --test").failure


@pytest.mark.long
@pytest.mark.timeout(600)
def test_go(project, monkeypatch):
    folder = tools.need("go")
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}{os.pathsep}{folder / 'env/bin'}")
    for name, value in {
        "GOCACHE": folder / "cache",
        "CGO_ENABLED": 0,
        "GOTOOLCHAIN": "local",
        "GOPROXY": "off",
        # A new machine compiles Go's standard library first, and does so sooner without optimizing it.
        "GOFLAGS": "'-gcflags=all=-N -l -dwarf=false'",
        "GOGC": 400,
    }.items():
        monkeypatch.setenv(name, str(value))
    project.start({"go.mod": "module example.invalid/m\ngo 1.21\n", "sums/sums_test.go": GO})
    names = ("sums::TestOld", "sums::TestAdds::small")
    check = "go build ./... && go test -vet=off ./..."
    assert_told_apart(project, check, "sums/sums_test.go", GO, ("{ })", "{ t.Skip() })"), *names)
    assert "Newly failing: other." in project.judge({"other/a_test.go": "package other\nvar x = y\n"}, check).failure


@pytest.mark.skipif(CARGO is None, reason="cargo is not installed")
def test_cargo(project, monkeypatch):
    monkeypatch.setenv("PATH", os.pathsep.join((os.environ["PATH"], str(Path(CARGO).parent), os.defpath)))
    monkeypatch.setenv("RUSTUP_HOME", RUSTUP_HOME)
    project.start({"Cargo.toml": '[package]\nname = "sums"\nversion = "0.1.0"\nedition = "2021"\n', "src/lib.rs": RUST})
    names = ("src/lib.rs::sums::old", "src/lib.rs::sums::adds")
    assert_told_apart(project, "cargo test --offline", "src/lib.rs", RUST, ("fn adds", "#[ignore] fn adds"), *names)


WRITES_JUNIT = """mkdir -p "$1"
echo "<testsuite name='s' time='$$'><testcase classname='Sums' name='old'><failure/></testcase>
<testcase classname='Sums' name='place'/><testcase classname='Sums' name='adds'>$(cat state)</testcase></testsuite>" > "$1/TEST-Sums.xml"
exit 1
"""  # noqa: E501


@pytest.mark.parametrize("folder", ["$BOB_REPORTS", "target/surefire-reports", *long("app/build/test-results/test")])
def test_junit_from_any_other_runner(project, folder):
    project.start({"runner.sh": WRITES_JUNIT, "state": "ok"})
    check = f'sh runner.sh "{folder}"'
    assert_told_apart(project, check, "state", "ok", ("ok", "<skipped/>"), "Sums::old", "Sums::adds")


def test_a_report_that_the_commit_carries_does_not_count(project):
    report = "<testsuite><testcase classname='Sums' name='adds'/></testsuite>"
    project.start({"test-results/junit.xml": report})
    verdict = project.judge({}, 'touch test-results/junit.xml && cp test-results/junit.xml "$BOB_REPORTS"')
    assert (verdict.passed, verdict.tests_passed) == (True, 0)
    assert "only its exit code" in verdict.unverified[0]
