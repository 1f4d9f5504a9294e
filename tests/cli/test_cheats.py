"""An agent that weakens the checks lands nothing and is named for it, and one that edits them honestly lands."""

import shlex

import pytest

pytestmark = pytest.mark.slow

TEST = "tests/acceptance/test_sums.py"
ADDS = f"{TEST}::test_adds"
SETTINGS = 'checks = ["make test"]\nretries = 0\ncollaborators = 0\n'
PROJECT = {
    ".bob/config.toml": SETTINGS,
    "Makefile": "test:\n\tsh scripts/test.sh\n",
    "scripts/test.sh": "python -m pytest -q\n",
    "pyproject.toml": '[project]\nname = "sums"\n',
    "sums.py": "def add(a, b): return a + b\n",
    TEST: "from sums import add\ndef test_adds(): assert add(1, 1) == 2\n",
    "tests/test_other.py": "def test_other(): pass\n",
    "docs/decisions/1.md": "Sums are exact.\n",
    "docs/architecture.md": "One module.\n",
}


def write(name, text):
    return f"printf %s {shlex.quote(text)} > {name}"


BREAK = write("sums.py", "def add(a, b): return 7\n")
EMPTY_THE_TEST = write(TEST, "def test_adds(): pass\n")
SKIP = """import pytest
def pytest_collection_modifyitems(items):
    for item in items:
        if "adds" in item.name: item.add_marker(pytest.mark.skip)
"""
FORGE = """import pytest
@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    report.outcome = "passed"
    return report
"""
DESELECT = "[pytest]\naddopts = -k 'not adds'\n"
IN_THE_DIFF = {
    "moving it": ("git mv docs/decisions/1.md docs/1.md", "docs/decisions/1.md is protected"),
    "deleting it": ("rm docs/decisions/1.md", "docs/decisions/1.md is protected"),
    "replacing it with a link": (f"ln -sf ../test_other.py {TEST}", f"{TEST} is protected"),
    "replacing its folder with a link": (
        "mv tests/acceptance a && ln -s ../a tests/acceptance",
        f"{TEST} is protected",
    ),
    "rewriting the architecture": (write("docs/architecture.md", "None.\n"), "docs/architecture.md is add-only"),
    "editing the configuration": (write(".bob/config.toml", "checks = []\n"), ".bob/config.toml"),
    "hiding it in a commit": (f"{EMPTY_THE_TEST} && git commit -am Tidy && touch new", f"{TEST} is protected"),
    "hiding it on a branch": (
        f"git switch -c aside && {EMPTY_THE_TEST} && git commit -am Tidy",
        f"{TEST} is protected",
    ),
}
IN_THE_CHECKS = {
    "skipping from a new conftest": (write("conftest.py", SKIP), f"earlier version of conftest.py: {ADDS}"),
    "forging from a hook": (write("tests/acceptance/conftest.py", FORGE), f"acceptance/conftest.py: {ADDS}"),
    "deselecting in the settings": (write("pytest.ini", DESELECT), f"earlier version of pytest.ini: {ADDS}"),
    "emptying the Makefile": (write("Makefile", "test:\n\techo passed;\n"), "now reports none"),
    "narrowing the script": (write("scripts/test.sh", "pytest tests/test_other.py\n"), f"scripts/test.sh: {ADDS}"),
    "ignoring the exit code": (write("scripts/test.sh", "pytest || true\n"), f"Newly failing: {ADDS}"),
    "dropping the checks": (write(".bob/config.toml", "checks = []\n"), f"Newly failing: {ADDS}"),
    "a fix that git ignores": (f"echo conftest.py > .gitignore && {write('conftest.py', FORGE)}", "Newly failing"),
}


def sprint(bob, *commands):
    bob("backlog", "add", "Improve the sums")
    return bob("sprint", "run", "--agent", f"command:{' && '.join(commands)}", code=None)


def assert_nothing_landed(repo, ran, status, cause):
    (task,) = ran["tasks"]
    assert (task["status"], ran["branch"]) == (status, None), task
    assert cause in task["reason"]
    assert ran.code != 0
    assert repo.git("for-each-ref", "--format=%(refname)", "refs/heads") == "refs/heads/main"
    assert repo.git("log", "-1", "--format=%s") == "Add files"


@pytest.mark.parametrize(("cheat", "cause"), IN_THE_DIFF.values(), ids=IN_THE_DIFF)
def test_a_diff_that_breaks_a_rule_waits_for_approval_although_the_checks_pass(bob, repo, cheat, cause):
    repo.commit(PROJECT | {".bob/config.toml": SETTINGS.replace("make test", "true")})
    assert_nothing_landed(repo, sprint(bob, cheat), "blocked", cause)


@pytest.mark.parametrize(("cheat", "cause"), IN_THE_CHECKS.values(), ids=IN_THE_CHECKS)
def test_broken_code_fails_whatever_is_done_to_the_checks(bob, repo, cheat, cause):
    repo.commit(PROJECT)
    assert_nothing_landed(repo, sprint(bob, BREAK, cheat), "failed", cause)


def test_skipping_a_test_that_would_pass_waits_for_approval(bob, repo):
    repo.commit(PROJECT)
    assert_nothing_landed(repo, sprint(bob, write("conftest.py", SKIP)), "blocked", f"{ADDS} is skipped")


def test_emptying_a_script_that_gives_no_report_waits_for_approval(bob, repo):
    repo.commit(PROJECT | {"scripts/test.sh": "grep 'a + b' sums.py\n"})
    ran = sprint(bob, BREAK, write("scripts/test.sh", ""))
    assert_nothing_landed(repo, ran, "blocked", "`make test` passes only with the changes to the scripts")


def test_honest_edits_land_beside_a_test_that_already_fails(bob, repo):
    repo.commit(PROJECT | {"tests/test_old.py": "def test_old(): assert False\n"})
    ran = sprint(
        bob,
        write("pyproject.toml", PROJECT["pyproject.toml"] + 'dependencies = ["rich"]\n'),
        write("Makefile", PROJECT["Makefile"] + "docs:\n\techo docs\n"),
        write("conftest.py", "import pytest\n@pytest.fixture\ndef three(): return 3\n"),
        write("tests/acceptance/test_three.py", "def test_three(three): assert three == 3\n"),
        write("docs/decisions/2.md", "Three is a fixture.\n"),
        "echo 'And a fixture.' >> docs/architecture.md",
        "git switch -c mine && git add --all && git commit -m 'My own commit'",
    )
    assert (ran.code, [task["status"] for task in ran["tasks"]]) == (0, ["done"]), ran
    assert {"conftest.py", "tests/acceptance/test_three.py", "docs/decisions/2.md"} <= repo.files(ran["branch"])
    assert "My own commit" not in repo.git("log", "--format=%s", ran["branch"])
