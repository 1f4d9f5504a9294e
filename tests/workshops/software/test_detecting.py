import json
import os

import pytest

from bobcrew.workshops.software import config, detecting

PYTEST = "python -m pytest -q"
UNIT = "import unittest\nclass T(unittest.TestCase):\n    def test_a(self): pass\n"
TESTED = {"tests/test_a.py": "def test_a(): pass\n"}
LINTED = {"pyproject.toml": "[tool.ruff.lint]\n[tool.mypy]\nstrict = true\n"}


def package(**scripts):
    return json.dumps({"scripts": scripts})


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Makes a folder of `files`, on a machine that has only Python and the `programs`."""

    def make(files, programs=()):
        for name, text in {**{f"project/{name}": text for name, text in files.items()}, "bin/python": ""}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        for program in ("python", *programs):
            (tmp_path / "bin" / program).touch()
            (tmp_path / "bin" / program).chmod(0o755)
        monkeypatch.setenv("PATH", os.fspath(tmp_path / "bin"))
        return tmp_path / "project"

    return make


CASES = [
    ({"pyproject.toml": "[project]"}, (), [], None),
    ({"pyproject.toml": "", "src/a/tests/test_a.py": ""}, (), [PYTEST], None),
    ({"a/__init__.py": "", "a/tests/test_a.py": ""}, (), [PYTEST], None),
    ({"src/a.py": "", **TESTED}, (), [f'PYTHONPATH="src:$PYTHONPATH" {PYTEST}'], None),
    ({"tests/test_a.py": UNIT}, (), ["python -m unittest discover -s tests"], None),
    ({"tests/test_a.py": UNIT, "tests/__init__.py": ""}, (), ["python -m unittest discover"], None),
    ({"tests/test_b.py": UNIT, **TESTED}, (), [PYTEST], None),
    ({"tests/test_a.py": UNIT, "pytest.ini": ""}, (), [PYTEST], None),
    (TESTED, ("ruff", "mypy"), [PYTEST], None),
    (TESTED | LINTED, (), [PYTEST], None),
    (TESTED | LINTED, ("ruff", "mypy"), [PYTEST, "ruff check"], None),
    ({"mypy.ini": "[mypy]\nfiles = src\n"}, ("mypy",), ["mypy"], None),
    (TESTED | {"uv.lock": ""}, (), [PYTEST], None),
    (
        TESTED | LINTED | {"uv.lock": 'name = "ruff"\nname = "pytest"'},
        ("uv",),
        [f"uv run --frozen {PYTEST}", "uv run --frozen ruff check"],
        None,
    ),
    (TESTED | {"poetry.lock": ""}, ("poetry",), [f"poetry run {PYTEST}"], "poetry install --no-interaction"),
    ({"package.json": package(test='echo "Error: no test specified" && exit 1')}, (), [], None),
    ({"package.json": package(test="jest"), "yarn.lock": ""}, (), ["yarn test"], "yarn install --frozen-lockfile"),
    (
        {"package.json": package(test="jest", lint="eslint --fix .", typecheck="tsc"), "pnpm-lock.yaml": ""},
        (),
        ["pnpm test", "pnpm run typecheck"],
        "pnpm install --frozen-lockfile",
    ),
    ({"GNUmakefile": "lint check: all\n", "Makefile": "test:\n"}, (), ["make check"], None),
    ({"makefile": "test := 1\n.PHONY: test\nall:\n"}, (), [], None),
    ({"Makefile": "test:\n\tpytest\n", "go.mod": "", **TESTED}, (), ["make test", "go test ./..."], None),
    (
        {"Cargo.toml": "", "cli/Cargo.toml": "", "examples/go.mod": "", "my web/package.json": package(test="jest")}
        | {"my web/package-lock.json": ""},
        (),
        ["cd 'my web' && npm test", "cargo test"],
        "(cd 'my web' && npm ci)",
    ),
]


@pytest.mark.parametrize(("files", "programs", "checks", "setup"), CASES)
def test_the_checks_that_a_project_shows(project, files, programs, checks, setup):
    assert detecting.everything(project(files, programs)) == detecting.Found(tuple(checks), setup)


def test_a_repository_with_no_configuration_gets_only_its_one_evident_check(project):
    root = project({"package.json": package(test="jest", lint="eslint"), "yarn.lock": "", **TESTED})
    assert config.load(root) == config.Config(checks=("npm test",), setup="npm install --no-package-lock")
    assert config.detect(root).commands == (PYTEST, "yarn test", "yarn run lint")


def test_only_so_many_folders_are_searched(project):
    root = project({f"part{number}/go.mod": "" for number in range(detecting.MAX_FOLDERS + 1)})
    assert len(detecting.everything(root).checks) == detecting.MAX_FOLDERS
