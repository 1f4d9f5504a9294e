import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bobcrew.workshops.software import layout
from bobcrew.workshops.software.gates import Verdict
from bobcrew.workshops.software.gates.protection import only_adds

TEST = "tests/acceptance/test_sums.py"
FILES = {
    TEST: "assert 1 + 1 == 2\n",
    "docs/decisions/.gitkeep": "",
    "docs/architecture.md": "# Parts\n\nOne.\nTwo.",
    ".bob/config.toml": "checks = []\n",
}


def named(verdict):
    assert verdict.failure is None
    return [concern.split()[0] for concern in verdict.concerns]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "files"),
    [
        ({TEST: "pass\n"}, [TEST]),
        ({TEST: None}, [TEST]),
        ({TEST: None, "tests/test_sums.py": FILES[TEST]}, [TEST]),
        ({TEST: None, "tests/acceptance/TEST_sums.py": FILES[TEST]}, ["tests/acceptance/TEST_sums.py", TEST]),
        ({"Tests/Acceptance/test_sums.py": ""}, ["Tests/Acceptance/test_sums.py"]),
        ({TEST: Path("../../README.md")}, [TEST]),
        ({"other/acceptance/test_sums.py": FILES[TEST], "tests": Path("other")}, [TEST]),
        ({TEST: "pass\n", ".gitattributes": "* -diff\n*.py diff=quiet binary\n"}, [TEST]),
        ({"tests/.gitattributes": "*.py filter=blank\n"}, ["tests/.gitattributes"]),
        ({"docs/architecture.md": "# Parts\n\nOne.\n"}, ["docs/architecture.md"]),
        ({"docs/architecture.md": "# Parts\n\nTwo.\nOne.\n"}, ["docs/architecture.md"]),
        ({"docs/architecture.md": None}, ["docs/architecture.md"]),
        ({"docs/architecture.md": Path(FILES["docs/architecture.md"])}, ["docs/architecture.md"]),
        ({".bob/config.toml": "checks = []\n# a comment\n"}, [".bob/config.toml"]),
        ({".bob": Path("docs")}, [".bob/config.toml"]),
        ({"tests/acceptance/test_more.py": "", "docs/decisions/1.md": "", "docs/decisions/.gitkeep": None}, []),
        ({"docs/architecture.md": "# Parts\n\nNone.\nOne.\nTwo.\nThree.\n"}, []),
        ({"docs/architecture.md": "# Parts\r\n\r\nOne.\r\nTwo.\r\nThree.".encode("utf-16")}, []),
        ({".gitattributes": "*.png filter=lfs\n* text=auto\n\\ filter=x\n", "src/tests/acceptance.py": ""}, []),
    ],
)
def test_the_rules_on_a_diff(project, change, files):
    assert named(project.start(FILES).judge(change)) == files
    assert not project.scratch.exists()


def test_the_first_real_architecture_document_may_replace_the_outline(project):
    outline = {layout.ARCHITECTURE: layout.placeholders()[layout.ARCHITECTURE].decode()}
    assert named(project.start(FILES | outline).judge({layout.ARCHITECTURE: "One module.\n"})) == []


def test_a_mode_and_a_submodule_are_changes(project):
    git = project.start(FILES).repository.git
    git("update-index", "--chmod=+x", TEST)
    assert named(project.gates().judge(project.base, git("commit-tree", git("write-tree"), "-m", "x"))) == [TEST]
    git("rm", "-rf", "--cached", "tests")
    git("update-index", "--add", "--cacheinfo", f"160000,{project.base},tests")
    submodule = git("commit-tree", git("write-tree"), "-m", "x")
    assert named(project.gates().judge(project.base, submodule)) == [TEST]
    git("update-index", "--cacheinfo", f"160000,{submodule},tests")
    git("config", "diff.ignoreSubmodules", "all")
    assert named(project.gates().judge(submodule, git("commit-tree", git("write-tree"), "-m", "x"))) == ["tests"]


def test_odd_names_are_protected_and_can_be_stored(project):
    names = [f"docs/decisions/{name}" for name in ("a\nb", '-"é"*', os.fsdecode(b"\xff"))]
    verdict = project.start(dict.fromkeys(names, "old")).judge(dict.fromkeys(names, "new"))
    assert sorted(named(verdict)) == [f"docs/decisions/{name}" for name in ('-"é"*', "\\udcff", "a\\nb")]
    assert Verdict.model_validate_json(verdict.model_dump_json()) == verdict


def test_the_lists_are_configurable_and_a_concern_has_the_same_words_on_any_parent(project):
    gates = project.start({**FILES, "a/api.lock": "1\n", "NEWS": "1\n"}).gates(
        protected=("*.lock",), add_only=("NEWS",)
    )
    first = project.commit({TEST: "", "a/api.lock": "2\n", "NEWS": "2\n"})
    second = project.commit({"a/api.lock": None, "NEWS": None}, on=first)
    assert named(gates.judge(project.base, first)) == ["NEWS", "a/api.lock"]
    assert gates.judge(first, second).concerns == gates.judge(project.base, first).concerns


@given(st.lists(st.tuples(st.text("ab ", max_size=2), st.booleans())))
def test_lines_may_be_put_anywhere_but_none_taken(lines):
    new = "".join(f"{line}\n" for line, _ in lines).encode()
    old = "".join(f"{line}\n" for line, kept in lines if kept).encode()
    assert only_adds(old, new)
    assert only_adds(new, old) == (old == new)


def test_a_verdict_of_the_first_release_loads():
    assert not Verdict.model_validate_json('{"failure": "`x` failed with exit code 1.", "output": ""}').passed
